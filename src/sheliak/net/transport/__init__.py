"""Encrypted connections over QUIC that carry datagrams and messages, and know nothing of games."""

from .addresses import ServerAddress as ServerAddress
from .addresses import TransportError as TransportError
from .channel import Closed as Closed
from .dialer import Dialer as Dialer
from .identity import Identity as Identity
from .identity import network_folder as network_folder
from .known_servers import KnownServers as KnownServers
from .limits import MAX_DATAGRAM as MAX_DATAGRAM
from .limits import Limits as Limits
from .listener import Listener as Listener
from .peer import Peer as Peer
from .sockets import Socket as Socket
