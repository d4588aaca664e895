"""The HUD's data classes, for the loader."""

from .indicators import Bar, Crosshair, DamageDirection, HitMarker, Ring, Shape, Vignette
from .widgets import (
    Anchored,
    Button,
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

CLASSES = (
    Widget,
    Panel,
    Button,
    Stepper,
    Slider,
    Tab,
    Modal,
    Label,
    Image,
    List,
    Markers,
    Anchored,
    Bar,
    Ring,
    Shape,
    Crosshair,
    HitMarker,
    DamageDirection,
    Vignette,
)
