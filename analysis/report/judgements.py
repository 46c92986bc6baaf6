"""The report's sections on judged payoffs and fun."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from analysis.report import figures
from analysis.report.figures import panels
from analysis.report.legend import PALETTE, Legend
from analysis.report.section import Drawing, Section
from games.drawing import GRID, INK


def sweep(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    groups = list(table.groupby("parameter", sort=False))
    axes = panels(figure, len(groups), 2.2, sharey=True)
    for axis, (parameter, fits) in zip(axes, groups, strict=True):
        axis.fill_between(
            fits.weight, fits.low, fits.high, color=PALETTE[0], alpha=0.2, linewidth=0
        )
        axis.plot(fits.weight, fits.value, "o-", color=PALETTE[0])
        axis.set(xlabel=f"Weight of {parameter.removeprefix('w_')}", ylim=(0, 1))
    axes[0].set_ylabel("R²")


def variance(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    columns = {"variance": "Mean variance", "rmse": "RMSE", "wasserstein": "Wasserstein distance"}
    axes = panels(figure, 3, 2.5)
    for axis, (column, label) in zip(axes, columns.items(), strict=True):
        for agent, curve in table.groupby("agent", sort=False):
            style = {"marker": legend.marker(agent), "color": legend.colour(agent)}
            axis.plot(curve.k, curve[column], label=legend.name(agent), **style)
        axis.set(xscale="log", xlabel="Games imagined, k", ylabel=label, ylim=(0, None))
        axis.set_xticks([1, 2, 4, 6, 10, 20, 50], ["1", "2", "4", "6", "10", "20", "50"])
        axis.minorticks_off()
    axes[0].axhline(
        table.human_variance.iloc[0], color=INK, linestyle="--", label=legend.name("people")
    )
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)


def features(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    columns = {
        "balance": "Balance",
        "reward_for_thinking": "Reward for thinking",
        "length": "Length, in pieces",
        "predicted": "Predicted fun",
    }
    axes = panels(figure, 4, 2, columns=4, sharey=True)
    for axis, (column, label) in zip(axes, columns.items(), strict=True):
        axis.scatter(table[column], table.people, s=10, alpha=0.55, color=PALETTE[0], linewidth=0)
        axis.set_xlabel(label)
    middle = table.people.mean()
    axes[-1].axline((middle, middle), slope=1, color=GRID, linewidth=0.6, zorder=0)
    axes[0].set_ylabel(f"Mean fun ({legend.name('people').lower()})")


_R2 = Drawing(
    partial(figures.bars, label="R²"), "R², with the split-half ceiling and its interval."
)

SECTIONS = {
    "payoff": Section(
        "Expected payoff",
        "A judgement's payoff is (1 - draw)(2 win - 1). Each replicate resamples every game's "
        "judgements, draws 120 outcomes from the agent's self-play, and takes R² of the two means "
        "across games; the ceiling is R² between random halves of the judgements, uncorrected.",
        {
            "games": Drawing(
                partial(
                    figures.scatter,
                    x="model",
                    y="people",
                    labels=("Payoff in self-play", "Judged payoff ({people})"),
                ),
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
        {"sweep": Drawing(sweep, "The fit to judged payoffs, with its interval.")},
    ),
    "simulations": Section(
        "How many games are imagined",
        "For each game, the variance of judged payoffs is set against that of 20 simulated "
        "participants who each average k outcomes. The distances are the RMSE across games and "
        "the Wasserstein distance between the two sets of variances, in the authors' ten bins or "
        "unbinned.",
        {
            "variance": Drawing(
                variance,
                "The variance of payoffs, and its distance from the judged.",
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
            "features": Drawing(features, "The Intuitive Gamer's features, a dot a game."),
            "r2": _R2,
        },
    ),
}
