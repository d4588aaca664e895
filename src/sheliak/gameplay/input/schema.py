"""The classes of input that data may name."""

from .config import InputConfig
from .mappings import Mapping, MappingContext, Modifier

CLASSES = (InputConfig, Mapping, MappingContext, Modifier)
