"""Assets, features and experiences.

A feature is a folder; each TOML file in it is an asset, whose schema is a `Definition`. A `Catalog`
finds features and knows only names. A `Library` loads their assets for one role, and frees what
nobody holds. An `ExperienceLoader` activates an experience's features and actions, and undoes them.
Nothing runs by itself: the caller's loop pumps each loader. This package is handed the asset types,
and knows only experiences, action sets and listings.
"""

from .catalog import Catalog
from .components import ComponentSet, Template
from .definition import Definition
from .discovery import search_places
from .errors import ContentError, Finding, Problem
from .experience_loader import ExperienceLoader, ExperienceState, FeatureState
from .experiences import Action, ActionSet, Experience, Listing
from .features import Feature
from .holding import Lease
from .library import Library
from .listings import ListingFeed
from .loader import Loader, LoadRequest, Priority
from .references import Bundle, FeatureFile, FeatureName, Of, Ref, Role
from .standalone import load_definitions, parse_definition

__all__ = [
    "Action",
    "ActionSet",
    "Bundle",
    "Catalog",
    "ComponentSet",
    "ContentError",
    "Definition",
    "Experience",
    "ExperienceLoader",
    "ExperienceState",
    "Feature",
    "FeatureFile",
    "FeatureName",
    "FeatureState",
    "Finding",
    "Lease",
    "Library",
    "Listing",
    "ListingFeed",
    "LoadRequest",
    "Loader",
    "Of",
    "Priority",
    "Problem",
    "Ref",
    "Role",
    "Template",
    "load_definitions",
    "parse_definition",
    "search_places",
]
