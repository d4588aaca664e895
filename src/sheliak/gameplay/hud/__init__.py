"""The HUD and menus as data: trees of widgets, bound to a model by dotted paths.

Widgets only describe. The client's `Screen` reads the model through them once a frame and draws
what changed. Lengths are in a virtual 1280 × 720 space, x to the right and y down, scaled to fit
the window; anchors keep widgets at the edges of a window of any shape.
"""

from .bindings import Colour, Condition, Number, Template
from .custom import Composite, Drawing, Pen
from .expressions import BindingError
from .indicators import Bar, Crosshair, DamageDirection, HitMarker, Ring, Shape, Vignette
from .scope import Model, Scope
from .widgets import (
    Anchored,
    Button,
    Fade,
    Image,
    Label,
    List,
    Markers,
    Modal,
    Panel,
    Slider,
    Stepper,
    Tab,
    Widget,
)

__all__ = [
    "Anchored",
    "Bar",
    "BindingError",
    "Button",
    "Colour",
    "Composite",
    "Condition",
    "Crosshair",
    "DamageDirection",
    "Drawing",
    "Fade",
    "HitMarker",
    "Image",
    "Label",
    "List",
    "Markers",
    "Modal",
    "Model",
    "Number",
    "Panel",
    "Pen",
    "Ring",
    "Scope",
    "Shape",
    "Slider",
    "Stepper",
    "Tab",
    "Template",
    "Vignette",
    "Widget",
]
