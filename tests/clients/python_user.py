"""A program that uses the installed package."""

import multiprocessing
import os
import pickle
import warnings
from pathlib import Path

import numpy as np

import backlot

SQUARE = b"v -1 -1 0\nv -1 1 0\nv 1 1 0\nv 1 -1 0\nf 1 2 3 4\n"
CAMERA = backlot.Camera(np.array([[20, 0, 19.5], [0, 20, 14.5], [0, 0, 1]]))


def at(x, z, scale=1):
    pose = np.diag([scale, scale, scale, 1.0])
    pose[:3, 3] = x, 0, z
    return pose


def code_of(call):
    try:
        call()
    except backlot.BacklotError as error:
        return error.code


def depth_at(z):
    return float(renderer.render(CAMERA, ["depth"], poses={square: at(0, z)}).depth.max())


assert "site" in backlot.__file__
Path("square.obj").write_bytes(SQUARE)
quick = dict(size=8, env="none", double_sided=True)
assert backlot.render(Path("square.obj"), "a.png", **quick).outputs == [os.path.abspath("a.png")]
assert backlot.render(SQUARE, format="png", **quick).bytes == Path("a.png").read_bytes()
assert backlot.info(SQUARE)["triangles"] == 2
assert code_of(lambda: backlot.render("absent.obj", "a.png")) == "NOT_FOUND"
with warnings.catch_warnings(record=True) as caught:
    backlot.render(SQUARE, format="png", points=1, **quick)
assert "points" in str(caught[0].message) and caught[0].category is backlot.BacklotWarning

Path("job.json").write_text('{"input": "square.obj", "output": "b.png"}')
assert backlot.render(job="job.json", **quick).outputs == [os.path.abspath("b.png")]
assert code_of(lambda: backlot.render("job.json", **quick)) == "INVALID_ARGUMENT"
assert backlot.info(SQUARE + b"#" * (100 << 20), name="a.obj")["triangles"] == 2
with backlot.Renderer(8, env="soft") as lit:
    lit.load(SQUARE)
    assert lit.render(backlot.Camera([[4, 0, 4], [0, 4, 4], [0, 0, 1]], t=[0, 0, 2])).color[4, 4].min() > 50

with backlot.Renderer((40, 30), env="none") as renderer:
    square, small = renderer.load("square.obj"), renderer.load(SQUARE)
    assert square.bounds.tolist() == [[-1, -1, 0], [1, 1, 0]]
    square.pose, small.pose = at(0, 4), at(1.5, 2, 0.2)
    view = renderer.render(CAMERA, ["color", "depth", "normal", "id"])
    assert (view.color.shape, view.color.dtype, view.id.dtype) == ((30, 40, 4), np.uint8, np.uint32)
    expected = np.zeros((30, 40))
    expected[10:20, 15:25], expected[13:17, 33:37] = 4, 2
    assert np.allclose(view.depth, expected, atol=1e-5)
    assert np.array_equal(view.mask(small), expected == 2) and np.allclose(view.normal[15, 20], [0, 0, -1])

    stack = renderer.render(CAMERA, ["depth", "id"], poses={square: [at(0, z) for z in (4, 5, 10)]})
    assert np.array_equal(stack.depth[0], view.depth) and stack.mask(square).sum((1, 2)).tolist() == [100, 64, 16]
    moved = [backlot.Camera(CAMERA.K, t=[0, 0, z]) for z in (1, 2)]
    assert np.allclose(renderer.render(moved, ["depth"]).depth[:, 15, 20], [5, 6])
    assert code_of(lambda: renderer.render(CAMERA, poses={square: at(1, 4).T})) == "INVALID_ARGUMENT"
    assert code_of(lambda: renderer.render(moved, poses={square: [at(0, 4)] * 3})) == "INVALID_ARGUMENT"

    flow = renderer.render(CAMERA, ["flow"], poses={square: [at(0, 4), at(0.4, 4)]})["flow"]
    assert np.allclose(flow[:, 15, 20], [[2, 0], [0, 0]], atol=1e-3), flow[:, 15, 20]
    for thing, name in [(square, "color"), (square, "visble"), (square, "bounds"), (CAMERA, "D"), (renderer, "env")]:
        try:
            setattr(thing, name, 1)
        except AttributeError as error:
            assert name in str(error)
        else:
            raise AssertionError(name)

    renderer.unload(small)
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert np.allclose(workers.map(depth_at, [3, 4, 5, 6], 1), [3, 4, 5, 6])
    assert np.isclose(depth_at(7), 7)
    assert pickle.loads(pickle.dumps(renderer)).models[0].pose[2, 3] == 4
    renderer._pipe._process.kill()
    renderer._pipe._process.wait()
    assert np.isclose(depth_at(8), 8)
