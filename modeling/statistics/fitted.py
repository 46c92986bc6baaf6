"""The fitted agent, scored only on games that were left out of its fit."""

from collections import defaultdict

import numpy as np
import pandas as pd

from games import parse_code
from modeling.agents.fitted import MEANINGS, HeldOutGamer
from modeling.fitting import Choices, fit_weights, read_choices
from modeling.statistics import moves as move_analysis
from modeling.statistics.data import Data
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.resampling import paired_test

FOLDS = 5
_REPLICATES = 1000


def choices_in(data: Data) -> dict[str, Choices]:
    matches = defaultdict(list)
    for boards in move_analysis.boards_before(data.moves, data.matches) if len(data.moves) else ():
        matches[boards.game].append((boards.cells, boards.pieces))
    return {game: read_choices(game, matches[game]) for game in sorted(matches)}


def cross_fit(data: Data, seed: int) -> HeldOutGamer:
    """The folds come first. Features, weights and lapse are all chosen without the fold."""
    choices = choices_in(data)
    if len(choices) < FOLDS:
        raise CannotEstimate(
            f"Scoring fitted on held-out games needs moves in {FOLDS} games, not {len(choices)}. "
            "To use a stored fit as it is, name it as in fitted:fit=HASH."
        )
    games = np.random.default_rng(seed).permutation(list(choices)).tolist()
    games.sort(key=lambda game: parse_code(game).misere)  # so that the few of them are spread
    folds = [frozenset(games[fold::FOLDS]) for fold in range(FOLDS)]
    fits = [fit_weights({g: own for g, own in choices.items() if g not in fold}) for fold in folds]
    return HeldOutGamer(fit_weights(choices), tuple(zip(folds, fits, strict=True)))


def held_out_fit(agent: HeldOutGamer, scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    """`scored` is from `score_moves`, for this agent and the Intuitive Gamer."""
    found, own = Findings(), scored[str(agent)]
    fold = own.game.map(
        {game: at for at, (games, _) in enumerate(agent.folds, 1) for game in games}
    )
    scores = pd.DataFrame(
        {
            "intuitive": _tuned_on_the_others(scored["intuitive"], fold.to_numpy()),
            str(agent): np.log(own.p_at_1),
            "random": -np.log(own.empty_cells),
        }
    )
    by_game, misere = scores.groupby(own.game), own.game.map(lambda game: parse_code(game).misere)
    totals, counts = by_game.sum(), by_game.size().to_numpy()
    drawn = np.random.default_rng(seed).integers(len(counts), size=(_REPLICATES, len(counts)))

    def pooled(total: pd.Series) -> tuple[float, np.ndarray]:
        return total.sum() / len(own), total.to_numpy()[drawn].sum(1) / counts[drawn].sum(1)

    for name in scores:
        found.add(name, "held_out_log_likelihood", *pooled(totals[name]))
        for kind, among in (("usual", ~misere), ("misere", misere)):
            if among.any():
                found.add(name, f"held_out_log_likelihood_{kind}", scores[name][among].mean())
    means = by_game.mean()
    found.add(agent, "gain_over_intuitive", *pooled(totals[str(agent)] - totals.intuitive))
    found.add(agent, "games_won", (means[str(agent)] > means.intuitive).sum())
    found.add(
        agent, "p_by_game", paired_test(means[str(agent)].to_numpy(), means.intuitive.to_numpy())[1]
    )
    for games, kind in (("usual", "that are not misère"), ("misere", "that are misère")):
        if any(not getattr(weights, games).weights for _, weights in agent.folds):
            found.notes.append(
                f"Without some fold there are too few moves in games {kind} for any feature. "
                "Fitted then plays such games at random, here and in the other sections."
            )
    found.add(ALL, "moves", len(own))
    found.add(ALL, "games", len(counts))
    found.tables["likelihoods"] = means.reset_index()
    found.tables["folds"] = fold.groupby(own.game).first().rename("fold").reset_index()
    found.tables["weights"] = _weights_of(agent)
    return found


def _tuned_on_the_others(own: pd.DataFrame, fold: np.ndarray) -> np.ndarray:
    """Each move's score, at the alpha and temperature that are best outside its fold."""
    tempered = (own[name] for name in move_analysis.TEMPERED)
    grid = np.concatenate([move_analysis.log_likelihoods(p, own.empty_cells) for p in tempered])
    best = {at: grid[:, fold != at].sum(1).argmax() for at in set(fold)}
    return np.asarray(grid[[best[at] for at in fold], np.arange(len(fold))])


def _weights_of(agent: HeldOutGamer) -> pd.DataFrame:
    """Of the fit to all games, with the range over the folds, where one that is left out is 0."""
    in_folds = [weights.as_json() for _, weights in agent.folds]
    rows = []
    for games, policy in agent.fit.as_json().items():
        for name, weight in policy.items() if len(policy) > 1 else ():
            spread = [own[games].get(name, 0) for own in in_folds if len(own[games]) > 1] or [
                weight
            ]
            rows.append((games, name, weight, min(spread), max(spread), MEANINGS[name]))
    return pd.DataFrame(
        rows, columns=["games", "feature", "weight", "lowest", "highest", "meaning"]
    )
