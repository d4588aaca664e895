"""The ninja game's bodies, styles and props, with what they extend."""

from functools import cache

from sheliak.content import Library
from sheliak.generate import Body
from tests.support.matches import catalog

CAST = ("tansy", "sorrel", "burdock", "soldier", "archer", "cinder")


def asset(kind, name):
    return Library(catalog()).get(f"ninja:{kind.asset_type}/{name}", kind)


@cache
def rig(name):
    return asset(Body, name).build()
