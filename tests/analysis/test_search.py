import io

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis.models import Search
from games import parse_code
from games.models import GameSet
from modeling import IntuitiveGamer, funness_features, parse_agent, simulate
from modeling.funness import balance
from modeling.rule_space import PAPERS_VARIANTS, boards_in, sample_games
from tests.support.ratings import fun_of, rated_study

SMALL = ["--rows", "3-5", "--columns", "3-6", "--k", "3-4"]


def search(*arguments):
    call_command("search_games", *arguments, "--csv", stdout=(out := io.StringIO()))
    return pd.read_csv(io.StringIO(out.getvalue()))


def test_the_space_has_each_playable_game_once():
    boards = boards_in(range(2, 4), range(2, 4), range(3, 5))
    games = sample_games(boards, ["diagonal", "hv", "misere"], at_once=2, count=99, seed=0)
    square = [f"3x3, 3{more}" for more in ("", " D", " HV", " L", " L D", " L HV")]
    assert sorted(games) == ["2x3, 3", "2x3, 3 L", *square]
    wide = boards_in(range(1, 26), range(1, 26), range(2, 26))
    assert len(set(sample_games(wide, PAPERS_VARIANTS, at_once=2, count=2000, seed=0))) == 2000


def test_finalists_are_ranked_by_fresh_games_alone(prepared):
    found = search("fairness", *SMALL, "--games", 200, "--n", 10, "--top", 10, "--save", "Fair")
    assert found.score.is_monotonic_decreasing
    for row in found.itertuples():
        assert row.low <= row.score <= row.high
        first, fresh = (
            simulate(parse_code(row.game), IntuitiveGamer(), n=n, seed=s)
            for n, s in ((10, 0), (100, 1))
        )
        assert (row.first_score, row.score) == pytest.approx((balance(first), balance(fresh)))
    finalists = pd.DataFrame(Search.objects.get().candidates.filter(finalist=True).values())
    assert len(finalists) == 40
    assert finalists.first_score.mean() > finalists.score.mean() + 0.03, "They were chosen by luck"
    assert {game.code for game in GameSet.objects.get(name="Fair").games.all()} == set(found.game)


def test_disagreement_is_the_gap_between_two_agents_payoffs(prepared):
    best = search("disagreement", *SMALL, "--games", 40, "--n", 50, "--rival", "no-block").iloc[0]
    own, rival = (
        simulate(parse_code(best.game), parse_agent(name), n=500, seed=1).payoff
        for name in ("intuitive", "no-block")
    )
    assert (best.payoff, best.rival_payoff, best.score) == pytest.approx(
        (own, rival, abs(own - rival))
    )
    assert 0.3 < best.low < best.score < best.high


def test_funness_uses_peoples_ratings(make_study, run_jobs):
    with pytest.raises(CommandError, match="needs people's fun ratings"):
        search("funness")
    rated_study(make_study, run_jobs)
    best = search("funness", *SMALL, "--games", 20, "--top", 1, "--modifiers", "none").iloc[0]
    features = funness_features(parse_code(best.game), IntuitiveGamer(), n=4000)
    assert best.score == pytest.approx(fun_of(features), abs=2)


def test_bad_settings_are_named_before_any_work(prepared):
    for arguments, cause in [
        (["--rows", "9-3"], "rows: Give a number or a range within 1-25"),
        (["--rows", "2", "--columns", "2", "--k", "3"], "room for a line"),
        (["--modifiers", "magnets"], "magnets is not one of"),
        (["--games", "20001"], "games: .*20000"),
        (["--rival", "Intuitive"], "two different agents"),
        (["--agent", "mcts", "--n", "4000"], "could take over 30 minutes"),
        (["--save", "Catalogue"], "already a set"),
    ]:
        with pytest.raises(CommandError, match=cause):
            search("disagreement", *arguments)
    assert not Search.objects.exists()
