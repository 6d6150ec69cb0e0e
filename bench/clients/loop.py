"""Prints the time of steps that move 50 nodes and get colour and depth, and of a large mesh's arrival."""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

import backlot

NODES = 50
CAMERA = backlot.Camera([[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]], R=np.diag([1, -1, -1]), t=[0, 0, 12])


def steps(renderer: backlot.Renderer, path: str, count: int) -> tuple[float, int]:
    model = renderer.load(path)
    nodes = [model.node(f"part{index}") for index in range(NODES)]
    for step in range(-3, count):
        if step == 0:
            began = time.perf_counter()
        for index, node in enumerate(nodes):
            node.position = [index % 10 - 4.5, index // 10 - 2, step / 100]
        last = renderer.render(CAMERA, ["color", "depth"]).depth
    seconds = time.perf_counter() - began
    renderer.remove(model)
    return 1000 * seconds / count, int(np.count_nonzero(last))


def arrival(renderer: backlot.Renderer, add: Callable[[], backlot.Object]) -> float:
    """The second time, when the programs are compiled."""
    for _ in range(2):
        began = time.perf_counter()
        mesh = add()
        renderer.render(CAMERA, ["depth"], size=16)
        seconds = time.perf_counter() - began
        renderer.remove(mesh)
    return 1000 * seconds


def main(parts: str, count: str, sheet: str) -> None:
    types = {"positions": "f4", "normals": "f4", "uvs": "f4", "indices": "u4"}
    fields = {name: np.fromfile(f"{sheet}.{name}", code) for name, code in types.items()}
    with backlot.Renderer((640, 480)) as renderer:
        step, covered = steps(renderer, parts, int(count))
        arrays = arrival(renderer, lambda: renderer.add("mesh", **fields))
        file = arrival(renderer, lambda: renderer.load(f"{sheet}.glb"))
    print(json.dumps({"step": step, "covered": covered, "arrays": arrays, "file": file}))


main(*sys.argv[1:])
