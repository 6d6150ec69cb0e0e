"""Draws training views with Cycles: blender -b -P draw.py -- JOB.json. The job is written by mod.ts."""
import json
import sys
from typing import Any

import bpy
import numpy
from mathutils import Matrix

# Blender 3.4's glTF importer uses a name that NumPy 1.24 has dropped.
setattr(numpy, "bool", bool)

with open(sys.argv[sys.argv.index("--") + 1]) as file:
    job = json.load(file)
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def configure(target: Any, **values: Any) -> Any:
    for name, value in values.items():
        setattr(target, name, value)
    return target


def add(name: str, data: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    scene.collection.objects.link(added)
    return added


def light_by(panorama: str) -> None:
    scene.world = configure(bpy.data.worlds.new("sky"), use_nodes=True)
    tree = scene.world.node_tree
    picture = configure(tree.nodes.new("ShaderNodeTexEnvironment"), image=bpy.data.images.load(panorama))
    tree.links.new(picture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def write_passes() -> Any:
    """Gives the node that writes them, as Backlot stores them in a PNG."""
    configure(scene.view_layers[0], use_pass_z=True, use_pass_normal=True)
    configure(scene.view_layers[0], use_pass_diffuse_color=True, use_pass_glossy_color=True)
    scene.use_nodes = True
    nodes, links = scene.node_tree.nodes, scene.node_tree.links
    passes, files = nodes["Render Layers"].outputs, nodes.new("CompositorNodeOutputFile")

    def mixed(operation: str, source: Any, other: Any) -> Any:
        node = configure(nodes.new("CompositorNodeMixRGB"), blend_type=operation)
        links.new(source, node.inputs[1])
        if isinstance(other, float):
            node.inputs[2].default_value = (other, other, other, 1)
        else:
            links.new(other, node.inputs[2])
        return node.outputs[0]

    files.file_slots.clear()
    for name, source, channels in [
        ("depth", mixed("MULTIPLY", passes["Depth"], 1000 / 65535), "BW"),
        ("normal", mixed("ADD", mixed("MULTIPLY", passes["Normal"], 0.5), 0.5), "RGB"),
        ("albedo", mixed("ADD", passes["DiffCol"], passes["GlossCol"]), "RGB"),
    ]:
        links.new(source, files.file_slots.new(f"{name}/"))
        slot = configure(files.file_slots[-1], use_node_format=False)
        configure(slot.format, file_format="PNG", color_mode=channels, color_depth="16", color_management="OVERRIDE")
        slot.format.view_settings.view_transform = "Raw"
    return files


def draw(model: dict[str, str], files: Any) -> None:
    with open(model["transforms"]) as file:
        transforms = json.load(file)
    kept = set(scene.objects)
    bpy.ops.import_scene.gltf(filepath=model["path"])
    x, y, z = transforms["normalization"]["offset"]
    root = configure(add("root", None), location=(x, -z, y), scale=[transforms["normalization"]["scale"]] * 3)
    for each in set(scene.objects) - kept - {root}:
        each.parent = each.parent or root
        each.animation_data_clear()
    files.base_path = model["output"]
    scene.camera.data.angle = transforms["camera_angle_x"]
    for index, frame in enumerate(transforms["frames"]):
        scene.frame_current = index
        scene.camera.matrix_world = Matrix(frame["transform_matrix"])
        scene.render.filepath = f"{model['output']}/{frame['file_path']}"
        bpy.ops.render.render(write_still=True)
    bpy.data.batch_remove(set(scene.objects) - kept)
    bpy.data.orphans_purge(do_recursive=True)


scene.camera = add("camera", bpy.data.cameras.new("camera"))
scene.view_settings.view_transform = "Standard"
configure(scene.render, engine="CYCLES", film_transparent=True, use_persistent_data=True, dither_intensity=0)
configure(scene.render, resolution_x=job["side"], resolution_y=job["side"])
# The bounces are those of Objaverse's scripts, which are fewer and so faster than Blender's defaults.
configure(scene.cycles, samples=job["samples"], use_denoising=False, diffuse_bounces=1, glossy_bounces=1)
configure(scene.cycles, transparent_max_bounces=3, transmission_bounces=3)
light_by(job["environment"])
writer = write_passes()
for each_model in job["models"]:
    draw(each_model, writer)
