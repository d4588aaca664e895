"""The classes of this package that data can name. Sounds list their own."""

from .body import Body
from .outfit import Animal, BodyPart, Marking, Tail
from .prop import Prop, PropPaint, PropPart

CLASSES = (Animal, Body, BodyPart, Marking, Tail, Prop, PropPaint, PropPart)
