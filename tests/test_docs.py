import doctest
import re
from pathlib import Path

from driving import open_page, verdict

ROOT = Path(__file__).parents[1]


def test_the_api_examples_run():
    result = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_the_example_link_opens_its_lesson():
    page, query = re.search(
        r"^/(\w+)\?(\S+)$", (ROOT / "docs/using.md").read_text("utf-8"), re.M
    ).groups()
    link = dict(pair.split("=") for pair in query.split("&"))
    app = open_page(page, **link)
    assert app.query_params == link
    assert verdict(app)


def test_links_between_documents_lead_somewhere():
    for document in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", document.read_text("utf-8")):
            assert (document.parent / target).exists(), (document.name, target)
