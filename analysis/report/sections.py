"""What the report says of each analysis, by its name."""

from analysis.report import (
    contrasts,
    cost,
    fitted,
    individuals,
    judgements,
    learning,
    play,
    positions,
    sample,
    scratchpad,
    times,
    truth,
)

SECTIONS = {
    "sample": sample.SECTION,
    "contrasts": contrasts.SECTION,
    "positions": positions.SECTION,
    **learning.SECTIONS,
    **judgements.SECTIONS,
    **truth.SECTIONS,
    **play.SECTIONS,
    **fitted.SECTIONS,
    **individuals.SECTIONS,
    **times.SECTIONS,
    **scratchpad.SECTIONS,
    **cost.SECTIONS,
}
# Whose headlines open a report, by how likely they are to be what a study was run for.
LEADING = (
    *("contrasts", "learning", "learning_against_model", "positions"),
    *("payoff", "funness", "moves", "moves_against_model", "watchers", "flexible", "fitted"),
    *("simulations", "scratchpad", "real_play", "optimal", "individuals", "times"),
    *("admixture", "watcher_admixture", "draw_offers"),
)
