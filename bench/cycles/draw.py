"""Traces a scene of scenes.ts with Cycles: blender -b -P draw.py -- SCENE.json PICTURE.png SAMPLES SEED"""
import json
import math
import sys

import bpy
from mathutils import Vector

source, picture, samples, seed = sys.argv[sys.argv.index("--") + 1:]
with open(source) as file:
    described = json.load(file)
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene

CLOSURES = {
    "matte": "ShaderNodeBsdfDiffuse",
    "mirror": "ShaderNodeBsdfGlossy",
    "glass": "ShaderNodeBsdfGlass",
    "lamp": "ShaderNodeEmission",
}


def upright(numbers):
    """Blender's Z is up."""
    return [Vector((x, -z, y)) for x, y, z in zip(*[iter(numbers)] * 3)]


def add(data):
    added = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(added)
    return added


for part in described["parts"]:
    material = bpy.data.materials.new(part["kind"])
    material.use_nodes = True
    nodes = material.node_tree.nodes
    closure = nodes.new(CLOSURES[part["kind"]])
    for name, value in {"Color": [*part["color"], 1], "Roughness": 0, "IOR": 1.5}.items():
        if name in closure.inputs:
            closure.inputs[name].default_value = value
    material.node_tree.links.new(closure.outputs[0], nodes["Material Output"].inputs["Surface"])
    mesh = bpy.data.meshes.new("part")
    mesh.from_pydata(upright(part["positions"]), [], list(zip(*[iter(part["indices"])] * 3)))
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(upright(part["normals"]))
    mesh.materials.append(material)
    add(mesh)

if "environment" in described:
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    nodes = scene.world.node_tree.nodes
    panorama = nodes.new("ShaderNodeTexEnvironment")
    panorama.image = bpy.data.images.load(described["environment"])
    scene.world.node_tree.links.new(panorama.outputs["Color"], nodes["Background"].inputs["Color"])

eye, target = upright(described["eye"] + described["target"])
scene.camera = add(bpy.data.cameras.new("camera"))
scene.camera.data.angle = math.radians(described["fov"])
scene.camera.location = eye
scene.camera.rotation_euler = (eye - target).to_track_quat("Z", "Y").to_euler()

scene.view_settings.view_transform = "Standard"
scene.render.engine = "CYCLES"
side = described["side"]
for name, value in {"resolution_x": side, "resolution_y": side, "dither_intensity": 0, "filepath": picture}.items():
    setattr(scene.render, name, value)
for name, value in {
    "samples": int(samples),
    "seed": int(seed),
    "use_adaptive_sampling": False,
    "use_denoising": False,
    "pixel_filter_type": "BOX",
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    **{f"{kind}_bounces": 32 for kind in ["max", "diffuse", "glossy", "transmission"]},
}.items():
    setattr(scene.cycles, name, value)
bpy.ops.render.render(write_still=True)
