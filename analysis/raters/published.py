"""Storing the paper's five language models."""

from collections import defaultdict

from analysis.models import StoredRater
from analysis.raters.stored import Sample, named, store_raters
from experiments.published.rater_files import Answers
from experiments.published.source import CITATION

_PUBLISHED = StoredRater.Source.PUBLISHED


def import_raters(answers: list[Answers]) -> dict[str, list[str]]:
    """Return their names, by what became of them."""
    samples: dict[str, list[Sample]] = defaultdict(list)
    for of_a_game in answers:
        for value in of_a_game.values:
            samples[of_a_game.rater].append(Sample(of_a_game.game, **{of_a_game.measure: value}))
    outcomes = defaultdict(list)
    new = {}
    for name in sorted(samples):
        stored = named(name)
        if not stored:
            new[name] = samples[name]
            outcomes["Imported as raters"].append(name)
        elif stored.source == _PUBLISHED:
            outcomes["Already imported as raters"].append(name)
        else:
            outcomes["Left out, as other raters have their names"].append(name)
    about = f"A language model, as it was asked by {CITATION}"
    store_raters(new, source=_PUBLISHED, about=about, is_shared=True)
    return outcomes
