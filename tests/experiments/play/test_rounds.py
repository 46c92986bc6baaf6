"""Rounds and practice, ladders, and a model that is declared."""

from decimal import Decimal

import pytest
import yaml

from experiments.blocks.registry import task_of
from experiments.design.files import write_design
from experiments.design.lifecycle import clone_study
from experiments.participation.simulated import queue_participants
from experiments.tasks.play import opponent, referee
from experiments.tasks.play.ladder import LadderField
from experiments.tasks.play.models import Match
from experiments.tasks.watch.sources import eligible
from groundwork.errors import InputError
from tests.support.blocks import change_settings, main_block, settings_of
from tests.support.designs import GAME, OTHER_GAME, playing
from tests.support.players import Rival, arrive, begin, pair_up, play, tick, wait

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")

LADDER = ["random", "0.5*random + 0.5*intuitive", "intuitive"]


def test_a_games_matches_follow_each_other_and_seats_alternate(make_blocks):
    block = playing(games=[GAME, OTHER_GAME], rounds=2, practice_rounds=1, read_seconds=3)
    study = make_blocks(block)
    person, _ = pair_up(study)
    matches = list(Match.objects.order_by("number"))
    rounds = [(match.round, match.practice) for match in matches]
    assert rounds == [(1, True), (2, False), (3, False)] * 2
    for practice, second, third in (matches[:3], matches[3:]):
        assert practice.game == second.game == third.game
        assert practice.first == second.second == third.first
    steps = person.row.steps.exclude(trial=None)
    judged = ["read", "play", "review", "rate", "skill"]
    assert [step.name for step in steps] == ["read", "play", *judged, *judged] * 2
    assert [step.wait_seconds for step in steps if step.name == "read"] == [3, 0, 0] * 2
    task = task_of(study.blocks.get())
    assert task.most_earned() == Decimal("2.00")
    assert task.minutes() == 2 + 2 * (3 + 3 * 150 + 2 * 30) / 60


def test_practice_is_labelled_unpaid_unjudged_and_flagged(make_blocks, exported):
    study = make_blocks(playing(rounds=2, practice_rounds=1))
    winner, loser = people = pair_up(study)
    shown = []
    for _ in range(3):
        shown.append(winner.go_to("read").step)
        match, *seated = begin(people)
        play(match, seated, [0])
        winner.act("offer", match=match.pk, number=1)
        loser.act("surrender", match=match.pk)
        for person in people:
            person.advance(person.step)
    places = [(step["round"]["round_number"], step["round"]["round_count"]) for step in shown]
    assert places == [(1, 1), (1, 2), (2, 2)]
    assert ["only for practice" in step["terms"] for step in shown] == [True, False, False]
    assert ["this match counts" in step["terms"] for step in shown] == [False, True, False]
    assert "2 rounds" in shown[2]["terms"]
    assert winner.finish().ledger == {"bonus:2": 50, "bonus:3": 50, "reward": 400}
    for name in ("matches", "moves", "draw_offers"):
        table = exported(study, name)
        assert list(table["round"]) == [1, 2, 3]
        assert list(table.practice) == [True, False, False]
    judgements = exported(study, "judgements")
    assert list(judgements[judgements.participant == winner.row.pseudonym]["round"]) == [2, 3]


@pytest.mark.parametrize("if_cut_short", ["exit", "next_block"])
def test_abandoned_practice_neither_pays_nor_promises_a_bonus(make_blocks, if_cut_short):
    study = make_blocks(playing(practice_rounds=1, if_cut_short=if_cut_short))
    _, stayed, left = begin(pair_up(study))
    left.post("withdraw/")
    page = stayed.go_to("cut_short").step["html"]
    assert "no more matches" in page
    assert "bonus" not in page
    assert stayed.bonuses == []


def test_only_matches_played_in_earnest_are_watched(make_play, make_watch):
    long = "1x9, 9"
    source = make_play("nothing", [[long]], anchored=False, rounds=3, practice_rounds=1)
    people = pair_up(source)
    Match.objects.update(cells=list(range(9)), ending="full_board")
    Match.objects.get(round=3).moves.create(number=1, cell=0, timed_out=True)
    block = main_block(make_watch(sets=[[long]], source=source, opened=False))
    found = list(eligible(block, people[0].row.trials.first().game, after=-1))
    assert sorted(stimulus.match.round for stimulus in found) == [2, 4]
    assert found[0].rank != found[1].rank


