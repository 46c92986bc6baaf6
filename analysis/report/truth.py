"""The report's sections on perfect play and real matches."""

from functools import partial

from analysis.report import figures
from analysis.report.section import Drawing, Section

SECTIONS = {
    "optimal": Section(
        "Against perfect play",
        "The values are those that the solver has proved for finite games, and judgements are the "
        "zero-shot ones. For accuracy, a mean beyond ±0.5 predicts a win and any other a draw.",
        {
            "games": Drawing(
                partial(
                    figures.scatter,
                    x="truth",
                    y="predicted",
                    labels=("Proved value", "Mean payoff"),
                ),
                "A dot a game.",
            )
        },
    ),
    "real_play": Section(
        "Against real matches",
        "Each game's mean outcome in finished matches is compared with self-play and with "
        "zero-shot judgements. Abandoned matches, and those of an excluded player, are left out.",
        {
            "games": Drawing(
                partial(
                    figures.scatter,
                    x="predicted",
                    y="truth",
                    labels=("Predicted payoff", "Mean outcome ({people})"),
                ),
                "A dot a game.",
            )
        },
    ),
}
