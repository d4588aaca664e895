"""Reads glTF 2.0, as .gltf or .glb, with `json` and NumPy.

A `Document` opens the container and hands out its JSON as `Field`s, which check each value as it
is used and name it in any error. Accessors, nodes, primitives, materials and animations are read
from that. All stays in glTF's own axes, with Y up. Matrices are for row vectors, and quaternions
are (w, x, y, z). No file outside the document's folder is opened, and nothing on a network.
"""
