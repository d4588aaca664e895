"""Changes a running match, and its replicas, to what its data files now say."""

from .reload import Reload as Reload
from .reload import Reloaded as Reloaded
