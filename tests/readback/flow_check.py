"""Warps frames onto each other by their flow, with OpenCV, and prints how well they then agree."""
import json
import sys

import cv2
import numpy as np


def measure(folder, flow_pass, source, target):
    def read(name, frame):
        return np.load(f"{folder}/{name}/{frame:04}.npy")

    flow, hidden = read(flow_pass, source), read(f"{flow_pass}-occlusion", source) > 0
    here, there = read("albedo", source), read("albedo", target)
    rows, columns = np.indices(hidden.shape, dtype=np.float32)
    warped = cv2.remap(there, columns + flow[..., 0], rows + flow[..., 1], cv2.INTER_LINEAR)
    # The bilinear taps must all lie on the wall, or all on the strip, which alone is blue.
    inside = (here[..., 3] > 0) & (warped[..., 3] > 0.999) & (np.abs(warped[..., 2] - 0.5) > 0.499)
    error = np.abs(warped - here)[..., :3].max(axis=2)
    return {
        "shape": flow.shape,
        "moved": float(np.linalg.norm(flow, axis=2)[inside].mean()),
        "unwarped": float(np.abs(there - here)[..., :3].max(axis=2)[inside].mean()),
        "median": float(np.median(error[inside & ~hidden])),
        "wrongAndShown": float((error[inside & ~hidden] > 0.03).mean()),
        "hidden": int((inside & hidden).sum()),
        "wrongAndHidden": float((error[inside & hidden] > 0.03).mean()),
    }


def files(folder):
    exact = np.load(f"{folder}/flow/0001.npy")
    kitti = cv2.imread(f"{folder}/a.png", cv2.IMREAD_UNCHANGED)[..., ::-1].astype(np.float32)
    exr = cv2.imread(f"{folder}/a.exr", cv2.IMREAD_UNCHANGED)[..., ::-1]
    copies = [cv2.readOpticalFlow(f"{folder}/a.flo"), exr[..., :2], (kitti[..., :2] - 32768) / 64]
    return [float(np.abs(copy - exact).max()) for copy in copies]


plain, *others = sys.argv[1:]
runs = [measure(folder, *way) for folder in [plain, *others] for way in [("flow", 1, 2), ("back-flow", 2, 1)]]
print(json.dumps({"runs": runs, "files": files(plain)}))
