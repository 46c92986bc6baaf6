"""An imported study is stored whole or not at all, and then works like any other."""

from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from knox.models import AuthToken

from analysis.export.folder import write_export
from benchmarks.researcher.holds import watching_holds
from experiments.blocks.factors import arms_of
from experiments.design.lifecycle import delete_study, open_study
from experiments.design.presets import watch_study
from experiments.models import Identity, Participant, Study
from experiments.outside import match_rows
from experiments.predictions.self_play import queue_predictions
from experiments.recruiting.erasure import erase
from experiments.tasks.play.models import Match
from experiments.tasks.watch.sources import usable_matches
from games.models import Game
from groundwork.errors import InputError, Refused
from modeling.statistics.data import read_export
from tests.support.docs import blocks
from tests.support.outside import (
    DRAWN,
    MOVES_HEADER,
    RATINGS_HEADER,
    moves_of,
    read_moves,
    read_ratings,
    stored,
)
from tests.support.people import Person
from tests.support.sheets import as_csv

# Three people meet each other, and two of them meet twice.
TOURNAMENT = [
    MOVES_HEADER,
    *moves_of("1"),
    *moves_of("2", DRAWN, people=("id-two", "id-one")),
    *moves_of("3", people=("id-three", "id-one")),
    *moves_of("4", people=("id-two", "id-three")),
    *moves_of("5", (19, 7, 0), "4x5, 3 (P1 2p)"),
]
RATINGS = [
    RATINGS_HEADER,
    *([f"id-{index}", "3x3, 3", 50 + index, 60, 30 + index] for index in range(9)),
    ["id-far", "3x3, 3", 0, 0, 100],
]


def person_with(person_id):
    return Identity.objects.get(person_id=person_id).participant


def counts():
    return [model.objects.count() for model in (Study, Participant, Identity, Match, Game)]


@pytest.fixture
def played(researcher):
    return stored(read_moves(TOURNAMENT), researcher)


@pytest.fixture
def rated(researcher):
    return stored(read_ratings(RATINGS, study="rated"), researcher)


def test_matches_are_exported_with_predictions_and_without_ids(played, run_jobs, tmp_path):
    Study.objects.update(pool_size=10)
    queue_predictions(played)
    run_jobs()
    write_export(played, tmp_path)
    assert not any(b"id-one" in path.read_bytes() for path in tmp_path.rglob("*.*"))
    data = read_export(tmp_path)
    matches = data.matches
    assert list(matches.ending) == ["line", "full_board", "line", "line", "abandonment"]
    assert list(matches["round"]) == [1, 2, 1, 1, 1]
    assert list(matches.pair) == ["pair-1", "pair-1", "pair-2", "pair-3", "pair-1"]
    assert matches.player1[2] == matches.player2[3] == person_with("id-three").pseudonym
    assert list(data.moves.seat[-3:]) == [1, 1, 2]
    assert list(data.moves.seconds[:2]) == [1.5, 1.501]
    assert data.moves.model_probability.notna().all()

    again = stored(read_moves((tmp_path / "moves.csv").read_bytes(), study="again"))
    columns = ("game", "cells", "ending", "winner", "round", "pair__name", "moves__seconds")
    in_order = Match.objects.order_by("pk", "moves__number").values_list(*columns)
    assert list(in_order.filter(pair__study=again)) == list(in_order.filter(pair__study=played))


def test_judgements_get_the_outlier_filter(rated, tmp_path):
    write_export(rated, tmp_path)
    judgements = read_export(tmp_path).judgements
    assert sorted(judgements["rating"].win) == list(range(50, 59))
    assert sorted(judgements["rating_fun"].fun) == list(range(30, 39))
    again = read_ratings((tmp_path / "judgements.csv").read_bytes(), study="again")
    assert again.preview().summary.startswith("20 judgements of 1 game by 10 people")


def test_simulated_participants_do_not_come_back_as_people(study, tmp_path):
    Person(study).join().go_to("rate").submit()
    Participant.objects.update(kind="simulated")
    write_export(study, tmp_path, only=["judgements"])
    with pytest.raises(InputError, match="row 2: participant_kind is 'simulated'"):
        read_ratings((tmp_path / "judgements.csv").read_bytes())


