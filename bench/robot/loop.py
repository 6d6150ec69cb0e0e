"""Poses an arm again and again for its colour and depth, by Backlot or MuJoCo, and prints the time of a step."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Draw = Callable[[Array], Array]
"""Draws each row of joint values, and gives the last depth."""

WIDTH, HEIGHT, FOV = 640, 480, 45
JOINTS, LENGTH, RINGS, SPOKES = 7, 0.16, 90, 96
DISTANCE, LOOKS_AT = 1.8, 0.55
STACK = 20


def write_arm(folder: Path) -> Path:
    """Each link is a spindle of 17,000 triangles, so the arm has about as many as a Panda."""
    along, around = np.meshgrid(np.linspace(0, np.pi, RINGS), np.linspace(0, 2 * np.pi, SPOKES + 1), indexing="ij")
    radius = 0.06 * np.sin(along) ** 0.5
    grid = np.stack([radius * np.cos(around), radius * np.sin(around), LENGTH * (0.5 - 0.6 * np.cos(along))], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    corners = np.concatenate([np.stack(triangle, -2).reshape(-1, 9) for triangle in ((a, b, c), (a, c, d))])
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", 9), ("spare", "<u2")])
    facets["corners"] = corners
    (folder / "link.stl").write_bytes(bytes(80) + np.uint32(len(facets)).tobytes() + facets.tobytes())
    inertia = '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'
    visual = '<visual><geometry><mesh filename="link.stl"/></geometry></visual>'
    links = [f'<link name="link{at}">{inertia}{visual}</link>' for at in range(JOINTS + 1)]
    joints = [
        f'<joint name="joint{at}" type="continuous"><parent link="link{at}"/><child link="link{at + 1}"/>'
        f'<origin xyz="0 0 {LENGTH}"/><axis xyz="{at % 2} {1 - at % 2} 0"/></joint>'
        for at in range(JOINTS)
    ]
    keeps_visuals = '<mujoco><compiler discardvisual="false"/></mujoco>'
    (folder / "arm.urdf").write_text(f'<robot name="arm">{keeps_visuals}{"".join(links + joints)}</robot>')
    return folder / "arm.urdf"


def by_backlot(path: Path, is_stacked: bool) -> Draw:
    import backlot

    focal = HEIGHT / 2 / np.tan(np.radians(FOV / 2))
    K = [[focal, 0, (WIDTH - 1) / 2], [0, focal, (HEIGHT - 1) / 2], [0, 0, 1]]
    camera = backlot.Camera(K, R=[[1, 0, 0], [0, 0, -1], [0, 1, 0]], t=[0, LOOKS_AT, DISTANCE])
    renderer = backlot.Renderer((WIDTH, HEIGHT))
    arm = renderer.load(path)

    def draw(rows: Array) -> Array:
        if is_stacked:
            return np.asarray(renderer.render(camera, joints={arm: rows}).depth[-1])
        for row in rows:
            arm.joints = row
            view = renderer.render(camera)
        return np.asarray(view.depth)

    return draw


def by_mujoco(path: Path) -> Draw:
    """It draws once for both pictures, which its own `Renderer` does not."""
    os.environ["MUJOCO_GL"] = "egl"
    import mujoco

    model = mujoco.MjModel.from_xml_path(str(path))
    model.vis.global_.fovy = FOV
    data, scene, camera = mujoco.MjData(model), mujoco.MjvScene(model, 100), mujoco.MjvCamera()
    camera.lookat, camera.distance, camera.azimuth, camera.elevation = [0, 0, LOOKS_AT], DISTANCE, 90, 0
    device = mujoco.GLContext(WIDTH, HEIGHT)
    device.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    viewport, options = mujoco.MjrRect(0, 0, WIDTH, HEIGHT), mujoco.MjvOption()
    near, far = (model.stat.extent * each for each in (model.vis.map.znear, model.vis.map.zfar))

    def draw(rows: Array) -> Array:
        device.make_current()
        for row in rows:
            data.qpos = row
            mujoco.mj_kinematics(model, data)
            mujoco.mjv_updateScene(model, data, options, None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
            mujoco.mjr_render(viewport, scene, context)
            color, stored = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.empty((HEIGHT, WIDTH), np.float32)
            mujoco.mjr_readPixels(color, stored, viewport, context)
            depth = np.where(stored < 1, near / (1 - stored * (1 - near / far)), 0)[::-1]
        return depth

    return draw


def main(side: str, folder: str, steps: str) -> None:
    path = write_arm(Path(folder))
    draw = by_mujoco(path) if side == "mujoco" else by_backlot(path, side == "stack")
    rows = np.random.default_rng(0).uniform(-0.6, 0.6, (int(steps), JOINTS))
    draw(rows[:3])
    began = time.perf_counter()
    for first in range(0, len(rows), STACK):
        depth = draw(rows[first:first + STACK])
    step = 1000 * (time.perf_counter() - began) / len(rows)
    print(json.dumps({"step": step, "covered": int(np.count_nonzero(depth)), "depth": float(depth[depth > 0].mean())}))


main(*sys.argv[1:])
