"""Makes a new client prove its address before the server keeps anything for it."""

import hmac
import os
import struct

from qh3.quic.packet import QuicHeader, QuicProtocolVersion, encode_quic_retry

from .quic import ID_BYTES
from .sockets import Address

_TIME = struct.Struct("<d")
_SEAL_BYTES = 16


class RetryTokens:
    """QUIC's Retry. qh3's own tokens never expire, and cost an RSA decryption to check."""

    def __init__(self, seconds: float, now: float) -> None:
        self._seconds = seconds
        self._key = os.urandom(32)
        self._start = now  # Tokens are readable, and the clock would tell the machine's uptime.

    def challenge(self, header: QuicHeader, sender: Address, now: float) -> bytes:
        """The packet that asks for the first one again, with a token."""
        new_id = os.urandom(ID_BYTES)
        body = _TIME.pack(now - self._start) + header.destination_cid
        return encode_quic_retry(
            version=QuicProtocolVersion.VERSION_1,
            source_cid=new_id,
            destination_cid=header.source_cid,
            original_destination_cid=header.destination_cid,
            retry_token=self._seal(body, new_id, sender) + body,
        )

    def redeem(self, header: QuicHeader, sender: Address, now: float) -> bytes | None:
        """The connection ID that the client first chose, if its token is ours and fresh."""
        seal, body = header.token[:_SEAL_BYTES], header.token[_SEAL_BYTES:]
        if not hmac.compare_digest(seal, self._seal(body, header.destination_cid, sender)):
            return None
        (issued,) = _TIME.unpack_from(body)
        return body[_TIME.size :] if now - self._start - issued <= self._seconds else None

    def _seal(self, body: bytes, new_id: bytes, sender: Address) -> bytes:
        facts = f"{sender[0]} {sender[1]} {new_id.hex()} {body.hex()}"
        return hmac.digest(self._key, facts.encode(), "sha256")[:_SEAL_BYTES]
