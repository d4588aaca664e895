"""The HUD's data classes, for the loader."""

from .indicators import Bar, Crosshair, DamageDirection, HitMarker, Ring, Shape, Vignette
from .widgets import Button, Image, Label, List, Markers, Modal, Panel, Slider, Stepper, Tab, Widget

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
    Bar,
    Ring,
    Shape,
    Crosshair,
    HitMarker,
    DamageDirection,
    Vignette,
)
