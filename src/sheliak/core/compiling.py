"""A machine's first match has to compile its kernels. This finds that work, and shares it out."""

import atexit
import os
import subprocess
import sys
from pathlib import Path

_SOURCE = Path(__file__).resolve().parents[1]


def uncompiled_modules(package: str) -> list[str]:
    """The modules of a package, such as `physics`, whose kernels are not in the cache."""
    from .kernels import _folder_for

    return [
        ".".join(file.relative_to(_SOURCE.parent).with_suffix("").parts)
        for file in sorted(_SOURCE.joinpath(*package.split(".")).rglob("*.py"))
        if b"\n@kernel(" in file.read_bytes()
        and not any(_folder_for(file.parent).glob(f"*/{file.stem}.*.nbi"))
    ]


def compile_ahead(*packages: str) -> None:
    """Fill the cache for each package in a process of its own, as far as there are spare cores.

    Nothing waits for them: whatever they have not reached in time is compiled as usual.
    """
    for package in packages[: (os.cpu_count() or 1) - 1]:
        if modules := uncompiled_modules(package):
            child = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {', '.join(modules)}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(_end, child)


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.terminate()
    child.wait()
