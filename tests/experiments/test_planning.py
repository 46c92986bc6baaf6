"""Writing an analysis plan, in a design file and on its page."""

import re

import pytest
import yaml

from analysis.models import StoredRater
from experiments.design.contrasts import contrasts_of
from experiments.design.files import write_design
from experiments.design.lifecycle import clone_study, open_study
from experiments.design.plans import set_plan
from experiments.models import Study
from experiments.researchers.history import history_of
from groundwork.errors import InputError, Refused
from modeling.agents.fitted import LAPSE, Weights
from modeling.fits import store_fit
from modeling.models import Fit
from modeling.statistics.plan import Plan
from tests.support.blocks import study_from
from tests.support.designs import rating
from tests.support.docs import blocks
from tests.support.forms import form_in
from tests.support.people import Person

DESIGN = blocks("plan.md", "yaml")[0]
UNPLANNED = DESIGN.partition("plan:")[0]
URL = "/admin/studies/haste/plan/"
DISTANCE = "distance: time fast vs slow in rating"
PAYOFF = "payoff: time fast vs slow in rating"


@pytest.fixture
def study(client, researcher):
    client.force_login(researcher)
    return study_from(DESIGN, researcher)


def stored():
    return Study.objects.get(slug="haste").plan


def form_of(response):
    ticks = re.findall(r'name="(exclude|contrasts)" value="([^"]*)"[^>]* checked', response.text)
    lists = {name: [value for own, value in ticks if own == name] for name, _ in ticks}
    return form_in(response) | lists


def test_a_plan_is_spelled_out_in_its_file_and_survives_a_clone(study):
    expected = Plan(("incomplete", "outlier"), contrasts=(DISTANCE,), agents=("depth3",), seed=7)
    assert study.plan == expected.as_json()
    assert yaml.safe_load(write_design(study))["plan"] == study.plan
    assert study_from(write_design(study)).plan == study.plan
    assert clone_study(study, owner=study.owner).plan == study.plan


@pytest.mark.parametrize(
    ("written", "plan"),
    [
        ("", {}),
        ("plan: null", {}),
        ("plan: {}", Plan().as_json()),
        ("plan: {exclude: []}", Plan(exclude=()).as_json()),
        (f"plan:\n  contrasts:\n    - {PAYOFF}", Plan(contrasts=(PAYOFF,)).as_json()),
        ("plan: {agents: [Fitted, fitted]}", Plan(agents=("fitted",)).as_json()),
    ],
)
def test_a_file_may_have_any_part_of_a_plan(prepared, written, plan):
    study = study_from(UNPLANNED + written)
    assert study.plan == plan
    assert clone_study(study, owner=None).plan == plan


