"""MkDocs hooks. The site gets a page for each file outside docs/ that the docs link to."""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
_CODE_OR_LINK = re.compile(r"(?s:^```.*?^```)|`[^`\n]*`|\]\((?!\w+:|#)([^)#\s]+)", re.MULTILINE)
_LANGUAGES = {".py": "python", ".toml": "toml", ".json": "json", ".txt": "text"}


def on_config(config):
    """The reference is generated, so its pages join the navigation by themselves."""
    pages = sorted(DOCS.glob("reference/*.md"), key=lambda page: (page.stem != "index", page))
    config.nav.append({"Asset reference": [f"reference/{page.name}" for page in pages]})


def on_files(files, config):
    pending = [Path(page.abs_src_path) for page in files.documentation_pages()]
    for source in pending:
        for found in _CODE_OR_LINK.finditer(source.read_text("utf-8")):
            target = _outside_target(source, found[1])
            if target is None or files.get_file_from_path(_place_of(target)):
                continue
            if target.suffix == ".md":
                pending.append(target)
            hidden = InclusionLevel.NOT_IN_NAV
            content = _content_of(target)
            files.append(
                File.generated(config, _place_of(target), content=content, inclusion=hidden)
            )
    return files


def on_page_markdown(markdown, page, **_):
    return markdown if page.file.generated_by else _relinked(markdown, Path(page.file.abs_src_path))


def _outside_target(source, link):
    """A broken link is left alone, for MkDocs to report."""
    target = link and (source.parent / link).resolve()
    if target and target.exists() and target.is_relative_to(ROOT):
        return None if target.is_relative_to(DOCS) else target
    return None


def _place_of(path):
    """Where a file or folder of the project is in the site."""
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    place = f"files/{path.relative_to(ROOT).as_posix()}"
    return f"{place}.md" if path.is_dir() or path.suffix in ("", *_LANGUAGES) else place


def _relinked(markdown, source):
    def relink(found):
        target = found[1] and (source.parent / found[1]).resolve()
        if not (target and target.exists() and target.is_relative_to(ROOT)):
            return found[0]
        link = os.path.relpath(_place_of(target), Path(_place_of(source)).parent)
        return f"]({Path(link).as_posix()}"

    return _CODE_OR_LINK.sub(relink, markdown)


def _content_of(path):
    if path.suffix == ".md":
        return _relinked(path.read_text("utf-8"), path)
    if not _place_of(path).endswith(".md"):
        return path.read_bytes()
    parts = [f"# `{path.relative_to(ROOT).as_posix()}`"]
    if path.is_file():
        return f"{parts[0]}\n\n{_fenced(path)}"
    for file in sorted(path.rglob("*"), key=lambda file: (len(file.parts), file)):
        name = file.relative_to(path).as_posix()
        if file.suffix in _LANGUAGES and "/." not in f"/{name}":
            parts += [f"## `{name}`", _fenced(file)]
    return "\n\n".join(parts)


def _fenced(file):
    return f"````{_LANGUAGES.get(file.suffix, 'text')}\n{file.read_text('utf-8').rstrip()}\n````"
