"""Writes a wheel. Build backends would have to be downloaded, and packing works offline."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from sheliak.core.storage import atomic_write

from .pack_project import Project

_WHEEL = "Wheel-Version: 1.0\nGenerator: sheliak\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(
    folder: Path,
    project: Project,
    requirements: list[str],
    scripts: Mapping[str, str],
    files: Mapping[str, Path | str],
) -> Path:
    """`files` gives each path's source file, or its text. The same input gives the same bytes."""
    stem = f"{project.name.replace('-', '_')}-{project.version}"
    info = f"{stem}.dist-info"
    commands = "".join(f"{name} = {target}\n" for name, target in scripts.items())
    contents = {
        **dict(sorted(files.items())),
        f"{info}/METADATA": _metadata(project, requirements),
        f"{info}/WHEEL": _WHEEL,
        f"{info}/entry_points.txt": f"[console_scripts]\n{commands}",
    }
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    path = folder / f"{stem}-py3-none-any.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, source in contents.items():
            data = source.encode() if isinstance(source, str) else source.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            rows.writerow((name, f"sha256={digest.decode()}", len(data)))
            _add(archive, name, data)
        rows.writerow((f"{info}/RECORD", "", ""))
        _add(archive, f"{info}/RECORD", record.getvalue().encode())
    return path


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def _metadata(project: Project, requirements: list[str]) -> str:
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", project.name),
        ("Version", project.version),
        ("Summary", project.description),
        ("License", project.licence),
        ("Requires-Python", project.python),
        *(("Requires-Dist", requirement) for requirement in requirements),
    ]
    return "".join(f"{key}: {' '.join(value.split())}\n" for key, value in fields if value)
