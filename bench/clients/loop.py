"""Sets a pose and gets colour and depth, step by step, and prints the time."""

import json
import sys
import time

import numpy as np

import backlot


def main(path: str, count: int) -> None:
    with backlot.Renderer((640, 480)) as renderer:
        model = renderer.load(path)
        assert model.bounds is not None
        center, reach = model.bounds.mean(0), np.ptp(model.bounds, axis=0).max()
        camera = backlot.Camera([[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]])
        model.pose = pose = np.eye(4)
        for step in range(-3, count):
            if step == 0:
                began = time.perf_counter()
            pose[:3, 3] = [0, 0, reach * (2 + step / 100)] - center
            last = renderer.render(camera, ["color", "depth"]).depth
        print(json.dumps({"ms": 1000 * (time.perf_counter() - began), "covered": int(np.count_nonzero(last))}))


main(sys.argv[1], int(sys.argv[2]))
