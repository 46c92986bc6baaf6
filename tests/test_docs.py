import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import call_command, get_commands
from knox.models import AuthToken

from analysis.export.folder import write_export
from analysis.export.tables import table_names
from benchmarks.crowd import multiply
from experiments.blocks import wording
from experiments.blocks.registry import installed_tasks
from experiments.design.files import write_design
from experiments.models import Study
from experiments.predictions.stored import stored_predictions
from experiments.tasks.invent.models import CreatedGame
from games.models import GameSet
from tests.support.docs import blocks, page, settings_table
from tests.support.fieldwork import TEXT, finish_with_text
from tests.support.installation import ROOT
from tests.support.people import Person

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def run_commands(block):
    call_command(*shlex.split(block.removeprefix("firstplay ")))


@pytest.mark.slow
@pytest.mark.once
def test_the_tutorial(prepared, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pilot.yaml").write_text(blocks("tutorial.md", "yaml")[0])
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        run_commands(line)
    assert "Chance of finding it" in capsys.readouterr().out
    report = (tmp_path / "report/report.html").read_text()
    assert "No block" in report
    assert "The one planned contrast" in report
    judgements = pd.read_csv(tmp_path / "export/judgements.csv")
    assert len(judgements) == 40 * 6
    arms = pd.read_csv(tmp_path / "export/participants.csv").arm
    assert arms.value_counts().to_dict() == {"played": 20, "control": 20}
    assert (tmp_path / "pilot.zip").exists()


@pytest.mark.slow
@pytest.mark.once
def test_the_example_search(prepared):
    run_commands(blocks("explorer.md", "sh")[0])
    assert GameSet.objects.get(name="Telling").games.count() == 20


def test_the_api_examples_and_an_export_in_r(server, study, tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("needs R with jsonlite, and this machine has no Rscript")
    finish_with_text(Person(study).join())
    multiply(400)  # more than a page
    env = {"FIRSTPLAY_URL": server.url, "FIRSTPLAY_TOKEN": AuthToken.objects.create(study.owner)[1]}

    def run(program, flag, code):
        own = os.environ | env | {"no_proxy": "127.0.0.1", "LC_ALL": "C.UTF-8"}
        return subprocess.check_output([program, flag, code], env=own, cwd=tmp_path, text=True)

    python, r = blocks("api.md", "python")[0], blocks("api.md", "r")[0]
    means = (
        run(sys.executable, "-c", f"{python}print(len(people))"),
        run("Rscript", "-e", f'{r}cat("", nrow(people))'),
    )
    assert [list(map(float, own.split())) for own in means] == [pytest.approx([0.4, 1200])] * 2

    CreatedGame.objects.update(rules=f"{TEXT}\nand, more", win=0, draw=0)
    write_export(study, tmp_path, only=["created_games"])
    read = 'rows <- read.csv("created_games.csv"); cat(rows$rules[1], rows$payoff[1] * 2)'
    assert run("Rscript", "-e", read) == f"'{TEXT}\nand, more -2"


def test_every_setting_command_table_and_question_is_documented():
    settings = (ROOT / "firstplay/settings.py").read_text()
    variables = re.findall(r'env\.\w+\("(\w+)"', settings)
    commands = [name for name, app in get_commands().items() if app == "firstplay"]
    assert min(len(variables), len(commands)) > 5
    assert [name for name in variables + commands if f"| `{name}" not in page("running.md")] == []
    assert [name for name in table_names() if f"`{name}.csv`" not in page("data.md")] == []
    asked = [text for key, text in wording.LABELS.items() if re.match(r"(win|draw|fun)\.", key)]
    assert [text for text in asked if text not in page("studies.md")] == []


@pytest.mark.parametrize("name", installed_tasks())
def test_the_manual_has_each_tasks_settings(name):
    table = settings_table(installed_tasks()[name])
    assert f"### {name}\n\n{table}\n" in page("designs.md"), f"It should be:\n{table}"


def test_the_example_design_opens_and_is_written_back(prepared, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "learning.yaml").write_text(blocks("designs.md", "yaml")[0])
    for line in blocks("designs.md", "sh")[0].splitlines():
        run_commands(line)
    study = Study.objects.get(slug="learning")
    assert (study.status, study.kind, len(stored_predictions(study))) == ("open", "mixed", 2)
    assert capsys.readouterr().out.endswith(write_design(study))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = target or path.name
        assert (path.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
