"""Files of predictions, and the raters that they become."""

import io

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis.models import RaterSample, StoredRater
from analysis.raters import stored
from analysis.raters.stored import Sample, find_rater, store_raters
from analysis.report import legend
from benchmarks.researcher.holds import watching_holds
from games.models import Game
from groundwork.errors import InputError
from modeling.rater_names import check_rater_name
from modeling.statistics.raters import Rater
from tests.support.docs import blocks
from tests.support.sheets import WAYS

ROWS = [
    ["model", "game", "win", "draw", "payoff", "fun"],
    ["Modèle 1", "3x3, 3", "75", "20", "", "30"],
    ["Modèle 1", "3 X 3 3", "50", "90", "0", ""],
    ["other", "4x9, 4", "", "", "-0.25", "62.5"],
]
LIST = "/admin/analysis/storedrater/"


@pytest.fixture
def import_file(prepared, tmp_path):
    def run(content, *options):
        path = tmp_path / "in.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("import_predictions", path, *options, stdout=(out := io.StringIO()))
        return out.getvalue()

    return run


def all_samples():
    return list(RaterSample.objects.order_by("pk").values_list("rater__name", *Sample._fields))


@pytest.mark.parametrize("way", WAYS)
def test_a_file_reads_alike_however_it_was_saved(import_file, way):
    import_file(WAYS[way](ROWS))
    assert all_samples() == [
        ("Modèle 1", "3x3, 3", 75, 20, 0.4, 30),
        ("Modèle 1", "3x3, 3", 50, 90, 0, None),
        ("other", "4x9, 4", None, None, -0.25, 62.5),
    ]


def test_the_manuals_file_is_previewed_and_then_stored(import_file):
    example = blocks("raters.md", "csv")[0] + 'another,"9x2, 2",NA,NA,NA,NA\n'
    preview = import_file(example, "--preview")
    assert "4 samples of 2 games, from 2 models." in preview
    assert "left out: 1. The first is row 6." in preview
    assert not StoredRater.objects.exists()
    import_file(example)
    assert find_rater("MY-model").means("payoff") == pytest.approx({"3x3, 3": 0.05, "4x9, 4": 0.24})
    with pytest.raises(InputError, match="no rater 'mine'"):
        find_rater("mine")


def test_probabilities_with_decimal_commas_are_converted(import_file):
    import_file("model;game;win;draw\nm;3x3, 3;0,6;0,2", "--win-is", "overall")
    assert all_samples() == [("m", "3x3, 3", 75, 20, 0.4, None)]


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ("m;chess;50;50;;", "the game is unknown"),
        ("m;3x3, 3;101;50;;", "win is '101', which is not from 0 to 100"),
        ("m;3x3, 3;50;;;", "it has only one of win and draw"),
        ("m;3x3, 3;;;40;", "payoff is '40', which is not from -1 to 1"),
        ("m;3x3, 3;;;inf;", "payoff is 'inf'"),
        ("m;3x3, 3;;;;lots", "fun is 'lots'"),
        ("m;3x3, 3;75;20;0.75;", "payoff is 0.75, but win and draw give 0.4"),
        (";3x3, 3;;;0;", "model is empty"),
        ("M;3x3, 3;;;0;", "the model 'M' is spelt 'm' above"),
        ("People;3x3, 3;;;0;", "A rater named 'People' could pass"),
        ("=1+1;3x3, 3;;;0;", "'=1\\+1' cannot name a rater"),
        ("Taken;3x3, 3;;;0;", "There is already a rater named 'Taken'"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(import_file, row, named):
    store_raters({"taken": []})
    games = Game.objects.count()
    with pytest.raises(CommandError, match=f"in.csv, row 3: {named}"):
        import_file(f"model;game;win;draw;payoff;fun\nm;9x2, 2;60;70;;50\n{row}\n")
    assert (StoredRater.objects.count(), all_samples(), Game.objects.count()) == (1, [], games)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("game;fun\n3x3, 3;50", "it lacks model"),
        ("model;game;win\nm;3x3, 3;50", "it lacks draw"),
        ("model;game\nm;3x3, 3", "it lacks win and draw, or payoff, or fun"),
        ("model;game;fun\nm;3x3, 3;", "no row with a prediction"),
    ],
)
def test_a_file_without_predictions_is_refused(import_file, content, named):
    with pytest.raises(CommandError, match=named):
        import_file(content)


