"""A server's self-signed certificate and its key, kept so that its fingerprint lasts."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import platformdirs
from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from .addresses import TransportError

_MAX_FILE_BYTES = 1 << 16


def network_folder() -> Path:
    """Where the certificate and the known servers are kept. `SHELIAK_NETWORK` moves it."""
    moved = os.environ.get("SHELIAK_NETWORK")
    return Path(moved or Path(platformdirs.user_data_dir("sheliak"), "network")).expanduser()


@dataclass(frozen=True, slots=True)
class Identity:
    """A P-256 certificate and its key, both as PEM, and the certificate's SHA-256 in hex."""

    fingerprint: str
    certificate: bytes = field(repr=False)
    key: bytes = field(repr=False)

    @classmethod
    def generate(cls) -> "Identity":
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Sheliak server")])
        # Clients trust the fingerprint alone, so the dates only have to be out of the way.
        builder = x509.CertificateBuilder(
            issuer_name=name,
            subject_name=name,
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
            not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
        )
        return cls._of(builder.sign(key, hashes.SHA256()), key)

    @classmethod
    def load(cls, path: Path | None = None) -> "Identity":
        """Read the file, by default the user's own, making it first if there is none."""
        path = path or network_folder() / "server.pem"
        try:
            if not path.exists():
                made = cls.generate()
                _create_private(path, made.certificate + made.key)
            if not path.is_file():
                raise TransportError(f"{path}: the server's certificate must be a file")
            with path.open("rb") as stream:
                text = stream.read(_MAX_FILE_BYTES)
        except OSError as error:
            raise TransportError(
                f"{path}: cannot keep the server's certificate here: {error.strerror}"
            ) from error
        try:
            return cls._from_pem(text)
        except (
            ValueError,
            TypeError,
            InvalidSignature,
            UnsupportedAlgorithm,
            x509.InvalidVersion,
        ) as error:
            raise TransportError(
                f"{path}: damaged: it must hold a self-signed P-256 certificate and its key, as "
                "PEM. Restore it from a backup, or delete it to get a new one; players will then "
                "need the new join line"
            ) from error

    @classmethod
    def _from_pem(cls, text: bytes) -> "Identity":
        certificate = x509.load_pem_x509_certificate(text)
        certificate.verify_directly_issued_by(certificate)
        key = load_pem_private_key(text, password=None)
        if not isinstance(key, ec.EllipticCurvePrivateKey) or key.curve.name != "secp256r1":
            raise ValueError("not a P-256 key")
        if key.public_key() != certificate.public_key():
            raise ValueError("the key is not the certificate's")
        return cls._of(certificate, key)

    @classmethod
    def _of(cls, certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey) -> "Identity":
        return cls(
            certificate.fingerprint(hashes.SHA256()).hex(),
            certificate.public_bytes(Encoding.PEM),
            key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
        )


def _create_private(path: Path, content: bytes) -> None:
    """Write a file that only its owner could ever read, whole or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(handle)
        try:
            # Unlike a rename, a link fails if a server started at the same moment got there first.
            with suppress(FileExistsError):
                os.link(draft, path)
        except OSError:
            os.replace(draft, path)  # This file system has no links.
    finally:
        Path(draft).unlink(missing_ok=True)
