"""Measures datasets of the blocks in views_support.ts, with none of Backlot's maths. Prints JSON for each folder."""
import glob
import json
import sys

import cv2
import numpy as np

BLOCKS = np.array([[[1, 2, 3], [5, 3, 5]], [[1, 3, 3], [2, 5, 4]]], float)
FLIP = np.diag([1.0, -1, -1, 1])


def off_blocks(points):
    """How far each point is from the nearest face."""
    each = []
    for low, high in BLOCKS:
        out = np.maximum(low - points, points - high)
        each.append(np.abs(np.linalg.norm(np.maximum(out, 0), axis=1) + np.minimum(out.max(1), 0)))
    return np.min(each, axis=0)


def lift(depth, K, dist, kind, to_world, centre):
    """The world's point at each pixel that shows something. `centre` is where the format has the first pixel's."""
    rows, columns = np.nonzero(depth)
    pixels = np.stack([columns, rows], 1)[:, None].astype(float) + centre
    if kind == "equirectangular":
        u, v = ((pixels[:, 0] - K[:2, 2]) / np.diag(K)[:2]).T
        rays = np.stack([np.cos(v) * np.sin(u), np.sin(v), np.cos(v) * np.cos(u)], 1)
    else:
        undistort = cv2.fisheye.undistortPoints if kind == "fisheye" else cv2.undistortPoints
        rays = np.c_[undistort(pixels, K, np.array(dist, float))[:, 0], np.ones(len(rows))]
    return (rays * depth[rows, columns, None]) @ to_world[:3, :3].T + to_world[:3, 3]


def matrix(fx, fy, cx, cy):
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)


def read_depth(path, unit):
    return cv2.imread(path, cv2.IMREAD_ANYDEPTH) * float(unit)


def through_frames(folder, meta):
    for frame in meta["frames"]:
        depth = read_depth(f"{folder}/{frame['files']['depth']}", 1 / meta["conventions"]["depthScale"])
        to_world = np.linalg.inv(np.vstack([np.c_[frame["R"], frame["t"]], [0, 0, 0, 1]]))
        yield lift(depth, np.array(frame["K"], float), frame.get("dist", [0] * 4), frame["projection"], to_world, 0)


def through_transforms(folder):
    top = json.load(open(f"{folder}/transforms.json"))
    kind = {"OPENCV": "pinhole", "OPENCV_FISHEYE": "fisheye", "EQUIRECTANGULAR": "equirectangular"}[top["camera_model"]]
    applied = np.vstack([top.get("applied_transform", np.eye(4)[:3]), [0, 0, 0, 1]])
    for own in top["frames"]:
        frame = {**own, **top}
        depth = read_depth(f"{folder}/{frame['depth_file_path']}", top["depth_unit_scale_factor"])
        assert cv2.imread(f"{folder}/{frame['file_path']}").shape[:2] == depth.shape == (frame["h"], frame["w"])
        per = np.pi if kind == "equirectangular" else 1
        K = matrix(frame["fl_x"] / per, frame["fl_y"] / per, frame["cx"], frame["cy"])
        dist = [frame[name] for name in ("k1 k2 k3 k4" if kind == "fisheye" else "k1 k2 p1 p2 k3").split()]
        yield lift(depth, K, dist, kind, np.linalg.inv(applied) @ np.array(frame["transform_matrix"]) @ FLIP, 0.5)


def rows_of(path):
    return [line.split() for line in open(path) if not line.startswith("#")]


def colmap_images(model):
    cameras = {row[0]: row for row in rows_of(f"{model}/cameras.txt")}
    rows = rows_of(f"{model}/images.txt")
    for head, seen in zip(rows[::2], rows[1::2]):
        w, *axis = map(float, head[1:5])
        turn = 2 * np.arctan2(np.linalg.norm(axis), w) * np.array(axis) / (np.linalg.norm(axis) or 1)
        _, name, _, _, *params = cameras[head[8]]
        yield {
            "id": int(head[0]), "name": head[9], "turn": turn, "t": np.array(head[5:8], float),
            "K": matrix(*map(float, params[:4])), "dist": np.array(params[4:] or [0] * 4, float),
            "kind": "fisheye" if "FISHEYE" in name else "pinhole", "seen": np.array(seen, float).reshape(-1, 3),
        }


