"""The report's section on the fitted player."""

from analysis.report import figures
from analysis.report.section import Drawing, Section

SECTIONS = {
    "fitted": Section(
        "The fitted player on held-out games",
        "The games are dealt into five folds first. Each fold's moves are scored by features, "
        "weights and a lapse that were chosen on the other four, as the mean of ln p with no "
        "averaging over a. The Intuitive Gamer gets the a and the temperature that are best on the "
        "same four. Intervals resample games. In every other section, too, Fitted plays a game by "
        "weights that never saw it.",
        {"likelihoods": Drawing(figures.likelihoods, "The mean held-out score in each game.")},
        listed={
            "weights": "Its weights, fitted to all games, and their range over the five folds. "
            "Misère games have their own."
        },
    ),
}
