"""The report's sections on judged payoffs and fun."""

from functools import partial

from analysis.report import figures, judgement_figures, judgement_words
from analysis.report.estimates import PLAIN
from analysis.report.judgement_figures import MISSES, MOST_NUMBERED
from analysis.report.section import Drawing, Papers, Section

_OVER_GAMES = (
    "Intervals are for the population of games like these, each judged by as many participants as "
    "here. They come from leaving out one game at a time, and allow for one participant judging "
    "many games. The noise ceiling is the R² that each game's true mean would reach against these "
    "means, allowing for the outlier rule; a fit can pass it by chance. Differences are paired by "
    "game, count an R² as negative where r is, and are not corrected for their number."
)
_DOTS = (
    "A dot is a game, and its bar the 95% interval of the mean. Up to "
    f"{MOST_NUMBERED} games all have a number; of more, the {MISSES} that the model misses most."
)
_FITS = Drawing(
    judgement_figures.fits,
    "Each model's R², the noise ceiling and the paired differences, with 95% intervals over games "
    "and participants.",
)
_PAPERS_R2 = Drawing(
    partial(figures.bars, label="R² of resampled means"),
    "The paper's R², and the split-half R², with the middle 95% of their replicates.",
)
_SPLIT_HALF = (
    "The split-half R² is between random halves of the judgements. Both halves are noisy, so a "
    "good model can exceed it."
)
_MEASURES = {
    **judgement_words.FIT_MEASURES,
    **{name: f"Coefficient: {term.lower()}" for name, term in judgement_words.TERMS.items()},
    "r2": "R² of resampled means",
    "r2_difference": "Difference in R²",
    "noise_ceiling": "Noise ceiling",
    "noise_ceiling_resampled": "A perfect model's R² of resampled means",
}
_PAPERS_FITS = "r2|r2_plain|split_half_r2|noise_ceiling_resampled"

SECTIONS = {
    "payoff": Section(
        "Expected payoff",
        "A judgement's payoff is (1 - draw)(2 win - 1). Each game's mean is compared with an "
        "agent's mean payoff in self-play. R² is the square of their correlation r across games, "
        "the slope is of judgements on predictions, and RMSE is of the predictions as they stand. "
        + _OVER_GAMES,
        {
            "fits": _FITS,
            "games": Drawing(
                judgement_figures.payoffs, f"Player 1's payoff, from -1 to 1. {_DOTS}"
            ),
            "r2": _PAPERS_R2,
        },
        tabulated=False,
        summarise=judgement_words.payoff_summary,
        tabulate=partial(judgement_words.fit_tables, unit=PLAIN),
        headline=judgement_words.payoff_headline,
        measures=_MEASURES,
        papers=Papers(
            "Each replicate resamples every game's judgements, draws 120 outcomes from the "
            "agent's self-play, and takes R² of the two means. That adds noise, so it tends to "
            "be lower than the R² above. Its interval holds for these very games alone. "
            + _SPLIT_HALF,
            _PAPERS_FITS,
            ("r2",),
        ),
    ),
    "lesions": Section(
        "Lesions and weights",
        "Each of the Intuitive Gamer's three weights goes from 0 to 2 while the others stay at 1. "
        "Each such agent plays 400 games, and gets the R², the interval and the paired difference "
        "of the section on expected payoff.",
        {
            "sweep": Drawing(
                judgement_figures.sweep,
                "The fit to judged payoffs, and its paired difference from the intact agent's, "
                "with 95% intervals over games and participants.",
            )
        },
        tabulated=False,
        summarise=judgement_words.lesions_summary,
        tabulate=judgement_words.lesion_tables,
        headline=judgement_words.lesions_headline,
        measures=_MEASURES | {"r2": "R² from resampled pools of 50"},
        papers=Papers(
            "Each replicate draws 120 outcomes from a pool of only 50 games, and holds the judged "
            "means fixed. So these figures can be compared with each other, and with no other R² "
            "in this report. Their intervals cover those draws alone.",
            "r2",
        ),
    ),
    "simulations": Section(
        "How many games are imagined",
        "The fewer games that each participant imagines, the more their payoffs vary. For each "
        "game, simulated groups of the real size average k outcomes each, and lose as many "
        "outliers by the same rule. The estimate is the k at which their variances match the real "
        "ones, with games weighted by the variance of their outcomes. Its interval is over games "
        "and participants. All disagreement counts as sampling, so any other cause lowers k. "
        "The estimate with a floor instead matches how much the variance rises from game to game, "
        "by a regression with an intercept. If the two differ, sampling alone does not explain "
        "the variances.",
        {
            "matched": Drawing(
                judgement_figures.matched,
                "The estimate of k is where a curve crosses 1. Bands are 95% intervals.",
            ),
            "variance": Drawing(
                judgement_figures.variance,
                "The variance of untrimmed groups of 20, and its distance from the judged.",
            ),
        },
        summarise=judgement_words.k_summary,
        headline=judgement_words.k_headline,
        measures={
            "best_k_matched": "Best k, with matched groups",
            "best_k_with_floor": "The same, with a floor under the variance",
            "r_of_means": "Correlation of self-play with the games' means",
        },
        papers=Papers(
            "Simulated groups always have 20 participants and lose no outliers, which raises the "
            "best k. The distances are the RMSE across games and the Wasserstein distance between "
            "the two sets of variances, in the authors' ten bins or unbinned.",
            r"best_k_by_.*|.*_at_k\d+",
            ("variance",),
        ),
    ),
    "funness": Section(
        "Funness",
        "Each finite game's mean rating is regressed on z-scored balance, reward for thinking, "
        "length and length squared, or on traits of the rules. R² is adjusted for the number of "
        "predictors, so that it estimates what the best coefficients explain in the population. "
        "Held-out R² is 1 - SSE/SST, with each game predicted by a fit to the others. An outside "
        f"model's ratings are compared as they stand. {_OVER_GAMES}",
        {
            "fits": _FITS,
            "games": Drawing(
                judgement_figures.fun, f"An agent's predictions are fitted to these means. {_DOTS}"
            ),
            "features": Drawing(
                judgement_figures.features, f"The Intuitive Gamer's features. {_DOTS}"
            ),
            "r2": _PAPERS_R2,
        },
        tabulated=False,
        summarise=judgement_words.fun_summary,
        tabulate=partial(judgement_words.fit_tables, unit=judgement_words.TENTHS),
        headline=judgement_words.fun_headline,
        measures=_MEASURES | {"r2_held_out": "Squared correlation in held-out halves"},
        papers=Papers(
            "R² holds the fit to all games fixed and resamples the ratings, and the coefficients "
            "are refitted to each resample. So their intervals hold for these very games alone. "
            "The held-out figure fits a random half of the games 500 times. F, p and AIC compare "
            f"with the model that lacks a term. {_SPLIT_HALF}",
            f"{_PAPERS_FITS}|r2_held_out|aic.*|[fp]_without_.*|b_(?!.*_over_games).*",
            ("r2",),
        ),
    ),
}