def test_a_person_climbs_the_ladder_with_wins_and_descends_with_losses(make_blocks, exported):
    results = ["win", "loss", "win", "draw", "win", "win", "loss", "win"]
    settings = {"opponents": "model", "opponent_agent": LADDER, "ask": "nothing"}
    study = make_blocks(playing(rounds=7, practice_rounds=1, **settings))
    [person] = arrive(study, 1)
    tick(person)
    for result in results:
        match, _ = begin([person])
        if result == "draw":
            person.act("offer", match=match.pk, number=1)
            referee.answer_offer(None, match=match.pk, number=1, accept=True)
        elif result == "win":
            opponent.take_turn(match.pk)
            referee.surrender(None, match=match.pk)
        else:
            person.act("surrender", match=match.pk)
        person.advance(person.step)
    matches = exported(study, "matches")
    assert list(matches.rung) == [1, 1, 1, 2, 2, 3, 3, 2]
    assert list(matches.model_agent) == [LADDER[rung - 1] for rung in matches.rung]
    assert list(matches.model_opponent) == list(matches.model_agent)


def test_simulated_participants_meet_the_model_if_that_is_their_condition(make_blocks, run_jobs):
    study = make_blocks(playing(games=["1x2, 2"], opponents="model", ask="nothing"))
    queue_participants(study, 2)
    run_jobs()
    assert [pair.played_by for pair in study.pairs.all()] == ["simulated-model"] * 2


def test_a_ladder_survives_the_form_the_file_and_a_clone(make_blocks, researcher):
    study = make_blocks(playing(opponent_agent=LADDER), opened=False)
    assert yaml.safe_load(write_design(study))["blocks"][0]["opponent_agent"] == LADDER
    assert settings_of(clone_study(study, owner=researcher).blocks.get()).ladder == LADDER
    field = LadderField()
    typed = field.prepare_value(LADDER).replace("\n", "\r\n")
    assert field.clean(typed) == LADDER
    assert not field.has_changed(LADDER, typed)
    assert field.clean("\n Expert \n\n") == "expert"
    for bad, why in ((["random", "wizard"], "Bad agent"), (["random"] * 11, "at most 10")):
        with pytest.raises(InputError, match=f"opponent_agent: .*{why}"):
            make_blocks(playing(opponent_agent=bad), opened=False)


@pytest.mark.parametrize("disclosed", [True, False])
def test_a_declared_model_is_named_throughout_and_met_at_once(make_blocks, clock, disclosed):
    study = make_blocks(playing(opponents="model", disclose_opponent=disclosed))
    person = Rival(study).join()
    assert ("computer program" in person.step["html"]) == disclosed
    lobby = person.go_to("lobby").step["html"]
    assert ("computer program" in lobby, "looking for" in lobby) == (disclosed, not disclosed)
    tick(person)
    assert person.step["name"] == ("read" if disclosed else "lobby")
    wait(clock, 4, person)
    assert person.step["program"] == disclosed
    assert person.go_to("play").step["program"] == disclosed


def test_a_fallback_is_announced_beforehand_and_named_only_when_it_plays(make_blocks, clock):
    study = make_blocks(playing(opponents="fallback", lobby_seconds=12))
    people = pair_up(study)
    assert [person.step["program"] for person in people] == [False, False]
    alone = Rival(study).join()
    assert "If no other person comes" in alone.step["html"]
    assert "If no other person comes" in alone.go_to("lobby").step["html"]
    wait(clock, 12, alone)
    assert alone.step["program"]


def test_only_a_concealed_model_is_deception(make_blocks, make_play):
    study = make_blocks(playing(opponents="model"), recruiter="prolific", opened=False)
    block = study.blocks.get()
    assert "deception" not in " ".join(task_of(block).warnings())
    change_settings(block, disclose_opponent=False)
    assert "deception" in " ".join(task_of(block).warnings())
    assert not settings_of(main_block(make_play(opened=False))).disclose_opponent


def test_the_presets_instructions_are_flagged_once_they_are_untrue(make_play):
    block = main_block(make_play(rounds=2, move_limit_seconds=5, opened=False))
    warnings = " ".join(task_of(block).warnings())
    assert "say “one match of each”" in warnings
    assert "say “no clock”" in warnings


def test_the_matches_of_a_person_are_limited(make_blocks):
    games = [f"3x{columns}, 3" for columns in range(3, 7)]
    block = make_blocks(playing(games=games, rounds=50), opened=False).blocks.get()
    assert not task_of(block).problems()
    change_settings(block, practice_rounds=1)
    assert task_of(block).problems() == [
        "A person would play 204 matches, with practice. The most is 200."
    ]


def test_a_factor_varies_rounds_and_clock_for_the_pair(make_blocks):
    levels = {"once": {}, "twice": {"first": {"rounds": 2, "move_limit_seconds": 5}}}
    blocks = [playing(key, ask="nothing") for key in ("first", "second")]
    study = make_blocks(*blocks, factors={"length": levels}, people=2)
    pairs = [pair_up(study), pair_up(study)]
    short, long = sorted(pairs, key=lambda people: people[0].step["trials"])
    assert [person.step["terms"] for person in short] == ["", ""]
    assert all("5 seconds for each piece" in person.step["terms"] for person in long)
    match, *_ = begin(short)
    short[0].act("surrender", match=match.pk)
    assert short[0].go_to("lobby").player.block.key == "second"
