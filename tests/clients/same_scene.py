"""Draws the scene of install_test.ts from memory, as a job and on a live renderer."""

import json
from pathlib import Path

import cv2
import numpy as np

import backlot


def refusal(call):
    try:
        call()
    except (backlot.BacklotError, AttributeError, KeyError) as error:
        return str(error)
    raise AssertionError("nothing was refused")


scene = json.loads(Path("scene.json").read_text())
mesh, model = scene["objects"][:2]
mesh["positions"] = np.asfortranarray(np.load(mesh["positions"]).reshape(-1, 3), np.float64)
mesh["indices"] = np.array(mesh["indices"], np.int64)
model["file"] = Path(model["file"]).read_bytes()
model["set"]["enamel.texture"] = cv2.imread(model["set"]["enamel.texture"])[..., ::-1]
expected = Path("expected.png").read_bytes()
result = backlot.render(scene, format="png", time=0.5)
assert result.bytes == expected == result._repr_png_()

with backlot.Renderer(scene=scene) as renderer:
    assert renderer.picture(time=0.5) == expected
    sheet, lamp = renderer["sheet"], renderer.models[0]
    view = renderer.render(time=0.5, passes=["color", "id"])
    assert np.array_equal(cv2.imdecode(np.frombuffer(view._repr_png_(), np.uint8), -1)[..., [2, 1, 0, 3]], view.color)
    y, x = np.argwhere(view.mask(lamp.node("shade")))[0]
    assert renderer.pick(x, y, time=0.5).object is lamp

    assert "'positions'" in refusal(lambda: setattr(sheet, "postions", 1))
    assert "Transpose" in refusal(lambda: setattr(sheet, "positions", sheet.positions.T))
    assert "(2,)" in refusal(lambda: setattr(sheet, "position", [1, 2]))
    assert "'shade'" in refusal(lambda: lamp.node("shdae"))
    assert '"roughness"' in refusal(lambda: lamp.material("enamel").set(roughnes=1))
    assert renderer.picture(time=0.5) == expected

    sheet.positions = sheet.positions * [1, 3, 1]
    lamp.node("shade").turn = [0, 0, 20]
    lamp.material("enamel").color = "red"
    renderer.remove(renderer.add("group", objects=[{"type": "box"}]))
    renderer.add("light", kind="point", position=np.ones(3), intensity=2)
    renderer.set(env_rotation=40)
    changed = renderer.picture(time=0.5)
    assert changed != expected
    renderer.save("saved/scene.json")
    assert backlot.render("saved/scene.json", format="png", time=0.5).bytes == changed
    renderer._pipe._process.kill()
    renderer._pipe._process.wait()
    assert renderer.picture(time=0.5) == changed
    assert renderer.render(time=[0, 0.5, 1], passes=["depth"]).depth.shape == (3, 32, 48)
