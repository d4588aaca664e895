"""The stages of a bake: voxelise, find floors, erode, partition, link. A cached mesh needs none.

Horizontal lengths in here are in cells; heights stay in metres.
"""