def through_colmap(folder, unit):
    for image in colmap_images(f"{folder}/sparse/0"):
        to_world = np.linalg.inv(np.vstack([np.c_[cv2.Rodrigues(image["turn"])[0], image["t"]], [0, 0, 0, 1]]))
        depth = read_depth(f"{folder}/depth/{image['name']}", unit)
        yield lift(depth, image["K"], image["dist"], image["kind"], to_world, 0.5)


def tracks(folder, unit):
    """The points; the worst reprojection; the share of observations of hidden points; the worst colour."""
    images = {image["id"]: image for image in colmap_images(f"{folder}/sparse/0")}
    points = {int(row[0]): row for row in rows_of(f"{folder}/sparse/0/points3D.txt")}
    worst, hidden, colour = 0, [], 0
    for image in images.values():
        image["picture"] = cv2.imread(f"{folder}/images/{image['name']}")[..., ::-1].astype(int)
        if len(image["seen"]) == 0:
            continue
        places = np.array([points[int(id)][1:4] for id in image["seen"][:, 2]], float)
        project = cv2.fisheye.projectPoints if image["kind"] == "fisheye" else cv2.projectPoints
        pixels = project(places[:, None], image["turn"], image["t"], image["K"], image["dist"])[0][:, 0]
        worst = max(worst, np.abs(pixels - image["seen"][:, :2]).max())
        z = (places @ cv2.Rodrigues(image["turn"])[0].T + image["t"])[:, 2]
        shown = read_depth(f"{folder}/depth/{image['name']}", unit)[tuple(pixels.astype(int).T[::-1])]
        hidden += list(np.abs(z - shown) > 5 * z / image["K"][0, 0])
    for id, row in points.items():
        track = np.array(row[8:], int).reshape(-1, 2)
        assert all(images[image]["seen"][index, 2] == id for image, index in track)
        x, y, _ = images[track[0, 0]]["seen"][track[0, 1]].astype(int)
        colour = max(colour, np.abs(images[track[0, 0]]["picture"][y, x] - np.array(row[4:7], int)).max())
    assert sum(len(row) - 8 for row in points.values()) == 2 * len(hidden)
    places = np.array([row[1:4] for row in points.values()], float)
    return places, {"reprojection": worst, "hidden": np.mean(hidden), "colour": int(colour)}


def measure(folder, size):
    meta = json.load(open(glob.glob(f"{folder}/*.frames*.json")[0]))
    unit = 1 / meta["conventions"]["depthScale"]
    clouds, result = {"frames": np.vstack(list(through_frames(folder, meta)))}, {}
    result["box"] = [*clouds["frames"].min(0), *clouds["frames"].max(0)]
    if glob.glob(f"{folder}/transforms.json"):
        clouds["nerf"] = np.vstack(list(through_transforms(folder)))
    if glob.glob(f"{folder}/sparse"):
        clouds["colmap"] = np.vstack(list(through_colmap(folder, unit)))
        clouds["points"], result["tracks"] = tracks(folder, unit)
    moved = meta.get("normalization", {"scale": 1, "rotation": np.eye(3), "offset": np.zeros(3)})
    originals = {name: (cloud - moved["offset"]) / moved["scale"] @ moved["rotation"] for name, cloud in clouds.items()}
    result["off"] = {name: off_blocks(cloud / size).max() for name, cloud in originals.items()}
    return {**result, "pixels": len(clouds["frames"])}


print(json.dumps([measure(*each) for each in json.loads(sys.argv[1])]))
