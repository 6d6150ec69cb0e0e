"""Checks a BOP dataset by casting a ray through each pixel at its own models, as its poses place them."""
import json
import sys
from pathlib import Path

import cv2
import numpy as np


def read_ply(path):
    head, body = path.read_text().split("end_header\n")
    count = int(head.split("element vertex ")[1].split()[0])
    lines = body.splitlines()
    vertices, faces = np.loadtxt(lines[:count]), np.loadtxt(lines[count:], int)
    assert np.all(faces[:, 0] == 3) and f"element face {len(faces)}\n" in head
    return vertices[:, :3].copy(), vertices[:, 3:], faces[:, 1:]


def check_model(info, points, normals, faces):
    assert np.allclose([info[f"min_{axis}"] for axis in "xyz"], points.min(0))
    assert np.allclose([info[f"size_{axis}"] for axis in "xyz"], np.ptp(points, 0))
    assert np.isclose(info["diameter"], np.linalg.norm(points[:, None] - points, axis=2).max())
    # Each four vertices are a tetrahedron, whose faces and normals look outwards.
    outwards = points - points.reshape(-1, 4, 3).mean(1).repeat(4, 0)
    a, b, c = points[faces].transpose(1, 0, 2)
    assert np.all(np.sum(np.cross(b - a, c - a) * outwards[faces].mean(1), 1) > 0)
    assert np.allclose(np.linalg.norm(normals, axis=1), 1, atol=1e-4) and np.all(np.sum(normals * outwards, 1) > 0)


def cast(triangles, K, width, height):
    """The depth of each pixel of a canvas three times the picture's size, or infinity."""
    rows, columns = np.ogrid[-height:2 * height, -width:2 * width]
    depth = np.full((3 * height, 3 * width), np.inf)
    for corners in triangles:
        a, b, c = (x * columns + y * rows + z for x, y, z in np.linalg.inv(K @ corners.T))
        hit = (a >= 0) & (b >= 0) & (c >= 0)
        depth[hit] = np.minimum(depth[hit], 1 / (a[hit] + b[hit] + c[hit]))
    return depth


def box_of(mask, offset=(0, 0)):
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return [x - offset[0], y - offset[1], width - 1, height - 1]


def check_bop(root):
    scene = root / "train_pbr/000000"
    poses, infos, cameras = (
        json.loads((scene / f"scene_{name}.json").read_text()) for name in ("gt", "gt_info", "camera")
    )
    sensor, models = json.loads((root / "camera.json").read_text()), {}
    for key, info in json.loads((root / "models/models_info.json").read_text()).items():
        models[int(key)] = read_ply(root / f"models/obj_{int(key):06d}.ply")
        check_model(info, *models[int(key)])
    width, height = sensor["width"], sensor["height"]
    assert list(poses) == list(infos) == list(cameras) and len(poses) == len(list(scene.glob("rgb/*")))
    masks, seen, wrong, total = set(), set(), 0, 0
    for key, camera in cameras.items():
        K, name = np.reshape(camera["cam_K"], (3, 3)), f"{int(key):06d}"
        assert cv2.imread(str(scene / f"rgb/{name}.jpg"), -1).shape == (height, width, 3)
        depth = cv2.imread(str(scene / f"depth/{name}.png"), -1) * camera["depth_scale"]
        for index, (pose, info) in enumerate(zip(poses[key], infos[key], strict=True)):
            masks.add(file := f"{name}_{index:06d}.png")
            seen.add(pose["obj_id"])
            mask, visible = (cv2.imread(str(scene / kind / file), -1) for kind in ("mask", "mask_visib"))
            assert mask.dtype == np.uint8 and set(mask.flat) | set(visible.flat) <= {0, 255}
            mask, visible = mask > 0, visible > 0
            R, t = np.reshape(pose["cam_R_m2c"], (3, 3)), np.array(pose["cam_t_m2c"], float)
            assert np.allclose(R @ R.T, np.eye(3)) and np.linalg.det(R) > 0
            points, _, faces = models[pose["obj_id"]]
            canvas = cast((points @ R.T + t)[faces], K, width, height)
            own, whole = canvas[height:-height, width:-width], np.isfinite(canvas)
            # The rasteriser rounds corners to 1/256 of a pixel, so a rare pixel at an edge differs.
            wrong += np.sum(mask != np.isfinite(own)) + abs(info["px_count_all"] - whole.sum())
            total += mask.sum()
            both = mask & np.isfinite(own)
            errors = np.abs(depth[both & visible] - own[both & visible])
            assert np.all(errors < 2 * camera["depth_scale"]), errors.max()
            assert np.all(depth[both & ~visible] < own[both & ~visible] + camera["depth_scale"])
            assert (info["px_count_visib"], info["px_count_valid"]) == (visible.sum(), np.sum(depth[mask] > 0))
            assert np.isclose(info["visib_fract"], visible.sum() / info["px_count_all"])
            if visible.any():
                assert info["bbox_visib"] == box_of(visible)
                wrong += info["bbox_obj"] != box_of(whole, (width, height))
                pixels = cv2.projectPoints(points, cv2.Rodrigues(R)[0], t, K, None)[0].astype(np.float32)
                hull = cv2.convexHull(pixels)
                assert all(cv2.pointPolygonTest(hull, (x, y), True) > -0.01 for y, x in np.argwhere(mask).tolist())
            else:
                assert info["bbox_visib"] == info["bbox_obj"] == [-1] * 4
    assert total > 2000 and wrong < total / 500, (wrong, total)
    assert seen == set(models)
    assert masks == {path.name for path in scene.glob("mask/*")} == {path.name for path in scene.glob("mask_visib/*")}


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        check_bop(Path(folder))
