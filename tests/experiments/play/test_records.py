"""What a play study leaves for the researcher."""

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import call_command

from experiments.design.lifecycle import clone_study
from experiments.predictions.self_play import queue_predictions
from experiments.tasks.play.models import Match
from games import Position, parse_code
from games.catalogue import PLAY_SETS
from modeling import parse_agent, simulate
from tests.support.blocks import main_block, settings_of
from tests.support.players import begin, pair_up, play

pytestmark = pytest.mark.usefixtures("transactional_db")


def test_the_export_has_the_models_view_of_each_move_and_offer(make_play, run_jobs, exported):
    study = make_play(anchored=False)
    match, *people = begin(pair_up(study))
    play(match, people, [5, 6, 0])
    people[1].act("offer", match=match.pk, number=1)
    people[0].act("decline", match=match.pk, number=1)
    play(match, people, [7])
    for person, skill in zip(people, (10, 90), strict=True):
        person.go_to("skill").submit(skill=skill)
    assert exported(study, "moves").model_probability.isna().all()
    queue_predictions(study)
    run_jobs()

    rules, agent = parse_code("4x4, 3 (P1 2p)"), parse_agent("intuitive")
    moves, cells = exported(study, "moves"), [5, 6, 0, 7]
    views = [agent.evaluate(Position.start(rules, cells[:at])) for at in range(4)]
    assert list(moves.model_probability) == pytest.approx(
        [view.probabilities[cell] for view, cell in zip(views, cells, strict=True)]
    )
    assert list(moves.empty_cells) == [16, 15, 14, 13]
    assert list(moves.participant) == [people[at].row.pseudonym for at in (0, 0, 1, 0)]
    offer = exported(study, "draw_offers").iloc[0]
    games = simulate(Position.start(rules, cells[:3]), agent, n=400)
    assert (offer.seat, offer.pieces, offer.model_p1_wins) == (2, 3, games.p1_wins)
    judged = exported(study, "judgements")
    assert dict(zip(judged.seat, judged.opponent_skill, strict=True)) == {1: 10, 2: 90}


@pytest.mark.slow
@pytest.mark.once
def test_simulated_participants_play_whole_studies_and_are_marked(make_play, exported):
    study = make_play("both", sets=PLAY_SETS)
    call_command("simulate_participants", "live", n=5)
    matches, moves = exported(study, "matches"), exported(study, "moves")
    assert dict(matches.played_by.value_counts()) == {
        "simulated-simulated": 12,
        "simulated-model": 6,
    }
    assert matches.payoff.notna().all()
    assert (len(moves), moves.model_probability.notna().all()) == (matches.pieces.sum(), True)
    assert len(exported(study, "judgements")) == 30
    assert set(exported(study, "participants").status) == {"completed"}
    assert exported(study, "ledger").empty
    study.refresh_from_db()
    assert not study.frozen_at


def test_only_a_studys_researchers_see_or_stop_its_matches(make_play, client):
    study = make_play()
    match, *_ = begin(pair_up(study))
    outsider = User.objects.create_user("second", is_staff=True)
    outsider.groups.add(Group.objects.get(name="Researchers"))
    client.force_login(outsider)
    home = study.get_absolute_url()
    for url in (f"{home}live/", match.get_absolute_url(), f"/admin/play/match/{match.pk}/change/"):
        assert client.get(url).status_code == 404
    assert client.post(f"{home}pairs/{match.pair_id}/stop/").status_code == 404
    assert b"0 matches" in client.get("/admin/play/match/").content
    assert not Match.objects.exclude(ending="").exists()


def test_a_clone_has_its_own_sets(make_play, researcher):
    study = make_play(sets=PLAY_SETS, win_bonus=2)
    pair_up(study)
    clone = clone_study(study, owner=researcher)
    assert (clone.all_games, settings_of(main_block(clone)).win_bonus) == (study.all_games, 2)
    main_block(clone).sets.first().delete()
    assert (main_block(clone).sets.count(), main_block(study).sets.count()) == (7, 8)


def test_any_agent_can_be_the_opponent_and_the_studys_model(make_play, exported):
    agents = {"opponent_agent": "mcts:iterations=500", "agent": "expert:iterations=20"}
    study = make_play(sets=[["4x4, 4"]], model_seed=5, **agents)
    call_command("simulate_participants", "live", n=1, agent="depth3")
    assert set(exported(study, "matches").model_opponent) == {"mcts:iterations=500"}
    first = exported(study, "moves").iloc[0]
    view = parse_agent(study.agent).evaluate(Position.start(parse_code(first.game)), seed=5)
    assert first.model_probability == pytest.approx(view.probabilities[first.cell])
