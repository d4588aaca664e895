"""A user's settings: what there is to set, the file that keeps it, and the screen's model.

`Settings` holds the values and emits `changed`; the window applies them. A `SettingsFile` never
raises and never writes over what it cannot read: it says what happened in `messages`.
"""

from .file import SettingsFile, settings_path
from .options import Settings
from .page import SettingsPage

__all__ = ["Settings", "SettingsFile", "SettingsPage", "settings_path"]
