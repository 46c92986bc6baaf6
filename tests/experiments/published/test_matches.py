import json
import shutil

import pytest
from django.core.management import CommandError, call_command

from experiments.models import Study
from experiments.predictions.self_play import queue_predictions
from experiments.published.match_file import MATCHES
from experiments.published.rating_file import RATINGS
from experiments.published.source import STIMULI
from tests.support.published import import_matches


@pytest.mark.slow
def test_the_import_has_every_match_and_flags_the_irregular(
    prepared, published_data, run_jobs, exported
):
    study, created = import_matches(published_data)
    assert (created, import_matches(published_data)[1]) == (True, False)
    queue_predictions(study)
    run_jobs()

    matches, moves = exported(study, "matches"), exported(study, "moves")
    assert (len(matches), matches.pair.nunique(), len(moves)) == (906, 151, 9894)
    assert dict(matches.payoff.value_counts()) == {1: 400, 0: 201, -1: 305}
    assert set(matches.played_by) == {"human-human"}
    assert dict(matches.irregular.str.split().explode().value_counts()) == {
        **{"no_moves": 2, "merged_moves": 2, "result_overwritten": 3, "two_endings": 6},
        **{"moves_after_end": 13, "bad_time": 22, "missing_time": 3},
    }
    assert (moves.seconds.isna().sum(), moves.seconds.min() > 0) == (27 + 3 + 2 * 2, True)
    assert moves.seconds.median() == pytest.approx(4.6, abs=0.05)
    assert moves.model_probability.notna().all()
    offers = exported(study, "draw_offers")
    assert dict(offers.fate.value_counts()) == {"accepted": 83, "declined": 59}
    assert set(offers.model_n) == {400}
    judged = exported(study, "judgements")
    assert (len(judged), judged.participant.nunique()) == (2 * 906 - 2, 302)
    assert judged.opponent_skill.notna().all()


def edit(field, change):
    def edited(text):
        games = json.loads(text)
        fields = next(iter(games.values()))
        fields[field][:1] = change(fields[field][0])
        return json.dumps(games)

    return edited


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (None, "No such file"),
        (lambda text: text[:100_000], r"line 1, column \d+: the file is cut off"),
        (lambda text: "{}", "entries are missing, 41"),
        (lambda text: text.replace('"boards"', '"bored"'), "list boards is missing"),
        (edit("outcome", lambda _: []), "outcome has 19 entries, but arena has 20"),
        (edit("outcome", lambda _: ["somebody"]), "match 1: outcome is 'somebody'"),
        (edit("outcome", lambda _: ["Draw"]), "match 1: no line, full board"),
        (edit("boards", lambda old: [old.replace("1", "2")]), "match 1: .* snapshot 1"),
        (edit("boards", lambda _: ["[" * 99_999]), "match 1: a field is malformed"),
        (edit("move_times", lambda old: [[*old[:-1], 9]]), "not the published ones"),
        (edit("player_judgements", lambda old: [dict.fromkeys(old, (101, 0, 0))]), "0 to 100"),
    ],
)
def test_damage_is_named_and_not_even_the_ratings_are_stored(
    prepared, published_data, tmp_path, damage, named
):
    for name in (RATINGS, STIMULI, MATCHES):
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copyfile(published_data / name, tmp_path / name)
    if damage:
        (tmp_path / MATCHES).write_text(damage((tmp_path / MATCHES).read_text()))
    else:
        (tmp_path / MATCHES).unlink()
    with pytest.raises(CommandError, match=f"{MATCHES.name}.*{named}"):
        call_command("import_published", tmp_path)
    assert not Study.objects.exists()
