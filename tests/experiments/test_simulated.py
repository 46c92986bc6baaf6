from django.core.management import call_command
from django.db import connection
from django.db.models import Q

from experiments.design.lifecycle import remove_test_data
from experiments.models import Judgement, LedgerEntry, Participant, Step, Study
from experiments.participation.simulated import queue_participants, run_party
from experiments.predictions.self_play import queue_predictions
from experiments.predictions.stored import stored_predictions
from groundwork.jobs.models import Chunk, Job
from modeling import IntuitiveGamer
from modeling.models import Batch, Pool
from modeling.pools import batches_in
from tests.support.designs import playing, rating


def test_simulated_participants_complete_and_are_marked(make_study, run_jobs, exported):
    study = make_study("both", opened=False, think_seconds=60, reward=5, target=1)
    queue_participants(study, 6, "random")
    run_jobs()
    people = exported(study, "participants")
    assert list(people.condition.value_counts()) == [3, 3]
    assert set(zip(people.status, people.agent, strict=True)) == {("completed", "random")}
    for table in ("participants", "judgements", "scratchpad_events", "created_games", "steps"):
        rows = exported(study, table)
        assert set(rows.participant_kind) == {"simulated"}
        assert rows.participant.str.startswith("simulated-").all()
    assert not LedgerEntry.objects.exists()
    assert not Study.objects.get().frozen_at


def test_their_judgements_follow_the_model(make_study, run_jobs, exported):
    study = make_study(codes=["3x3, 2", "3x3, 3 (P2 K2)"], create_game=False)
    queue_participants(study, 8)
    run_jobs()
    means = exported(study, "judgements").groupby("game")[["payoff", "model_payoff"]].mean()
    assert means.payoff.max() - means.payoff.min() > 1.5
    assert (means.payoff - means.model_payoff).abs().max() < 0.25


def test_running_a_chunk_again_adds_nobody(study):
    for _ in range(2):
        run_party(study_id=study.pk, agent="intuitive", key="same")
    assert (Participant.objects.count(), Judgement.objects.count()) == (1, 3)


def test_opening_queues_predictions_once_and_studies_share_them(make_study, run_jobs):
    first = make_study()
    assert (stored_predictions(first), queue_predictions(first)) == ({}, [Job.objects.get()])
    run_jobs()
    second = make_study(slug="second")
    assert len(stored_predictions(second)) == 5
    assert (Job.objects.count(), Pool.objects.count(), Batch.objects.count()) == (1, 15, 15)


def test_work_that_a_change_of_settings_makes_needless_is_dropped(study, run_jobs):
    run_jobs()
    for size, jobs in ((40_000, 1), (400, 0)):
        Study.objects.update(pool_size=size)
        assert len(queue_predictions(study)) == jobs
    assert len(stored_predictions(study)) == 5


def test_the_command_uses_the_studys_agent(make_study):
    call_command("simulate_participants", make_study(agent="random").slug, "--n=1")
    assert Participant.objects.get().agent == "random"


def test_extending_a_pool_does_not_shift_another_studys_export(make_study, run_jobs, exported):
    first = make_study()
    run_jobs()
    before = exported(first, "predictions")
    larger = make_study(slug="larger", pool_size=1000)
    run_jobs()
    extended = exported(larger, "predictions")
    assert exported(first, "predictions").equals(before)
    assert (list(extended.pool), set(extended.n)) == (list(before.pool), {1000})


def test_steps_that_are_stored_together_hold_what_they_would_one_by_one(
    transactional_db, make_study, make_watch, monkeypatch
):
    def simulate_two(study):
        for key in "ab":
            run_party(study_id=study.pk, agent="intuitive", key=study.slug + key)
        steps = Step.objects.filter(participant__study=study)
        assert not steps.filter(Q(started_at=None) | Q(finished_at=None))
        fields = ("participant__version", "name", "trial__judgement__win", "suggestion__cells")
        in_order = steps.order_by("participant", "number", "scratchpad", "clicks")
        stored = list(in_order.values_list(*fields, "scratchpad__cell", "clicks__cell"))
        study.participants.all().delete()
        return stored

    def think_unlocked(*arguments):
        assert not connection.in_atomic_block
        return think(*arguments)

    studies = [make_study(), make_watch(matches_per_game=1)]
    think = IntuitiveGamer.think
    monkeypatch.setattr(IntuitiveGamer, "think", think_unlocked)
    together = list(map(simulate_two, studies))
    monkeypatch.setattr("experiments.participation.simulated._STEPS_AT_ONCE", 1)
    assert list(map(simulate_two, studies)) == together


def test_small_batches_share_a_chunk_and_large_ones_do_not(study):
    assert Chunk.objects.count() == 2  # for 15 pools
    Study.objects.update(pool_size=4000)
    queue_predictions(study)
    for chunk in Chunk.objects.values_list("arguments", flat=True):
        assert sum(batch["stop"] - batch["start"] for batch in batches_in(chunk)) <= 2000


def test_one_seed_gives_each_study_its_own_participants_and_the_same_ones_again(
    make_blocks, exported
):
    def simulate_a_pair(study):
        run_party(study_id=study.pk, agent="intuitive", key=study.slug, size=2)
        judged = exported(study, "judgements")[["win", "draw"]].to_numpy().tolist()
        played = list(exported(study, "matches").cells)
        remove_test_data(study)
        return judged, played

    blocks = [rating(games=["4x4, 3", "4x5, 4"]), playing(games=["4x5, 4"], ask="nothing")]
    first, second = (make_blocks(*blocks, slug=slug, opened=False) for slug in ("one", "two"))
    assert first.seed == second.seed
    judged, played = simulate_a_pair(first)
    other_judged, other_played = simulate_a_pair(second)
    assert judged != other_judged
    assert played != other_played
    assert simulate_a_pair(first) == (judged, played)
