"""Where a report differs from its studies' plans."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from modeling.statistics.data import Data, Source
from modeling.statistics.findings import Findings
from modeling.statistics.plan import Plan, agents_in_words, plan_in

_MOST_NAMED = 10  # people


@dataclass(frozen=True)
class Choices:
    """What a report was made with, besides its data."""

    seed: int
    agents: Sequence[str]
    raters: Sequence[str] = ()


@dataclass(frozen=True)
class Adherence:
    """How a report stands to the plan of one study."""

    study: str
    plan: Plan | None
    frozen_on: str  # the day on which the first person started; empty until then
    departures: list[str]

    @property
    def sentence(self) -> str:
        if not self.plan:
            return f"Nothing was planned for {self.study}, so every analysis of it is exploratory."
        state = f"was frozen on {self.frozen_on}" if self.frozen_on else "is not frozen yet"
        plan = f"the plan of {self.study}, which {state}"
        count = len(self.departures)
        if not count:
            return f"This report follows {plan}."
        return f"This report departs in {count} {'way' if count == 1 else 'ways'} from {plan}."


def adherence_of(data: Data, chosen: Choices, findings: Mapping[str, Findings]) -> list[Adherence]:
    """One for each study."""
    slugs = [source.settings["slug"] for source in data.sources]
    listed = []
    for slug, source in zip(slugs, data.sources, strict=True):
        if not source.settings.get("plan"):
            listed.append(Adherence(slug, None, "", []))
            continue
        plan = plan_in(source.settings["plan"])
        # A rater is found by its name in any letter case.
        spellings = {name.lower(): name for name in chosen.raters}
        planned_raters = [spellings.get(name.lower(), name) for name in plan.raters]
        departures = [
            *_in_settings(plan, chosen, source),
            *_in_company("rater", planned_raters, chosen.raters),
            *_in_company("study", [slug, *plan.together_with], slugs),
            *_by_decisions(source),
            *_in_contrasts(plan, slug, findings.get("contrasts")),
        ]
        frozen_on = (source.settings.get("frozen_at") or "").partition("T")[0]
        listed.append(Adherence(slug, plan, frozen_on, departures))
    return listed


def _in_settings(plan: Plan, chosen: Choices, source: Source) -> Iterator[str]:
    if chosen.seed != plan.seed:
        yield f"The seed is {chosen.seed}, and the plan has {plan.seed}."
    if set(chosen.agents) != set(plan.agents):
        yield (
            f"The agents to compare are {agents_in_words(chosen.agents)}. "
            f"The plan has {agents_in_words(plan.agents)}."
        )
    if "outlier" in plan.exclude and source.outliers != plan.outliers:
        yield (
            f"Outliers are by the distance in {source.outliers}, and the plan has {plan.outliers}."
        )


def _in_company(what: str, planned: Collection[str], present: Collection[str]) -> Iterator[str]:
    for name in present:
        if name not in planned:
            yield f"The {what} {name} is in the report, and not in the plan."
    for name in planned:
        if name not in present:
            yield f"The {what} {name} is in the plan, and not in the report."


def _by_decisions(source: Source) -> Iterator[str]:
    """A Keep that overrides no flag changes nothing. People with the same note share a line."""
    people: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for flag in source.flags:
        if flag.reason == "researcher":
            people["excluded {}", flag.note or ""][flag.participant] = None
        elif not flag.applied:
            people["kept {} against the plan's rules", flag.note or ""][flag.participant] = None
    for (action, note), names in people.items():
        yield f"A researcher {action.format(_named(list(names)))}, with the note “{note}”"


def _named(people: list[str]) -> str:
    more = len(people) - _MOST_NAMED
    return ", ".join(people[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _in_contrasts(plan: Plan, slug: str, contrasts: Findings | None) -> Iterator[str]:
    estimated = set()
    if contrasts:
        table = contrasts.tables["differences"]
        estimated = set(table.key[table.study.isin(["", slug])])
    for key in plan.contrasts:
        if key not in estimated:
            yield f"The planned contrast “{key}” could not be estimated."
