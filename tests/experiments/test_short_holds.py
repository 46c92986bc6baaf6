"""Whatever a researcher does, each transaction is small, and nothing half-made is seen."""

from unittest.mock import patch

import pytest
import yaml
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.fieldwork import exclusions
from analysis.models import Export, Report
from benchmarks.crowd import multiply
from benchmarks.researcher.holds import watching_holds
from experiments.admin.block_forms import BlockForms
from experiments.design import files, unfinished
from experiments.design.lifecycle import delete_study, open_study
from experiments.models import Participant, Study
from experiments.predictions import self_play
from experiments.recruiting.demographics import remove_column
from experiments.recruiting.erasure import erase
from experiments.researchers import history
from games.models import Game
from groundwork.errors import InputError
from groundwork.jobs import queue
from groundwork.jobs.chunks import claimable, run_next_chunk
from groundwork.jobs.models import Chunk, Job
from modeling.models import Run
from tests.support.blocks import settings_of, study_from
from tests.support.designs import page, rating
from tests.support.fieldwork import upload
from tests.support.forms import block_url, form_at
from tests.support.people import Person

CODES = [f"{rows}x{columns}, 4 L D" for rows in range(5, 21) for columns in range(5, 15)]


class Killed(BaseException):
    pass


def kill(*args, **kwargs):
    raise Killed


def design(*blocks, **fields):
    return yaml.safe_dump({"firstplay_design": 2, "title": "Large", "blocks": blocks, **fields})


def most_queries(holds):
    return max(len(hold.queries) for hold in holds)


def queue_a_run(client):
    games = [game.pk for game in Game.named(CODES)]
    form = {"title": "Mine", "agents": "random\nintuitive", "pool_size": 4, "seed": 3}
    client.post("/admin/modeling/run/add/", form | {"solver_seconds": 0, "games": games})


def test_a_run_is_planned_before_its_transaction(paymaster):
    with watching_holds() as holds:
        queue_a_run(paymaster)
    assert most_queries(holds) < 25
    assert not any('INTO "modeling_chunk"' in query for query in holds[-1].queries)
    assert Run.objects.get().jobs.get().chunks.filter(pk__in=claimable()).exists()


def test_a_job_that_was_never_started_is_not_run_and_is_cleared_away(paymaster, clock):
    with patch.object(queue, "settle", kill), pytest.raises(Killed):
        queue_a_run(paymaster)
    assert Chunk.objects.exists()
    assert not Run.objects.exists()
    assert not claimable().exists()
    clock.advance(7200)
    queue_a_run(paymaster)
    assert Job.objects.get() == Run.objects.get().jobs.get()


def test_a_design_is_uploaded_cloned_and_deleted_in_small_transactions(paymaster):
    text = design(rating(games=CODES), rule_texts=dict.fromkeys(CODES, "Own words"))
    with watching_holds() as holds:
        upload(paymaster, "/admin/import-design/", text)
        paymaster.post("/admin/studies/large/clone/")
        delete_study(Study.objects.get(slug="large"))
    assert most_queries(holds) < 50
    clone = Study.objects.get()
    assert (clone.status, clone.rule_texts.count()) == ("draft", len(CODES))
    assert [game.code for game in clone.all_games] == CODES


def test_a_refused_design_leaves_only_the_games_that_others_use(researcher, monkeypatch):
    def refuse(*args):
        Run.objects.create().games.add(Game.of(CODES[0]))
        raise InputError("No.")

    before = Game.objects.count()
    monkeypatch.setattr(files, "_change_exits", refuse)
    with pytest.raises(InputError):
        study_from(design(rating(games=["3x3, 3", *CODES[:5]])), researcher)
    assert not Study.objects.exists()
    assert Game.objects.count() == before + 1


def test_an_interrupted_upload_is_unseen_and_is_cleared_away(admin_client, clock):
    with patch.object(files, "_change_exits", kill), pytest.raises(Killed):
        study_from(design(rating()))
    assert admin_client.get("/admin/studies/large/").status_code == 404
    assert admin_client.get("/s/large/").status_code == 404
    clock.advance(7200)
    assert study_from(design(rating())).slug == Study.objects.get().slug == "large"


def test_an_interrupted_deletion_is_complete_for_everybody(study, admin_user, monkeypatch):
    monkeypatch.setattr(unfinished, "remove_in_portions", kill)
    with pytest.raises(Killed):
        delete_study(study)
    assert not Study.objects.visible_to(admin_user).exists()
    assert not Study.objects.filter(slug=study.slug).exists()
    assert not claimable().exists()


def test_a_worker_plans_the_predictions_of_a_large_study(researcher):
    study = study_from(design(rating(games=CODES)), researcher)
    with watching_holds() as holds:
        open_study(study)
        assert not study.predictions.exists()
        run_next_chunk()
    assert most_queries(holds) < 30
    assert study.predictions.count() == len(CODES)
    assert self_play.queue_predictions(study) == [study.jobs.get(status="active")]


def test_predictions_follow_a_change_that_comes_while_they_are_planned(make_study, monkeypatch):
    def draft_and_change(*args):
        Study.objects.update(model_seed=7)
        return queue.draft_job(*args)

    study = make_study(opened=False)
    monkeypatch.setattr(self_play, "draft_job", draft_and_change)
    [job] = self_play.queue_predictions(study)
    assert Job.objects.get() == job
    assert set(study.predictions.values_list("self_play__seed", flat=True)) == {7}


