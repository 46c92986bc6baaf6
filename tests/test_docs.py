import doctest
import re
import shlex

import pytest
from django.core.management import get_commands

from analysis.tables import TABLES
from experiments import wording
from tests.support.installation import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


@pytest.mark.parametrize("name", ["games.md", "models.md"])
def test_python_examples(name):
    failed, tried = doctest.testfile(str(ROOT / "docs" / name), module_relative=False)
    assert (failed, tried > 0) == (0, True)


def test_command_examples(installation):
    text = "".join(path.read_text() for path in PAGES)
    examples = re.findall(r"^\$ firstplay (.*)\n((?:(?!\$ |```).*\n)*)", text, re.M)
    assert len(examples) == 3
    for command, output in examples:
        assert installation.run(*shlex.split(command)).stdout.split() == output.split()


def test_the_pandas_example(installation, published_data):
    installation.run("migrate")
    installation.python(
        "from experiments.published.ratings import *; from games.loading import load_catalogue\n"
        f"load_catalogue(); import_ratings(Path({str(published_data)!r}))"
    )
    installation.run("export", "collins2026-rating", "--out", "out")
    code = re.search(r"```python\n(.*?)```", page("data.md"), re.S)[1]
    r_squared = float(installation.run("-c", code, program="python").stdout)
    assert f"R² {r_squared:.3f}" in page("models.md")


def test_every_setting_command_table_and_question_is_documented():
    settings = (ROOT / "firstplay/settings.py").read_text()
    variables = re.findall(r'env\.\w+\("(\w+)"', settings)
    commands = [name for name, app in get_commands().items() if app == "firstplay"]
    assert min(len(variables), len(commands)) > 5
    assert [name for name in variables + commands if f"| `{name}" not in page("running.md")] == []
    tables = {table.name for own in TABLES.values() for table in own}
    assert [name for name in tables if f"`{name}.csv`" not in page("data.md")] == []
    asked = [text for key, text in wording.LABELS.items() if re.match(r"(win|draw|fun)\.", key)]
    assert [text for text in asked if text not in page("studies.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", path.read_text()):
        assert (path.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
