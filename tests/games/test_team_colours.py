"""Teams can be told apart with each of the three kinds of dichromacy."""

from itertools import combinations

import numpy as np
import pytest

from sheliak.content import Library, Role
from sheliak.match import open_catalog

CATALOG = open_catalog()
# The simulation of Machado, Oliveira and Fernandes (2009) at full severity, on linear RGB.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
PLAINLY_DIFFERENT = 20
"""In CIELAB, where about 2 is just noticeable."""


def lab(colour, vision):
    rgb = np.array(colour)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def difference(one, other, vision):
    return np.linalg.norm(lab(one, vision) - lab(other, vision))


def test_the_simulation_confuses_red_with_green():
    red, green = (0.8, 0.3, 0.2), (0.4, 0.55, 0.15)
    assert difference(red, green, "deuteranopia") < 10 < 60 < difference(red, green, "usual")


@pytest.mark.parametrize("experience", CATALOG.ids("experiences"))
def test_every_pair_of_teams_differs_plainly(experience):
    teams = Library(CATALOG, Role.SERVER).get(experience).teams
    alike = [
        (one.name, other.name, vision)
        for one, other in combinations(teams, 2)
        for vision in VISIONS
        if difference(one.colour, other.colour, vision) < PLAINLY_DIFFERENT
    ]
    assert not alike
