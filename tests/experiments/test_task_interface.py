"""The faults of another package's task are named before anybody takes part."""

from dataclasses import dataclass

import pytest
from django.core.exceptions import ImproperlyConfigured

from experiments.blocks.registry import installed_tasks
from experiments.models import Judgement, Study
from experiments.participation.simulated import queue_participants
from experiments.tasks.page.task import Page
from firstplay.tasks import Column, Screen, Task, model_table
from firstplay.tasks import settings as described
from tests.support.blocks import study_from


@dataclass(frozen=True)
class Clashing:
    games: int = described.whole_number("Games", 1, least=1, most=2)


class Faulty(Task):
    settings_class = Clashing
    screens = {"a_name_of_over_twenty_letters": Screen(dict)}


def test_a_faulty_task_is_refused_with_every_cause(settings, monkeypatch):
    monkeypatch.setattr("experiments.blocks.registry._load", lambda _: Faulty)
    settings.TASKS = {"faulty": "faulty.task.Faulty"}
    causes = "no title; a setting cannot be named games; .* too long; .* static/screens/faulty.js"
    with pytest.raises(ImproperlyConfigured, match=causes):
        installed_tasks.__wrapped__()


@pytest.mark.parametrize(
    ("model", "column", "cause"),
    [
        (Judgement, Column("wim", "integer", ""), "no field wim"),
        (Judgement, Column("win", "int", ""), "type of win must be one of string, integer"),
        (Judgement, Column("trial", "integer", ""), "has the column trial already"),
        (Study, Column("slug", "string", ""), "needs a field named trial or step"),
    ],
)
def test_a_faulty_table_is_refused(model, column, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        model_table("answers", "", model, column)


def test_a_simulated_participant_finds_a_screen_that_cannot_be_shown(
    prepared, run_jobs, monkeypatch
):
    monkeypatch.setitem(Page.screens, "page", Screen(lambda step: step.no_such_thing))
    study = study_from("{firstplay_design: 2, title: Pilot, blocks: [{task: page, text: Hello}]}")
    [job] = queue_participants(study, 1)
    run_jobs()
    assert "no_such_thing" in job.chunks.get().error
