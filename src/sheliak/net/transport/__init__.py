"""Encrypted connections over QUIC that carry datagrams and messages, and know nothing of games."""

from .addresses import ServerAddress, TransportError
from .channel import Closed
from .dialer import Dialer
from .identity import Identity, network_folder
from .known_servers import KnownServers
from .limits import MAX_DATAGRAM, Limits
from .listener import Listener
from .peer import Peer
from .sockets import Socket

__all__ = [
    "MAX_DATAGRAM",
    "Closed",
    "Dialer",
    "Identity",
    "KnownServers",
    "Limits",
    "Listener",
    "Peer",
    "ServerAddress",
    "Socket",
    "TransportError",
    "network_folder",
]
