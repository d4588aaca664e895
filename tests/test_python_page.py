"""Every block of docs/python.md, run as the page says."""

import pytest

from sheliak.content import Role
from sheliak.match import open_catalog
from tests.support.pages import read_page, write_files

FILES, PROGRAMS = read_page("python.md")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("page"), FILES)


@pytest.mark.parametrize("program", [text for _, text in PROGRAMS], ids=[h for h, _ in PROGRAMS])
def test_each_program_runs(program, folder, monkeypatch):
    monkeypatch.chdir(folder)
    exec(compile(program, "python.md", "exec"), {})


@pytest.mark.slow
def test_its_files_are_valid_for_a_window_too(folder):
    open_catalog(folder / "bazaar").check(["bazaar"], Role.BOTH)
