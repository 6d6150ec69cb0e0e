"""Holds frames that were drawn through lenses against OpenCV's projection, and prints the errors."""
import json
import sys

import cv2
import numpy as np

folder = sys.argv[1]


def project(frame, points):
    K, R, t = (np.array(frame[key], dtype=float) for key in "KRt")
    turn, points = cv2.Rodrigues(R)[0], points.astype(float).reshape(-1, 1, 3)
    if frame["projection"] == "fisheye":
        return cv2.fisheye.projectPoints(points, turn, t, K, np.array(frame["dist"], dtype=float))[0][:, 0]
    if frame["projection"] == "pinhole":
        return cv2.projectPoints(points, turn, t, K, np.array(frame["dist"], dtype=float))[0][:, 0]
    x, y, z = (points[:, 0] @ R.T + t).T
    width, height = frame["size"]
    longitude, latitude = np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))
    return np.stack([(longitude / (2 * np.pi) + 0.5) * width, (latitude / np.pi + 0.5) * height], axis=1) - 0.5


def measure(frame):
    position, depth, ids, normal, color = (
        np.load(f"{folder}/{frame['files'][name]}") for name in ["position", "depth", "id", "normal", "color"]
    )
    R, t = np.array(frame["R"]), np.array(frame["t"])
    local = position @ R.T + t
    panorama = frame["projection"] == "equirectangular"
    # OpenCV's fisheye sees nothing behind it.
    seen = (ids > 0) & (panorama | (local[..., 2] > 0.05))
    error = project(frame, position[seen]) - np.argwhere(seen)[:, ::-1]
    if panorama:
        # Across, an error counts as an angle.
        width = frame["size"][0]
        error[:, 0] = (error[:, 0] + width / 2) % width - width / 2
        error[:, 0] *= np.hypot(local[seen][:, 0], local[seen][:, 2]) / depth[seen]
    expected = np.linalg.norm(local, axis=2) if panorama else local[..., 2]
    # The room's colour is its position, so colour tells where each pixel looked as well.
    walls = cv2.erode((ids == 1).astype(np.uint8), np.ones((5, 5))).astype(bool) & seen
    on_room, on_block = np.abs(position).max(axis=2) - 2, np.abs(position - [0.5, 0, -1]).max(axis=2) - 0.25
    return {
        "seen": float((ids > 0).mean()),
        "pixels": float(np.linalg.norm(error, axis=1).max()),
        "depth": float(np.abs(depth - expected)[ids > 0].max()),
        "offMesh": float(np.abs(np.where(ids == 1, on_room, on_block))[ids > 0].max()),
        "blendedNormals": int((np.abs(normal).max(axis=2)[ids > 0] < 0.9999).sum()),
        "ids": np.unique(ids[ids > 0]).tolist(),
        "color": float(np.percentile(np.abs(linear(color[..., :3]) - (position / 4 + 0.5))[walls], 99)),
        "alpha": int(color[..., 3][walls].min()),
    }


def linear(byte):
    value = byte / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


with open(f"{folder}/room.frames.json") as file:
    print(json.dumps([measure(frame) for frame in json.load(file)["frames"]]))
