import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# As the `sheliak` command does: with every core busy, NumPy's threads only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

DATA = Path(os.environ.get("SHELIAK_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the long checks")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def third_party_file():
    """Finds other people's test files, which are not part of the project."""

    def find(relative):
        if not (DATA / relative).exists():
            pytest.skip(f"{relative} is third-party data; set SHELIAK_TEST_DATA to its folder")
        return DATA / relative

    return find


@pytest.fixture(autouse=True, scope="session")
def never_the_users_settings(tmp_path_factory):
    """For windows that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHELIAK_SETTINGS", str(tmp_path_factory.mktemp("user") / "settings.toml"))
        patch.setenv("SHELIAK_SAVES", str(tmp_path_factory.mktemp("saves")))
        patch.setenv("SHELIAK_NETWORK", str(tmp_path_factory.mktemp("network")))
        yield


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    """Where this test's own settings go."""
    monkeypatch.setenv("SHELIAK_SETTINGS", str(tmp_path / "settings.toml"))
    return tmp_path / "settings.toml"


@pytest.fixture(autouse=True)
def no_logged_errors(request):
    """Matches log exceptions and carry on, so a logged error must fail the test."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logger = logging.getLogger("sheliak")
    logger.addHandler(handler)
    yield
    logger.removeHandler(handler)
    if errors and not request.node.get_closest_marker("logs_errors"):
        pytest.fail(f"{len(errors)} errors were logged; the first:\n{errors[0]}", pytrace=False)
