import re
import runpy

from sheliak.match import open_catalog
from tests.support.matches import ROOT


def test_the_readmes_snippets_run(tmp_path, capsys):
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    results = []
    for snippet in snippets:
        (tmp_path / "snippet.py").write_text(snippet)
        results.append(runpy.run_path(str(tmp_path / "snippet.py")))
    abilities, match = results
    assert (abilities["mage"]["Mana"], abilities["orc"]["Health"]) == (20, 70)
    assert '"format"' in abilities["text"]
    assert match["match"].tick == 600 and "<Damage at" in capsys.readouterr().out


def test_links_in_the_docs_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"


def test_every_shipped_and_example_asset_is_valid():
    catalog = open_catalog(ROOT / "examples")
    catalog.check(role="both")
    assert not catalog.problems and {"base", "shooter", "instagib"} <= set(catalog.features)
