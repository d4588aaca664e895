import numpy as np

from sheliak.client.portraits import prop_portrait
from sheliak.motion import ColouredMesh


def test_the_nearer_face_hides_the_farther_whatever_their_order():
    square = np.array([(-1, -2, 0), (1, -2, 0), (1, 2, 0), (-1, 2, 0)], np.float32)
    positions = np.vstack((square, square * 0.5 + np.float32((0, 0, 0.1))))
    colours = np.repeat(np.float32([(1, 0, 0), (1, 1, 1)]), 4, axis=0)
    team, nothing = np.repeat(np.float32([0, 1]), 4), np.zeros(8, np.float32)
    normals = np.tile(np.float32((0, 0, 1)), (8, 1))
    triangles = np.int32([(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)])
    for order in (triangles, triangles[::-1]):
        mesh = ColouredMesh(positions, normals, colours, team, nothing, nothing, order)
        picture = prop_portrait(mesh, (0.0, 0.0, 1.0))
        assert picture[48, 48].tolist() == [0, 0, 255, 255]
        assert picture[0, 0, 3] == 0
        red, blue = ((picture[..., channel] > 127).sum() for channel in (0, 2))
        assert 2.7 < red / blue < 3.3
