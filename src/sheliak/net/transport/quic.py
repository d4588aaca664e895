"""How qh3 is set up, and every use of its private parts."""

import hashlib
import logging
import ssl
from typing import Any

from qh3._hazmat import Buffer
from qh3.quic.configuration import QuicConfiguration
from qh3.quic.connection import QuicConnection
from qh3.quic.events import ConnectionTerminated
from qh3.quic.packet import QuicHeader, QuicPacketType, QuicProtocolVersion, pull_quic_header

from .identity import Identity
from .limits import MAX_DATAGRAM

ID_BYTES = 8
PACKET_BYTES = 1200

# qh3 warns of every ordinary goodbye, quoting the peer.
logging.getLogger("quic").setLevel(logging.ERROR)

# Bounds what a peer can have us hold out of order, over all streams.
_WINDOW_BYTES = 1 << 16


def _configuration(**settings: Any) -> QuicConfiguration:
    return QuicConfiguration(
        alpn_protocols=["sheliak/1"],
        connection_id_length=ID_BYTES,
        idle_timeout=3600.0,  # `Peer` keeps the real limit, so as to give the reason.
        initial_rtt=0.1,
        max_data=_WINDOW_BYTES,
        max_stream_data=_WINDOW_BYTES,
        max_datagram_size=PACKET_BYTES,
        max_datagram_frame_size=MAX_DATAGRAM + 16,
        probe_datagram_size=False,
        **settings,
    )


def server_configuration(identity: Identity) -> QuicConfiguration:
    configuration = _configuration(is_client=False)
    configuration.load_cert_chain(identity.certificate, identity.key)
    return configuration


def client_configuration(fingerprint: str | None) -> QuicConfiguration:
    """With None, qh3 accepts any certificate, and the caller must judge it."""
    return _configuration(verify_mode=ssl.CERT_NONE, assert_fingerprint=fingerprint)


class Quic(QuicConnection):
    """A connection, with what qh3 knows but does not tell."""

    _last_fingerprint: str | None = None

    @property
    def ending(self) -> ConnectionTerminated | None:
        """Why it is closing. The public event comes only three timeouts later."""
        return self._close_event

    @property
    def round_trip(self) -> float:
        return (self._core and self._core.smoothed_rtt) or 0.0

    @property
    def in_flight(self) -> int:
        return self._core.bytes_in_flight if self._core else 0

    @property
    def room(self) -> int:
        """What is left of the congestion window. Datagrams use it up, but only streams obey it."""
        return self._core.congestion_window - self._core.bytes_in_flight if self._core else 0

    @property
    def unparsed_tls_bytes(self) -> int:
        """qh3 would gather 16 MiB of one TLS message, even after the handshake."""
        return len(self.tls._receive_buffer) if self.tls else 0

    @property
    def peer_fingerprint(self) -> str | None:
        certificate = self.get_peercert()
        if certificate is None:
            return self._last_fingerprint
        return hashlib.sha256(certificate.public_bytes()).hexdigest()

    def release(self) -> None:
        """Free the keys and buffers now. They sit in cycles, which only a full collection finds."""
        self._last_fingerprint = self.peer_fingerprint
        if self._tls is not None:
            vars(self._tls).clear()
        self._tls = self._core = None
        self._events.clear()


def is_fault(error: BaseException) -> bool:
    """Whether qh3 choked on its input. A panic in its Rust half is not an `Exception`."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def opening_header(packet: bytes) -> QuicHeader | None:
    """The header of a packet that may start a connection: one larger than our answer to it."""
    if len(packet) < PACKET_BYTES:
        return None
    try:
        header = pull_quic_header(Buffer(data=packet), ID_BYTES)
    except BaseException as error:
        if not is_fault(error):
            raise
        return None
    is_initial = header.packet_type == QuicPacketType.INITIAL
    return header if is_initial and header.version == QuicProtocolVersion.VERSION_1 else None
