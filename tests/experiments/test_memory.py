"""What a process remembers must always equal what the database says."""

from collections import Counter
from datetime import timedelta

import pytest
import yaml
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from experiments.blocks import tallies
from experiments.blocks.registry import task_of
from experiments.models import Decision, Participant, Step, Study
from experiments.participation.entry import find_study
from experiments.recruiting.erasure import erase
from groundwork.queries import prepared
from tests.support.blocks import study_from
from tests.support.people import Person
from tests.support.positions import positions

RATING = {"task": "rating", "key": "rating", "games": ["3x3, 3"], "think_seconds": 0}


@pytest.fixture
def small_study(make_blocks):
    return make_blocks(RATING | {"instructions": False, "target": 2})


def test_a_frozen_study_follows_every_edit_that_it_allows(small_study):
    Person(small_study).join()
    Person(small_study).join()
    assert "exit" in Person(small_study).greeting()
    task_of(small_study.blocks.get()).change_editable_settings(target=3)
    assert "consent" in Person(small_study).greeting()
    Study.objects.filter(pk=small_study.pk).update(contact="The lab")
    assert "The lab" in Person(small_study).open_link().text
    small_study.status = Study.Status.PAUSED  # this copy is older than all of that
    small_study.save(update_fields=["status"])
    assert "paused" in Person(small_study).greeting()


def test_a_design_that_is_not_frozen_is_read_afresh(small_study):
    assert len(find_study("mixed").all_blocks[0].all_games) == 1
    small_study.blocks.get().games.clear()
    assert find_study("mixed").all_blocks[0].all_games == []


def test_a_task_that_shuffles_its_settings_changes_nobody_elses(researcher):
    block = positions({"game": "3x3, 3", "moves": "0"}, {"game": "3x3, 3", "moves": "4"})
    design = {"firstplay_design": 2, "title": "Puzzles", "blocks": [block]}
    study_from(yaml.safe_dump(design), owner=researcher)
    Study.objects.update(frozen_at=timezone.now())

    def listed():
        return task_of(find_study("puzzles").all_blocks[0]).settings.positions

    mine = listed()
    mine.reverse()
    mine[0]["moves"] = "8"
    assert [row["moves"] for row in listed()] == ["0", "4"]


def test_a_step_reads_nothing_of_a_frozen_design(small_study):
    Person(small_study).join().finish()
    person = Person(small_study).join()
    step = person.step
    with CaptureQueriesContext(connection) as queries:
        person.advance(step)
    assert not [query for query in queries if 'FROM "experiments_block' in query["sql"]]
    assert len(queries) <= 13


def test_a_snapshot_takes_a_lock_only_to_renew_an_old_hold(small_study, clock):
    person = Person(small_study).join()
    first_hold = person.row.held_until
    with CaptureQueriesContext(connection) as queries:
        assert person.step["number"] == 1
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not [query for query in queries if "FOR NO KEY UPDATE" in query["sql"]]
    clock.advance(11)
    assert person.step["number"] == 1
    assert person.row.held_until >= first_hold + timedelta(seconds=11)


def test_a_tally_equals_a_fresh_count_whatever_happens_to_people(
    transactional_db, make_blocks, monkeypatch
):
    monkeypatch.setattr(tallies, "ARRIVALS_A_BATCH", 1)
    study = make_blocks(RATING | {"instructions": False, "target": 20})
    looked_at = set()

    def count(after, up_to):
        task = task_of(study.blocks.get())
        people = task.placed("human").filter(batch__gt=after, batch__lte=up_to)
        looked_at.update(people.values_list("pk", flat=True))
        return Counter(people.values_list("pk", flat=True))

    def placed():
        looked_at.clear()
        remembering = find_study("mixed")
        counted = tallies.tally(remembering, "people", count)
        task = task_of(remembering.all_blocks[0])
        rows = task.tally("keys", "human", lambda people: people.values_list("pk"))
        assert rows == {(pk,): 1 for pk in counted.elements()}
        return set(counted)

    excluded, erased, kept = (Person(study).join().finish().row for _ in range(3))
    dropout = Person(study).join()
    everybody = {excluded.pk, erased.pk, kept.pk, dropout.row.pk}
    assert placed() == everybody
    assert placed() == everybody
    assert looked_at == {dropout.row.pk}
    study.participants.filter(exit="").update(held_until=timezone.now())
    assert placed() == everybody - {dropout.row.pk}
    Person(study).join().post("withdraw/")  # a newcomer puts the dropout into a batch
    assert placed() == everybody - {dropout.row.pk}
    assert dropout.row.pk not in looked_at
    dropout.finish()
    with transaction.atomic():  # this batch never comes to be
        Person(study).join()
        assert len(placed()) == 5
        transaction.set_rollback(True)
    assert placed() == everybody
    decision = Decision.objects.create(participant=excluded, verdict="exclude")
    assert placed() == everybody - {excluded.pk}
    decision.delete()
    assert placed() == everybody
    erase(erased)
    assert placed() == everybody - {erased.pk}


def test_a_prepared_query_gives_what_its_queryset_gives(small_study):
    def steps(token, number):
        later = Step.objects.filter(participant__token=token, number__gte=number, timed_out=False)
        return later.select_related("trial").annotate(kind=F("participant__kind"))

    def told(rows):
        return [(step.pk, step.started_at, step.trial.rule_text, step.kind) for step in rows]

    quick = prepared(steps)
    Person(small_study).join()
    Person(small_study).join()
    for token in [*Participant.objects.values_list("token", flat=True), "' OR ''='"]:
        for number in (1, 2, 3):
            assert told(quick(token, number)) == told(steps(token, number))
    assert len(quick(Participant.objects.first().token, 1)) == 2
