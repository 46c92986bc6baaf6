"""The manual's task, installed as a package of its own."""

import json
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, button, heading, inspect, pieces, tick_all
from tests.support import docs
from tests.support.installation import Installation


def install_the_manuals_package(folder):
    """Return the folder that Python must search."""
    source = folder / "source"
    files = re.findall(
        r"^`([\w/]+\.\w+)` [^`]*?```\w+\n(.*?)```", docs.page("tasks.md"), re.S | re.M
    )
    assert len(files) == 4
    for name, content in [*files, ("recall/__init__.py", "")]:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(content)
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    target = folder / "packages"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, "--target", target, source], check=True
    )
    return target


def recall_two_of_three(page):
    page.goto("/s/memory-for-boards/")
    heading(page, "Memory for boards")
    tick_all(page, lambda box: box.check())
    button(page, "Take part").click()
    heading(page, "Remember these pieces")
    shown = sorted(pieces(page))
    heading(page, "Where were they?")
    assert (len(shown), pieces(page)) == (3, {})
    button(page, "Continue").press("Enter")
    expect(page.locator(".field > .unanswered")).to_be_visible()
    inspect(page, "recall")
    for cell in [*shown, shown[2]]:  # the last one is taken back
        page.locator(".cell").nth(cell).press("Enter")
    page.reload()
    heading(page, "Where were they?")
    assert sorted(pieces(page)) == shown[:2]
    button(page, "Continue").click()
    button(page, "Finish").click()
    heading(page, "Thank you")
    return shown


def exported(installation):
    installation.run("export", "memory-for-boards", "--out", "out")
    return pd.read_csv(installation.home / "out/recollections.csv")


@pytest.mark.slow
def test_it_runs_and_is_exported_backed_up_and_erased(chromium, tmp_path):
    packages = install_the_manuals_package(tmp_path)
    with Installation(tmp_path / "home", PYTHONPATH=str(packages)).migrated() as installation:
        refusal = installation.run("export_design", "any", check=False).stderr
        assert "Run: firstplay makemigrations recall" in refusal
        installation.run("makemigrations", "recall")
        (installation.home / "memory.yaml").write_text(docs.blocks("tasks.md", "yaml")[0])
        installation.run("import_design", "memory.yaml", "--open")
        assert "look_seconds: 2" in installation.run("export_design", "memory-for-boards").stdout
        installation.run("simulate_participants", "memory-for-boards", "--n", 1)
        size = {"width": PHONE["width"], "height": PHONE["height"]}
        with chromium.new_context(base_url=installation.serve(), viewport=size) as browser:
            shown = recall_two_of_three(browser.new_page())
        installation.kill_all()

        rows = exported(installation)
        assert list(rows.participant_kind) == ["simulated", "human"]
        answer = rows.iloc[1]
        assert (answer.block, answer.game, answer.right) == ("memory", "4x4, 3", 2)
        assert answer.shown == " ".join(map(str, shown))
        codebook = pd.read_csv(installation.home / "out/codebook.csv")
        assert list(codebook[codebook.file == "recollections.csv"].column) == list(rows.columns)

        record = installation.python(
            "from django.test import Client\n"
            "client = Client(HTTP_HOST='localhost')\n"
            "client.force_login(User.objects.create_superuser('boss'))\n"
            "person = Participant.objects.get(kind='human')\n"
            "print(client.get(f'/admin/experiments/participant/{person.pk}/change/').text)"
        )
        assert answer.recalled in record.partition("Recollections")[2]

        installation.run("backup", "backup.zip")
        with zipfile.ZipFile(installation.home / "backup.zip") as backup:
            assert json.loads(backup.read("backup.json"))["rows"]["recall_recollection"] == 2
        left = installation.python(
            "from experiments.recruiting.erasure import erase\n"
            "erase(Participant.objects.get(kind='human'))\n"
            "print([row.trial.participant.kind for row in Recollection.objects.all()])"
        )
        assert left == "['simulated']"
        installation.run("restore", "backup.zip", "--replace")
        assert exported(installation).equals(rows)

    without_it = Installation(tmp_path / "other")
    refusal = without_it.run("restore", tmp_path / "home/backup.zip", check=False).stderr
    assert "the package of a task" in refusal
