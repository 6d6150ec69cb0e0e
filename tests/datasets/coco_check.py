"""Checks a COCO dataset against its object and class passes."""
import json
import sys
from pathlib import Path

import cv2
import numpy as np


def decode(rle):
    values = np.arange(len(rle["counts"])) % 2
    assert min(rle["counts"][1:]) > 0
    return np.repeat(values, rle["counts"]).reshape(rle["size"], order="F").astype(np.uint8)


def check_coco(root):
    coco = json.loads((root / "annotations.json").read_text())
    assert {"info", "licenses", "images", "annotations", "categories"} == set(coco)
    ids = [each["id"] for each in coco["annotations"]]
    assert len(set(ids)) == len(ids) and min(ids) > 0
    hidden = cut = 0
    for image in coco["images"]:
        path = root / image["file_name"]
        assert cv2.imread(str(path)).shape == (image["height"], image["width"], 3)
        objects, classes = (
            cv2.imread(str(path.parents[1] / name / f"{path.stem}.png"), cv2.IMREAD_UNCHANGED)
            for name in ("object", "class")
        )
        own = [each for each in coco["annotations"] if each["image_id"] == image["id"]]
        assert [each["object_id"] for each in own] == sorted(set(objects.flat) - {0})
        for each in own:
            mask, amodal = decode(each["segmentation"]), decode(each["amodal_segmentation"])
            assert np.array_equal(mask, objects == each["object_id"]) and np.all(amodal >= mask)
            assert set(classes[mask > 0]) == {each["category_id"]} <= {one["id"] for one in coco["categories"]}
            assert (each["area"], each["bbox"], each["iscrowd"]) == (mask.sum(), list(cv2.boundingRect(mask)), 0)
            assert (each["amodal_area"], each["amodal_bbox"]) == (amodal.sum(), list(cv2.boundingRect(amodal)))
            assert np.isclose(each["visible_fraction"], each["area"] / each["full_area"])
            hidden += each["area"] < each["amodal_area"]
            cut += each["amodal_area"] < each["full_area"]
            check_box(each, cv2.imread(str(path.parents[1] / "depth" / f"{path.stem}.png"), -1), mask, image["K"])
    assert hidden > 2 and cut > 2, (hidden, cut)


def check_box(annotation, depth, mask, K):
    """What is seen of an object lies in its 3D box."""
    rows, columns = np.nonzero(mask)
    points = (np.linalg.inv(K) @ [columns, rows, np.ones_like(rows)] * depth[rows, columns] / 1000).T
    inside = (points - annotation["box3d"]["center"]) @ np.array(annotation["pose"]["R"])
    assert np.all(np.abs(inside) <= np.array(annotation["box3d"]["size"]) / 2 + 1e-3)


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        check_coco(Path(folder))
