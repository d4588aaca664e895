"""Servers, connections and links: what carries commands to a match, and frames to a replica."""

from .connection import Connection, ConnectionState
from .link import Link
from .passwords import read_password
from .server import Server

__all__ = ["Connection", "ConnectionState", "Link", "Server", "read_password"]
