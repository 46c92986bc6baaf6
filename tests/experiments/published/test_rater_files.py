import shutil

import pandas as pd
import pytest

from analysis.models import RaterSample, StoredRater
from analysis.raters.published import import_raters
from analysis.raters.stored import delete_rater, find_rater, named, store_raters
from experiments.models.answers import payoff
from experiments.published.rater_files import FUN, PAYOFFS, RATERS, read_raters
from experiments.published.rating_file import read_ratings
from experiments.published.source import STIMULI
from groundwork.errors import InputError
from tests.support.docs import page

PLAIN_R2 = {
    "gpt-o1": (0.669, 0.436),
    "gpt_cot": (0.650, 0.561),
    "gpt_nocot": (0.566, 0.423),
    "llama3170b-cot": (0.514, 0.381),
    "llama3170b-vanilla": (0.429, 0.258),
}


@pytest.fixture
def clone(published_data, tmp_path):
    for name in (PAYOFFS, FUN, STIMULI):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(published_data / name, tmp_path / name)
    return tmp_path


@pytest.mark.once
def test_the_five_language_models_fit_people_as_published(published_data, colleague):
    answers = read_raters(published_data)
    (namesake,) = store_raters({"GPT-o1": []})
    assert import_raters(answers)["Left out, as other raters have their names"] == ["gpt-o1"]
    delete_rater(namesake)
    assert import_raters(answers) == {
        "Imported as raters": ["gpt-o1"],
        "Already imported as raters": list(RATERS[1:]),
    }
    assert RaterSample.objects.count() == 32_781
    assert StoredRater.objects.visible_to(colleague).count() == 5
    assert "doi:10.1038" in named("gpt_cot").about

    people = pd.DataFrame(
        {
            "game": rating.game,
            "payoff": payoff(rating.sliders.get("win"), rating.sliders.get("draw")),
            "fun": rating.sliders.get("fun"),
        }
        for rating in read_ratings(published_data)
    )
    means = people.groupby("game").mean()
    for name, expected in PLAIN_R2.items():
        rater = find_rater(name)
        found = []
        for column in ("payoff", "fun"):
            predicted = pd.Series(rater.means(column))
            assert len(predicted) == 121
            found.append(means[column].corr(predicted) ** 2)
        assert found == pytest.approx(expected, abs=0.0005)
        assert f"| `{name}` | {found[0]:.3f} | {found[1]:.3f} |" in page("raters.md")


def test_a_clone_without_their_files_has_none(clone):
    (clone / FUN).unlink()
    assert read_raters(clone) == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:500], "cut off or damaged"),
        (lambda text: text.replace("[70,", "[71,", 1), "scores of gpt_cot are not the published"),
        (lambda text: text.replace("[70,", "[null,", 1), "has no list of numbers"),
        (lambda text: text.replace("3.0*3.0*3", "chess", 1), "is not in game_stimuli.json"),
        (lambda text: text.replace("gpt-o1", "gpt-o2"), "missing, 1 in all, such as gpt-o1"),
    ],
)
def test_damage_is_named(clone, damage, cause):
    (clone / FUN).write_text(damage((clone / FUN).read_text()))
    with pytest.raises(InputError, match=f"{FUN.name}.*{cause}"):
        read_raters(clone)
