"""The classes of this package that data can name. Sounds list their own."""

from .body import Body
from .prop import Prop, PropPaint, PropPart

CLASSES = (Body, Prop, PropPaint, PropPart)
