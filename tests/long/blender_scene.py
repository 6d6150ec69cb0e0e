"""Run by Blender: exports one scene in each format that it can, and says where its vertices are at some frames."""
import json
import math
import sys

import bpy

FOLDER = sys.argv[-1]
FPS = 24
FRAMES = [0, 12, 24]


def add_mesh(name, vertices, faces, color):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = color
    mesh.materials.append(material)
    return add_object(name, mesh)


def add_object(name, data):
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_keys(owner, path, first, last):
    for frame, value in [(FRAMES[0], first), (FRAMES[-1], last)]:
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def add_hierarchy():
    """A concave, mirrored face and a copy of it, below a parent that turns."""
    parent = add_object("parent", None)
    parent.location = (1, 2, 3)
    add_keys(parent, "rotation_euler", (0.3, 0, 0), (0.3, 0.5, 1))
    outline = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0)]
    child = add_mesh("red", outline, [range(6)], (1, 0, 0, 1))
    child.parent = parent
    child.scale = (-1, 2, 0.5)
    add_object("copy", child.data).location = (5, 0, 0)


def add_skin():
    """A strip that two bones bend."""
    rig = add_object("rig", bpy.data.armatures.new("rig"))
    rig.location = (0, -3, 0)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for height, name in enumerate(["lower", "upper"]):
        bone = rig.data.edit_bones.new(name)
        bone.head = (0, 0, height)
        bone.tail = (0, 0, height + 1)
        bone.parent = parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    vertices = [(x, 0, z) for z in range(3) for x in (-0.2, 0.2)]
    strip = add_mesh("blue", vertices, [(0, 1, 3, 2), (2, 3, 5, 4)], (0, 0, 1, 1))
    strip.parent = rig
    strip.modifiers.new("skin", "ARMATURE").object = rig
    for name, own in [("lower", [0, 1]), ("upper", [4, 5])]:
        group = strip.vertex_groups.new(name=name)
        group.add(own, 1, "REPLACE")
        group.add([2, 3], 0.5, "REPLACE")
    rig.pose.bones["upper"].rotation_mode = "XYZ"
    add_keys(rig.pose.bones["upper"], "rotation_euler", (0, 0, 0), (math.pi / 3, 0, 0.4))


def vertices_at(frame):
    """In the world, with Y up."""
    bpy.context.scene.frame_set(frame)
    shown = [each for each in bpy.context.evaluated_depsgraph_get().objects if each.type == "MESH"]
    points = [each.matrix_world @ vertex.co for each in shown for vertex in each.data.vertices]
    return [(x, z, -y) for x, y, z in points]


bpy.ops.wm.read_homefile(use_empty=True)
bpy.context.scene.render.fps = FPS
bpy.context.scene.frame_start = FRAMES[0]
bpy.context.scene.frame_end = FRAMES[-1]
add_hierarchy()
add_skin()
with open(f"{FOLDER}/poses.json", "w") as poses:
    json.dump([(frame / FPS, vertices_at(frame)) for frame in FRAMES], poses)
bpy.context.scene.frame_set(FRAMES[0])

ONE_TAKE = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0}
bpy.ops.export_scene.fbx(filepath=f"{FOLDER}/usual.fbx", **ONE_TAKE)
bpy.ops.export_scene.fbx(filepath=f"{FOLDER}/z_up.fbx", axis_up="Z", axis_forward="Y", **ONE_TAKE)
bpy.ops.export_scene.fbx(filepath=f"{FOLDER}/metres.fbx", apply_scale_options="FBX_SCALE_ALL", **ONE_TAKE)
if bpy.app.build_options.collada:
    bpy.ops.wm.collada_export(filepath=f"{FOLDER}/scene.dae")
if bpy.app.build_options.usd:
    bpy.ops.wm.usd_export(filepath=f"{FOLDER}/scene.usdc")