def test_an_edit_removes_many_previews_in_portions(make_blocks, paymaster):
    study = make_blocks(page(), page("other"))
    Person(study).join()
    Participant.objects.update(kind="preview")
    Study.objects.update(frozen_at=None)
    multiply(25)
    with watching_holds() as holds:
        said = paymaster.post(f"{block_url(study, 'other')}remove/", follow=True).text
    assert "Removed previews and simulated participants: 25." in said
    assert (study.blocks.count(), study.participants.count()) == (1, 0)
    deletion = 'DELETE FROM "experiments_participant"'
    assert sum(any(deletion in query for query in hold.queries) for hold in holds) == 3


@pytest.mark.parametrize("overtaken", [False, True])
def test_a_block_is_checked_without_the_lock_unless_somebody_saves_meanwhile(
    make_blocks, paymaster, researcher, monkeypatch, overtaken
):
    study = make_blocks(page(), opened=False)
    url = block_url(study, "page")
    form = form_at(paymaster, url) | {"title": "Mine"}
    outside, locked, is_valid = len(connection.atomic_blocks), [], BlockForms.is_valid

    def check(forms):
        locked.append(len(connection.atomic_blocks) > outside)
        if overtaken and len(locked) == 1:
            study.blocks.update(settings=study.blocks.get().settings | {"text": "Theirs"})
            history.record(researcher, study, "Changed the text.")
        return is_valid(forms)

    monkeypatch.setattr(BlockForms, "is_valid", check)
    paymaster.post(url, form)
    saved = settings_of(study.blocks.get())
    assert locked == [False, True][: 1 + overtaken]
    assert (saved.title, saved.text) == ("Mine", "Theirs" if overtaken else "Take a breath.")


def test_saving_a_block_of_an_open_study_leaves_the_others_unread(make_blocks, paymaster):
    def queries_to_save(count):
        study = make_blocks(*(rating(f"r{number}") for number in range(count)), slug=f"s{count}")
        url = block_url(study, "r0")
        form = form_at(paymaster, url) | {"think_seconds": 3}
        with watching_holds() as holds:
            assert paymaster.post(url, form).status_code == 302
        return most_queries(holds)

    with_few = queries_to_save(2)
    assert queries_to_save(12) <= with_few


def test_saving_a_block_still_checks_those_that_depend_on_it(make_blocks, paymaster):
    study = make_blocks(rating("first"), rating("heir", games_from="first"), rating("last"))
    url = block_url(study, "first")
    said = paymaster.post(url, form_at(paymaster, url) | {"skip": "on"}).text
    assert "which is left out" in said
    assert not study.blocks.filter(skip=True).exists()


@pytest.mark.parametrize("action", ["erase", "remove a column", "delete"])
def test_stored_exports_are_deleted_a_piece_at_a_time(study, action):
    export = study.exports.create()
    for _ in range(3):
        export.pieces.create(data=b"zip")
    Report.objects.create(study=study, options={}, archive=b"zip")
    if action != "delete":
        person = Person(study).join().row
        person.demographics.create(name="Age", value="30")
    actions = {
        "erase": lambda: erase(person),
        "remove a column": lambda: remove_column(study, "Age"),
        "delete": lambda: delete_study(study),
    }
    with watching_holds() as holds:
        actions[action]()
    deletion = 'DELETE FROM "analysis_exportpiece" WHERE "analysis_exportpiece"."id"'
    assert sum(any(deletion in query for query in hold.queries) for hold in holds) == 3
    assert not Export.objects.exists()


def test_a_superuser_deletes_a_job_only_once_it_has_stopped(admin_client):
    job = queue.queue_job("simulate", "Long", [{}] * 3)
    url = f"/admin/modeling/job/{job.pk}/delete/"
    assert admin_client.post(url, {"post": "yes"}).status_code == 403
    queue.cancel_job(job)
    assert "The job Long. What it has computed is kept." in admin_client.get(url).text
    admin_client.post(url, {"post": "yes"})
    assert not Chunk.objects.exists()


def test_excluding_people_together_revises_the_study(study, paymaster, monkeypatch):
    person = Person(study).join().row
    undecided = study.participants.filter(decision=None)
    monkeypatch.setattr(exclusions, "_undecided_who_missed", lambda study: undecided)
    before = Study.objects.get().revision
    paymaster.post(f"{study.get_absolute_url()}exclusions/", {"exclude_missed": person.pseudonym})
    assert not undecided.exists()
    assert Study.objects.get().revision != before


def test_a_new_password_is_hashed_outside_the_transaction(admin_client, monkeypatch):
    outside, depths = len(connection.atomic_blocks), []
    monkeypatch.setattr(
        User, "set_password", lambda *_: depths.append(len(connection.atomic_blocks))
    )
    passwords = dict.fromkeys(["password1", "password2"], "a long way round")
    admin_client.post("/admin/auth/user/add/", {"username": "new", **passwords})
    assert depths == [outside]
    assert User.objects.filter(username="new").exists()


def test_queueing_predictions_takes_no_query_for_each_game(make_study):
    counts = []
    for games in (4, 16):
        codes = [f"{rows}x5, 4" for rows in range(4, 4 + games)]
        study = make_study(slug=f"of-{games}", codes=codes, pool_size=10)
        with CaptureQueriesContext(connection) as queries:
            self_play.queue_predictions(study)
        counts.append(len(queries))
    assert counts[0] == counts[1]
