"""Help with aiming on a gamepad.

It works on the viewer's side: an `AimAssist` looks for an `AimAssistTarget` under the crosshair
and changes how the look stick turns the view. The match sees only the angles in the command.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .assist import AimAssist
    from .target import AimAssistTarget

__all__ = ["AimAssist", "AimAssistTarget"]

__getattr__ = lazy_exports(__name__, {"AimAssist": ".assist", "AimAssistTarget": ".target"})