@pytest.mark.parametrize(
    ("written", "error"),
    [
        ("later", "plan: This must be names with values"),
        ("{exclusions: []}", "Did you mean .exclude"),
        ("{exclude: [dropouts]}", "plan: exclude, item 1: .dropouts. is not one of: missed_checks"),
        ("{agents: [clever]}", "plan: agents: Bad agent"),
        ("{raters: [people]}", "plan: raters: A rater named"),
        ("{seed: -1}", "plan: seed: "),
        ("{outliers: far}", "plan: outliers: .far. is not one of: sliders, payoff"),
        (f"{{contrasts: {list(range(51))}}}", "plan: contrasts: Give at most 50"),
        ("{contrasts: [[a]]}", "plan: contrasts: This must be one value"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_place(prepared, written, error):
    with pytest.raises(InputError, match=error):
        study_from(f"{UNPLANNED}plan: {written}")
    assert not Study.objects.exists()


def test_a_file_carries_the_weights_of_a_planned_fit(study):
    policy = {LAPSE: 0.1}
    fit = store_fit(Weights.from_json({"usual": policy, "misere": policy}), as_newest=False)
    set_plan(study, Plan(agents=(f"fitted:fit={fit.key}",)))
    written = write_design(study)
    Fit.objects.all().delete()
    assert study_from(written).plan == study.plan


def test_a_contrast_that_the_design_has_lost_stops_the_opening(client, study):
    study.blocks.update(key="judge")
    problem = "does not allow. Did you mean “distance: time fast vs slow in judge”?"
    with pytest.raises(Refused, match=problem):
        open_study(study)
    for page in ("", "design/"):
        assert problem in client.get(study.get_absolute_url() + page).text
    form = form_of(client.get(URL))
    assert "Untick it" in client.post(URL, form).text
    client.post(URL, form | {"contrasts": ["distance: time fast vs slow in judge"]})
    open_study(study)
    assert study.status == "open"


def test_two_tabs_keep_each_others_changes_and_the_history_has_each_version(client, study):
    form = form_of(client.get(URL))
    client.post(URL, form | {"contrasts": [DISTANCE, PAYOFF], "seed": 8})
    client.post(URL, form | {"exclude": ["outlier", "missed_checks"], "agents": "no-block"})
    expected = Plan(("missed_checks", "outlier"), contrasts=(PAYOFF, DISTANCE), seed=8)
    assert stored() == expected.as_json() | {"agents": ["intuitive:w_block=0"]}
    first, second = history_of(study).values_list("change_message", flat=True)
    assert "Agents: depth3. Seed: 8." in first
    assert "people who miss 1 or more attention checks" in second

    assert "Somebody changed this to “8”" in client.post(URL, form | {"seed": 9}).text
    assert "Nothing was removed" in client.post(URL, form | {"remove": ""}, follow=True).text
    assert stored()["seed"] == 8
    current = form_of(client.get(URL))
    for _ in range(2):
        assert (
            "no analysis plan yet" in client.post(URL, current | {"remove": ""}, follow=True).text
        )
    assert stored() == {}
    assert history_of(study).count() == 3


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("agents", "clever", "Bad agent"),
        ("seed", "", "required"),
        ("contrasts", "fun: time fast vs slow in rating", "does not allow"),
        ("together_with", "\n".join("abcdefghijk"), "at most 10"),
    ],
)
def test_a_wrong_value_saves_nothing(client, study, field, value, error):
    page = client.post(URL, form_of(client.get(URL)) | {field: value})
    assert error in page.context["form"].errors[field][0]
    assert stored() == study.plan


def test_the_first_participant_freezes_the_plan(client, study):
    open_study(study)
    form = form_of(client.get(URL))
    Person(study).join()
    for change in ({"seed": 8}, {"remove": ""}):
        assert "the design is frozen" in client.post(URL, form | change, follow=True).text
    page = client.get(URL).text
    assert DISTANCE in page
    assert "Save the plan" not in page
    study.refresh_from_db()
    study.plan = {}
    with pytest.raises(Refused):
        study.save()
    assert stored()["seed"] == 7


def test_a_large_design_lists_its_first_contrasts_and_keeps_a_later_one(client, researcher):
    design = yaml.safe_load(UNPLANNED)
    design["factors"] = {"time": {f"level{number}": {} for number in range(12)}}
    design["blocks"] = [rating(key) for key in "abc"]
    study = study_from(yaml.safe_dump(design), researcher)
    *_, last = contrasts_of(study)
    set_plan(study, Plan(contrasts=(last.key,)))
    client.force_login(researcher)
    page = client.get(URL)
    assert "Only the first 1000 are listed" in page.text
    client.post(URL, form_of(page) | {"seed": 1})
    assert stored() == Plan(contrasts=(last.key,), seed=1).as_json()


def test_names_that_do_not_exist_are_warned_of_before_they_freeze(study, client):
    StoredRater.objects.create(name="gpt-o1", source="imported")
    other = clone_study(study, owner=study.owner)
    set_plan(study, Plan(raters=("GPT-o1", "gpt-01"), together_with=(other.slug, "haste")))
    for url in (URL, study.get_absolute_url()):
        assert re.findall("The plan names [^“]*“(.*?)”", client.get(url).text) == [
            "gpt-01",
            "haste",
        ]
