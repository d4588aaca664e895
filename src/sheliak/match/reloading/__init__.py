"""Changes a running match, and its replicas, to what its data files now say."""

from .reload import Reload, Reloaded

__all__ = ["Reload", "Reloaded"]