def test_a_long_file_is_stored_in_short_writes(import_file):
    with watching_holds() as holds:
        import_file("model;game;payoff\n" + "m;3x3, 3;0.5\n" * 3000)
    writes = [hold for hold in holds if "analysis_ratersample" in "".join(hold.queries)]
    assert (len(writes), RaterSample.objects.count()) == (3, 3000)


def test_of_two_imports_of_a_name_one_is_stored_whole_and_the_other_not_at_all(prepared):
    def overtaken():
        assert not stored.named("first")
        store_raters({"Second": [Sample("3x3, 3", fun=1)]})
        yield Sample("3x3, 3", fun=2)

    with pytest.raises(InputError, match="stored meanwhile"):
        store_raters({"first": [Sample("3x3, 3", fun=3)], "second": overtaken()})
    assert all_samples() == [("Second", "3x3, 3", None, None, None, 1)]


def test_only_its_owner_shares_and_deletes_a_rater(import_file, researcher, colleague, client):
    import_file(WAYS["tabs"](ROWS[:3]), "--owner", researcher.username)
    before = all_samples()
    rater = StoredRater.objects.get()
    url = rater.get_absolute_url()
    deletion = f"{LIST}{rater.pk}/delete/"
    client.force_login(colleague)
    assert (client.get(url).status_code, rater.name in client.get(LIST).text) == (404, False)

    client.force_login(researcher)
    client.post(url, {"shared": "yes"})
    client.force_login(colleague)
    download = client.get(f"{url}?csv").getvalue()
    assert client.post(url, {"shared": "no"}).status_code == 403
    assert client.post(deletion, {"post": "yes"}).status_code == 403

    client.force_login(researcher)
    client.post(deletion, {"post": "yes"})
    assert (StoredRater.objects.count(), all_samples()) == (0, [])
    import_file(download)
    assert all_samples() == before
    in_a_notebook = Rater("mine", pd.read_csv(io.BytesIO(download)))
    assert in_a_notebook.samples.equals(find_rater(rater.name).samples)


def test_a_studys_members_see_the_rater_that_was_asked_its_questions(study, colleague):
    (rater,) = store_raters({"talker": []}, study=study)
    assert not StoredRater.objects.visible_to(colleague).exists()
    study.members.add(colleague)
    assert list(StoredRater.objects.visible_to(colleague)) == [rater]
    assert (rater.belongs_to(colleague), rater.belongs_to(study.owner)) == (False, True)


def test_no_name_passes_for_an_agent_or_for_people():
    labels = [label.replace(",", "") for label, *_ in legend._KNOWN.values()]
    disguised = ["P.e.o.p.l.e", "péople", "people 2", "Humans (pilot)", "EXPERT: v2", "no_block"]
    for name in (*legend._KNOWN, *labels, *disguised, "all", "Simulated participants"):
        with pytest.raises(InputError, match=r"could pass|cannot name"):
            check_rater_name(name)
    for name in ("", "pe\u043eple", "people\u200b", "a + b", "a - b", "$x$", "a\n", "a" * 61):
        with pytest.raises(InputError, match="cannot name"):
            check_rater_name(name)
    for name in ("gpt-4.1", "org/Model-70B", "llama3:8b", "Expert GPT (CoT)", "human-like"):
        check_rater_name(name)


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ({"game": ["3x3, 3"], "win": [50]}, "need the column game, and payoff or fun"),
        ({"game": ["chess"], "fun": [50]}, "Bad game code 'chess'"),
        ({"game": ["3x3, 3"], "payoff": [50]}, "payoff must be from -1 to 1, not 50"),
        ({"game": ["3x3, 3"], "fun": ["lots"]}, "fun must be from 0 to 100, not 'lots'"),
        ({"game": "3x3, 3", "fun": 50, "model": ["a", "b"]}, "several models"),
    ],
)
def test_a_notebooks_frame_is_checked(columns, named):
    with pytest.raises(InputError, match=f"The rater mine: .*{named}"):
        Rater("mine", pd.DataFrame(columns))
