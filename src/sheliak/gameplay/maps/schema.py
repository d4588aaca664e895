"""The classes that map files are made of."""

from .map import Map

CLASSES = (Map,)
