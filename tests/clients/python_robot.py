"""Poses an arm by assignment and in a stack. Prints the sum of the places of the pixels that it covers in each."""

import json
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "clients/python"))
import backlot  # noqa: E402

camera = backlot.Camera(**json.loads(sys.argv[2]))
with backlot.Renderer(40) as renderer:
    arm = renderer.load(sys.argv[1])
    stack = renderer.render(camera, ["depth"], joints={arm: np.array([[0, 0], [1, 0.3]])})
    arm.joints = [1, 0]
    arm.joints["slide"] = 0.3
    depths = stack.depth[1], renderer.render(camera, ["depth"]).depth
    print(json.dumps({"joints": dict(arm.joints), "covered": [int(np.flatnonzero(each).sum()) for each in depths]}))
