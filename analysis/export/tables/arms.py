"""The columns of participants.csv that depend on a study's factors, shuffles and link."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from experiments.blocks.factors import arm_name, factors_of, levels_by_person
from experiments.blocks.shuffling import order_factor, shuffle_names
from experiments.blocks.tables import Column, Row, Table, free_text
from experiments.models import LinkValue, Study

_ARM = Column(
    "arm",
    "string",
    "Their level of each factor, joined by slashes. It is empty until all have been drawn, and "
    "in a study without factors.",
)


def with_arms(table: Table, study: Study) -> Table:
    factors = factors_of(study)
    drawn = {}  # by column, the factor that it shows
    for factor, levels in factors.items():
        about = f"Their level: {', '.join(levels)}. It is empty until a block has needed it."
        drawn[Column(f"factor_{factor}", "string", about)] = factor
    for name in shuffle_names(study):
        about = "The keys of these shuffled blocks in their own order, once they reached them."
        drawn[Column(f"order_{name}", "string", about)] = order_factor(name)
    from_the_link = {
        free_text(f"link_{name}", f"The parameter {name} of the link that they came by."): name
        for name in study.link_names
    }

    def rows(study: Study) -> Iterator[Row]:
        levels = _levels_by_pseudonym(study) if drawn else {}
        link_values = _link_values_by_pseudonym(study)
        for row in table.rows(study):
            own_levels = levels.get(row["participant"], {})
            own_values = link_values.get(row["participant"], {})
            row = row | {"arm": arm_name(factors, own_levels)}
            row |= {column.name: own_levels.get(factor) for column, factor in drawn.items()}
            row |= {column.name: own_values.get(name) for column, name in from_the_link.items()}
            yield row

    return replace(table, rows=rows, columns=(*table.columns, _ARM, *drawn, *from_the_link))


def _levels_by_pseudonym(study: Study) -> dict[str, dict[str, str]]:
    levels = levels_by_person(study, study.participants.all())
    return {name: levels[key] for key, name in study.participants.values_list("pk", "pseudonym")}


def _link_values_by_pseudonym(study: Study) -> dict[str, dict[str, str]]:
    values: dict[str, dict[str, str]] = defaultdict(dict)
    stored = LinkValue.objects.filter(participant__study=study)
    for pseudonym, name, value in stored.values_list("participant__pseudonym", "name", "value"):
        values[pseudonym][name] = value
    return values
