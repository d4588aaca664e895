"""Workers on Ray. Nothing else in Sheliak imports it."""

import logging
import os
import site
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from sheliak.core import SheliakError
from sheliak.core.errors import install_command
from sheliak.core.storage import cache_folder

from .content import Parcel, pack, unpack
from .forks import ONE_THREAD
from .playing import Runner
from .pool import Worker, WorkerLost
from .records import Setup

LOCAL = "local"

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "token"}


def check_installed() -> None:
    if find_spec("ray") is None:
        raise SheliakError(f"--ray needs the extra `cluster`: {install_command('ray==2.61.0')}")


@contextmanager
def local_ray(cores: int) -> Iterator[Any]:
    """The one launcher of a Ray on this machine.

    With its defaults, Ray probes a public address, listens on every interface and asks for cloud
    metadata. These settings stop that, and it reads some of them as it is imported.
    """
    constants = sys.modules.get("ray._private.ray_constants")
    if constants is not None and constants.ENABLE_RAY_CLUSTER:
        raise SheliakError(
            "Ray is already imported, with settings that would open it to the network: "
            "import it after the batch, or give the address of a cluster that you have started"
        )
    home = _scratch_home().name
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    # What would otherwise move with the home folder.
    kept = {"SHELIAK_CACHE": str(cache_folder("")), "PYTHONUSERBASE": site.getuserbase()}
    with (
        _environment(_QUIET | _PRIVATE | ONE_THREAD | kept | {"HOME": home, "USERPROFILE": home}),
        _started(
            address=LOCAL,
            num_cpus=cores,
            include_dashboard=False,
            num_gpus=0,
            resources={"TPU": 0},
            _temp_dir=home,
        ) as ray,
    ):
        yield ray


@cache
def _scratch_home() -> "tempfile.TemporaryDirectory[str]":
    """It lasts as long as the process, in which Ray writes its token there only once."""
    # Short, since the paths of Ray's sockets may hold about 100 bytes.
    short = "/tmp" if os.access("/tmp", os.W_OK) else None
    return tempfile.TemporaryDirectory(prefix="shk", dir=short, ignore_cleanup_errors=True)


@contextmanager
def _started(**options: Any) -> Iterator[Any]:
    ray = import_module("ray")
    if ray.is_initialized():
        raise SheliakError("this process is already connected to Ray: give its address, or 'auto'")
    try:
        try:
            ray.init(logging_level=logging.ERROR, **options)
        except Exception as error:
            raise SheliakError(f"--ray {options['address']}: {_last_line(error)}") from None
        yield ray
    finally:
        ray.shutdown()


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def ray_workers(
    address: str, setup: Setup, cores: int
) -> Iterator[tuple[Callable[[], Worker], int]]:
    """Gives a way to hire a worker, and how many processors there are. `cores` is a local Ray's."""
    parcel = pack(setup.folders)
    with ExitStack() as stack:
        ray: Any = sys.modules.get("ray")
        if address == LOCAL:
            ray = stack.enter_context(local_ray(cores))
        elif ray is None or not ray.is_initialized():
            stack.enter_context(_environment(_QUIET))
            ray = stack.enter_context(_started(address=address))
        actors, sent = ray.remote(num_cpus=1)(_RemoteRunner), ray.put(parcel)
        processors = int(ray.cluster_resources().get("CPU", 1))
        yield lambda: _RayWorker(ray, actors.remote(), setup, sent), max(processors, 1)


class _RemoteRunner(Runner):
    def start(self, request: bytes, parcel: Parcel) -> bytes:
        setup = msgspec.json.decode(request, type=Setup)
        return self.answer(
            msgspec.json.encode(msgspec.structs.replace(setup, folders=unpack(parcel)))
        )


class _RayWorker:
    """An actor, which keeps its assets loaded. The pool does the retrying, so Ray does none."""

    def __init__(self, ray: Any, actor: Any, setup: Setup, parcel: Any) -> None:
        self._ray, self._actor = ray, actor
        self._owed = actor.start.remote(msgspec.json.encode(setup), parcel)

    def ask(self, request: bytes) -> None:
        self._owed = self._actor.answer.remote(request)

    def poll(self, seconds: float) -> bytes | None:
        errors = self._ray.exceptions
        try:
            return bytes(self._ray.get(self._owed, timeout=seconds))
        except errors.GetTimeoutError:
            return None
        except errors.RayError as error:
            raise WorkerLost(f"its worker died ({_last_line(error)})") from None

    def close(self) -> None:
        self._ray.kill(self._actor)


def _last_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1][:300]
