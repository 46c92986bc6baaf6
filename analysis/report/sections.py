"""What the report says of each analysis, and which of its tables it draws."""

from collections.abc import Callable
from functools import partial

from analysis.report import contrasts, figures, learning, positions
from analysis.report.section import Drawing, Section


def _scatter(x: str, y: str, x_label: str, y_label: str) -> Callable[..., None]:
    return partial(figures.scatter, x=x, y=y, labels=(x_label, y_label))


_R2 = Drawing(
    partial(figures.bars, label="R²"), "R², with the split-half ceiling and its interval."
)
_BY_PERSON = Drawing(figures.weights, "Each participant's weights.")
_MOVES = {
    "likelihoods": Drawing(figures.likelihoods, "The mean score in each game."),
    "heat_maps": Drawing(figures.heat_maps, "First moves in percent, in the games played most."),
}

SECTIONS = {
    "contrasts": contrasts.SECTION,
    **learning.SECTIONS,
    "positions": positions.SECTION,
    "payoff": Section(
        "Expected payoff",
        "A judgement's payoff is (1 - draw)(2 win - 1). Each replicate resamples every game's "
        "judgements, draws 120 outcomes from the agent's self-play, and takes R² of the two means "
        "across games; the ceiling is R² between random halves of the judgements, uncorrected.",
        {
            "games": Drawing(
                _scatter("model", "people", "Payoff in self-play", "Judged payoff ({people})"),
                "Player 1's mean payoff, a dot a game.",
            ),
            "r2": _R2,
        },
    ),
    "lesions": Section(
        "Lesions and weights",
        "Each of the Intuitive Gamer's three weights goes from 0 to 2 while the others stay at 1. "
        "Each replicate draws 120 outcomes from a pool of 50 games, and holds the judged means "
        "fixed.",
        {"sweep": Drawing(figures.sweep, "The fit to judged payoffs, with its interval.")},
    ),
    "simulations": Section(
        "How many games are imagined",
        "For each game, the variance of judged payoffs is set against that of 20 simulated "
        "participants who each average k outcomes. The distances are the RMSE across games and "
        "the Wasserstein distance between the two sets of variances, in the authors' ten bins or "
        "unbinned.",
        {
            "variance": Drawing(
                figures.variance,
                "The variance of payoffs, and its distance from the judged.",
            )
        },
    ),
    "optimal": Section(
        "Against perfect play",
        "The values are those that the solver has proved for finite games, and judgements are the "
        "zero-shot ones. For accuracy, a mean beyond ±0.5 predicts a win and any other a draw.",
        {
            "games": Drawing(
                _scatter("truth", "predicted", "Proved value", "Mean payoff"), "A dot a game."
            )
        },
    ),
    "real_play": Section(
        "Against real matches",
        "Each game's mean outcome in finished matches is compared with self-play and with "
        "zero-shot judgements. Abandoned matches, and those of an excluded player, are left out.",
        {
            "games": Drawing(
                _scatter("predicted", "truth", "Predicted payoff", "Mean outcome ({people})"),
                "A dot a game.",
            )
        },
    ),
    "funness": Section(
        "Funness",
        "Each finite game's mean rating is regressed on z-scored balance, reward for thinking, "
        "length and length squared, or on traits of the rules. R² holds that fit fixed and "
        "resamples the ratings, held-out R² fits on a random half of the games 500 times, and F, "
        "p and AIC compare with the model that lacks a term.",
        {
            "features": Drawing(figures.features, "The Intuitive Gamer's features, a dot a game."),
            "r2": _R2,
        },
    ),
    "moves": Section(
        "Moves",
        "A move scores ln(a p + (1 - a) / L) for L empty cells, averaged over a from 0.5 to 0.95, "
        "and stages are thirds of a match. The one-sided paired t-tests ask whether the Intuitive "
        "Gamer scores higher, and the tuned figures are the best of a grid on these same moves.",
        _MOVES,
    ),
    "moves_against_model": Section(
        "Moves against a model",
        "These are participants' own moves in matches against a model. A move scores "
        "ln(a p + (1 - a) / L) for L empty cells, averaged over a from 0.5 to 0.95, and chance is "
        "ln(1 / L). The interval of the score over chance allows for people, and for games if "
        "there are five. The t-tests ask whether the Intuitive Gamer scores higher.",
        _MOVES,
    ),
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
    "admixture": Section(
        "Admixture of moves",
        "Weights on the agents are fitted by maximum likelihood at six temperatures from 0.5 to "
        "3, and averaged. They are fitted for each game and for each player's own moves, and the "
        "table's intervals resample games or players.",
        {
            "games": Drawing(
                figures.weights,
                "By game. A line spans 95% of the first weight's 40 refits.",
            ),
            "people": _BY_PERSON,
        },
    ),
    "watchers": Section(
        "Watchers",
        "A board's mean clicks are compared with a p + (1 - a) / L, for a from 0.5 to 0.95, by "
        "total variation distance (TVD) and Jensen-Shannon divergence (JSD), with one-sided "
        "paired t-tests against the Intuitive Gamer. The watchers' own TVD is between random "
        "halves of them, and the move really played is scored as moves are.",
        {
            "distances": Drawing(
                partial(figures.bars, label="Total variation distance"),
                "Lower is closer.",
            ),
            "heat_maps": Drawing(
                figures.heat_maps, "Shares in percent, on the boards watched most."
            ),
        },
    ),
    "watcher_admixture": Section(
        "Admixture of clicks",
        "Weights on the agents minimise the Jensen-Shannon divergence, for each game and each "
        "watcher. With few clicks that favours agents with peaked distributions, so the weights "
        "with the highest likelihood stand beside them.",
        {
            "games": Drawing(figures.weights, "By game, for the least divergence."),
            "people": _BY_PERSON,
        },
    ),
    "draw_offers": Section(
        "Draw offers",
        "Acceptance is regressed logistically on the receiver's expected payoff at a bonus of 0.5 "
        "and the moves left, both from 6 of 40 simulated games, and on the game's zero-shot fun. "
        "The intervals span 300 such draws and so cover simulation noise alone: judge "
        "significance by the standard errors.",
        {
            "boundary": Drawing(
                figures.boundary, "Each offer, with the Intuitive Gamer as the simulator."
            )
        },
    ),
    "cost": Section(
        "The cost of thinking",
        "These are the positions evaluated and the CPU time in one game of self-play, by both "
        "players. They are means over the games that were played, or else over all games.",
        {"agents": Drawing(figures.costs, "Random evaluates no position.")},
    ),
}