def test_it_is_its_owners_and_takes_no_participants(played, rated, paymaster, colleague):
    assert (played.status, played.kind, rated.kind) == ("closed", "play", "rating")
    assert not Study.objects.visible_to(colleague).exists()
    with pytest.raises(Refused, match="imported study takes no participants"):
        open_study(played)
    assert "Imported from the file" in paymaster.get(played.get_absolute_url()).text
    pages = [match.get_absolute_url() for match in Match.objects.all()]
    for study in (played, rated):
        pages += [study.get_absolute_url() + tab for tab in ("design/", "results/", "data/")]
        pages.append(f"/admin/experiments/participant/{study.participants.first().pk}/change/")
    token = {"Authorization": f"Token {AuthToken.objects.create(played.owner)[1]}"}
    moves = paymaster.get("/api/v1/studies/outside/tables/moves/", headers=token)
    assert len(moves.json()["results"]) == len(TOURNAMENT) - 1
    assert {paymaster.get(page).status_code for page in pages} == {200}


def test_nobody_watches_any_match_of_an_erased_person(played):
    block = watch_study("outcome", source=played, slug="watch").blocks.get(key="watch")
    assert usable_matches(block).count() == 4
    erase(person_with("id-one"))
    assert [match.pair.name for match in usable_matches(block)] == ["pair-3"]
    assert not Identity.objects.filter(person_id="id-one").exists()


def test_it_is_written_and_deleted_in_small_transactions(prepared):
    before = counts()
    rows = [row for match in range(250) for row in moves_of(str(match))]
    with watching_holds() as holds:
        study = stored(read_moves([MOVES_HEADER, *rows]))
        assert Match.objects.count() == 250
        delete_study(study)
    assert counts() == before
    for start in ('INSERT INTO "play_match"', 'DELETE FROM "play_match"'):
        assert sum(any(sql.startswith(start) for sql in hold.queries) for hold in holds) >= 3


@pytest.mark.parametrize("fault", [RuntimeError, KeyboardInterrupt])
def test_an_interrupted_import_leaves_nothing(prepared, fault):
    before = counts()
    with patch.object(match_rows, "insert_rows", side_effect=fault), pytest.raises(fault):
        read_moves(TOURNAMENT).store(None)
    assert counts() == before


def test_a_killed_import_is_unseen_and_leaves_its_name_free(admin_user, prepared, clock):
    with patch.object(match_rows, "insert_rows", side_effect=SystemExit), pytest.raises(SystemExit):
        read_moves(TOURNAMENT).store(None)
    assert not Study.objects.visible_to(admin_user).exists()
    clock.advance(2 * 3600)
    assert stored(read_moves(TOURNAMENT)).slug == "outside"
    assert counts()[:4] == [1, 3, 3, 5]


def test_a_name_that_is_taken_meanwhile_is_refused(prepared):
    late = read_moves(TOURNAMENT)
    stored(read_ratings(RATINGS))
    before = counts()
    with pytest.raises(Refused, match="already a study named outside"):
        late.store(None)
    assert counts() == before


def test_the_commands_on_the_manuals_files(researcher, tmp_path, capsys):
    moves, ratings = (tmp_path / name for name in ("moves.csv", "ratings.csv"))
    for path, text in zip((moves, ratings), blocks("importing.md", "csv"), strict=True):
        path.write_text(text)
    call_command("import_matches", moves, "--study=club", "--preview")
    assert "  O . X\n  . X .\n  . . .\nNothing was stored." in capsys.readouterr().out
    assert not Study.objects.exists()
    call_command("import_matches", moves, "--study=club", "--owner=first")
    call_command("import_judgements", ratings, "--study=class")
    assert set(Study.objects.values_list("slug", "owner")) == {
        ("club", researcher.pk),
        ("class", None),
    }
    ratings.write_bytes(as_csv(RATINGS))
    for arguments, cause in [
        ([ratings, "--study=club"], "already a study named club"),
        ([ratings, "--study=a b"], "--study: Enter a valid"),
        ([ratings, "--study=new", "--owner=nobody"], "no account 'nobody'"),
        ([tmp_path, "--study=new"], "Cannot read"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("import_judgements", *arguments)


def test_conditions_are_arms_only_if_nobody_judged_both(rated, researcher, tmp_path):
    write_export(rated, tmp_path)
    data = read_export(tmp_path)
    assert (arms_of(rated), list(data.judgements)) == ({}, ["rating", "rating_fun"])
    assert data.all_judgements[["payoff", "fun"]].count().tolist() == [10, 10]
    apart = [RATINGS_HEADER, ["a", "3x3, 3", 60, 80, ""], ["b", "3x3, 3", "", "", 35]]
    between = stored(read_ratings(apart, study="between"), researcher)
    assert set(arms_of(between)) == {"outcome", "fun"}
