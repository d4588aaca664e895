"""Builds the tests' level in Blender, and exports it as a user would.

blender --background --factory-startup --python make_keep.py -- FOLDER
"""

import sys
from math import radians
from pathlib import Path

import bpy

folder = Path(sys.argv[-1]).resolve()
bpy.ops.wm.read_factory_settings(use_empty=True)


def material(name, colour, emission=0.0, alpha=1.0, source=None):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    tree = made.node_tree
    inputs = tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Alpha"].default_value = alpha
    made.blend_method = "BLEND" if alpha < 1 else "OPAQUE"
    if emission:
        (inputs.get("Emission Color") or inputs["Emission"]).default_value = (*colour, 1)
        inputs["Emission Strength"].default_value = emission
    if source:
        tree.links.new(tree.nodes.new(source).outputs["Color"], inputs["Base Color"])
    return made


def checks():
    """Yellow and brown, with a blue square at the top left to show which way up it is."""
    image = bpy.data.images.new("checks", 32, 32)
    pixels = []
    for y in range(32):
        for x in range(32):
            plain = (0.85, 0.75, 0.5, 1) if (x // 4 + y // 4) % 2 else (0.55, 0.42, 0.3, 1)
            pixels += (0.1, 0.2, 0.9, 1) if x < 4 and y >= 28 else plain
    image.pixels = pixels
    image.filepath_raw, image.file_format = str(folder / "checks.png"), "PNG"
    image.save()
    return image


def add(name, at, data=None, scale=(1, 1, 1), turn=(0, 0, 0), parent=None, **properties):
    made = bpy.data.objects.new(name, data)
    made.location, made.scale, made.parent = at, scale, parent
    made.rotation_euler = [radians(angle) for angle in turn]
    for key, value in properties.items():
        made[key] = value
    bpy.context.scene.collection.objects.link(made)
    return made


def shape(paint, make=bpy.ops.mesh.primitive_cube_add, **options):
    make(**options)
    holder = bpy.context.object
    data = holder.data
    bpy.data.objects.remove(holder)
    data.materials.append(paint)
    return data


tiles = material("Tiles", (1, 1, 1), source="ShaderNodeTexImage")
tiles.node_tree.nodes["Image Texture"].image = checks()
tiles["surface"] = "Concrete"
brick = shape(material("Brick", (0.5, 0.12, 0.08)))
add("Floor", (0, 0, 0), shape(tiles, bpy.ops.mesh.primitive_plane_add), (12, 12, 1))
for x, y, yaw in ((0, 12, 0), (0, -12, 0), (12, 0, 90), (-12, 0, 90)):
    add("Wall", (x, y, 1.5), brick, (12, 0.3, 1.5), (0, 0, yaw))
wing = add("Wing", (6, 6, 0), scale=(-2, 2, 2), turn=(0, 0, 90), surface="metal")
add("Deck", (1, 0, 0.1), shape(material("Steel", (0.2, 0.3, 0.4))), (1, 0.5, 0.1), parent=wing)
add("Lamp", (-6, 11.6, 2), shape(material("Neon", (0.1, 1, 0.4), emission=4)), (2, 0.1, 0.1))
add("Pane", (0, 4, 1), shape(material("Glass", (0.3, 0.7, 1), alpha=0.4)), (1.5, 0.05, 1))
add("Banner_decor", (-6, 0, 1), brick, (0.05, 1, 1))
add("Fence_collision", (6, -6, 1), brick, (1, 1, 1))

painted = material("Painted", (1, 1, 1), source="ShaderNodeVertexColor")
ball = shape(painted, bpy.ops.mesh.primitive_ico_sphere_add, subdivisions=2)
ball.color_attributes.active_color = ball.color_attributes.new("Col", "FLOAT_COLOR", "POINT")
ball.color_attributes.render_color_index = 0
for vertex in ball.vertices:
    height = vertex.co.z / 2 + 0.5
    ball.color_attributes["Col"].data[vertex.index].color = (height, 0.1, 1 - height, 1)
for face in ball.polygons:
    face.use_smooth = True
add("Ball", (-4, 5, 1), ball)

kit = bpy.data.collections.new("Kit")
pillar = bpy.data.objects.new("Pillar", brick)
pillar.scale, pillar.location = (0.4, 0.4, 1.5), (0, 0, 1.5)
kit.objects.link(pillar)
for x in (-3, 3):
    copy = add("Pillars", (x, 9, 0))
    copy.instance_type, copy.instance_collection = "COLLECTION", kit

add("Spawn_Team1", (-9, -9, 0), turn=(0, 0, -45))
add("SPAWN", (9, 9, 0), turn=(0, 0, 135), team=2.0, reserved=1)
add("SPAWN", (0, -9, 0.9), brick, (0.3, 0.3, 0.9))
add("Actor_health_pickup", (0, 0, 0), **{"Zone.radius": 1.5})
add("Gun", (3, -3, 0), template="rifle_pickup", components="{ Model = { spin = 10 } }")
add("Trigger_Vault", (-8, 8, 1), scale=(2, 1, 1), turn=(0, 0, 90), signal="door")
for x in (-5, 0, 5):
    add("Waypoint_south", (x, -10, 0))
add("Waypoint", (0, 7, 0), label="Keep")
add("Overview", (0, -11, 7), bpy.data.cameras.new("Camera"), turn=(62, 0, 0)).data.lens = 20
add("Sun", (0, 0, 9), bpy.data.lights.new("Sun", "SUN"), turn=(45, 0, 90))
torch = add("Torch", (8, 10.5, 2), bpy.data.lights.new("Torch", "POINT")).data
torch.energy, torch.color = 200, (1, 0.6, 0.2)

options = {"export_extras": True, "export_cameras": True, "export_lights": True}
bpy.ops.export_scene.gltf(filepath=str(folder / "keep.glb"), **options)
bpy.ops.export_scene.gltf(
    filepath=str(folder / "keep.gltf"), export_format="GLTF_SEPARATE", **options
)
bpy.ops.wm.obj_export(filepath=str(folder / "keep.obj"))
