"""The sentences and tables of judged payoffs and fun. They claim only what the intervals allow."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from analysis.report.estimates import PLAIN, SIGNED, Unit, by_sign, cell, grid, in_words, listed
from analysis.report.legend import Legend
from analysis.report.standings import rows_of
from modeling.statistics.clustered import FEWEST_ITEMS, UNKNOWN, Estimate
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.funness import BASELINES
from modeling.statistics.matched_k import KS

TENTHS: Unit = ("{:z.1f}", 1)
_COUNT: Unit = ("{:,.0f}", 1)
FIT_MEASURES = {
    "r2_over_games": "R²",
    "r2_leave_one_out": "Held-out R²",
    "r": "r",
    "slope": "Slope",
    "rmse": "RMSE",
    "games": "Games",
    "samples": "Samples",
}
TERMS = {
    "b_intercept_over_games": "Intercept",
    "b_balance_over_games": "Balance",
    "b_reward_for_thinking_over_games": "Reward for thinking",
    "b_length_over_games": "Length",
    "b_length_squared_over_games": "Length squared",
}
WEIGHTS = {"w_centre": "the centre", "w_connect": "connecting", "w_block": "blocking"}
_VERDICTS = ("fits better than", "fits worse than", "cannot be told apart from")
_LEADS = "In a lead, an R² counts as negative where r is."
_NO_INTERVAL = (
    f"An interval needs {FEWEST_ITEMS} games, and an estimate that can still be made when any "
    "one of them is left out."
)


def _name(agent: str, legend: Legend) -> str:
    """As it stands within a sentence."""
    return f"the {legend.name(agent)}" if agent == "intuitive" else legend.name(agent)


def _differences(found: Findings) -> dict[str, Any]:
    """By the model that the first is compared with."""
    differences = rows_of(found, "r2_difference")
    return {name.split(" - ", 1)[1]: estimate for name, estimate in differences.items()}


def _fit_sentence(found: Findings, legend: Legend, source: str, judged: str) -> str:
    fits = rows_of(found, "r2_over_games")
    if not fits:
        return ""
    agent, fit = next(iter(fits.items()))
    r = rows_of(found, "r").get(agent)
    subject = _name(agent, legend)
    if agent not in (*legend.raters, *BASELINES):
        subject += f"'s {source}"
    games = rows_of(found, "games")
    count = games.get(agent, games[ALL]).value
    sentence = (
        f"Across {count:.0f} games, R² between {subject} and {judged} is {in_words(fit, PLAIN)}"
    )
    if math.isnan(fit.low):
        sentence += ", with no interval"
    elif fit.low == 0:
        sentence += ", which does not establish a relation"
    if r and r.value < 0:
        return f"{sentence}. Here the correlation is negative: r = {in_words(r, PLAIN)}."
    return f"{sentence}."


def payoff_headline(found: Findings, legend: Legend) -> str:
    return _fit_sentence(found, legend, "self-play", "the mean judged payoff")


def fun_headline(found: Findings, legend: Legend) -> str:
    return _fit_sentence(found, legend, "features", "the mean rating of fun")


def payoff_summary(found: Findings, legend: Legend) -> Iterator[str]:
    yield _opening(found, payoff_headline(found, legend))
    yield from _comparisons(found, legend)
    for agent, slope in list(rows_of(found, "slope").items())[:1]:
        if slope.low > 0 and not slope.low <= 1 <= slope.high:
            yield (
                f"The judgements are {'less' if slope.value < 1 else 'more'} extreme than "
                f"{_name(agent, legend)}'s predictions: their slope on them is "
                f"{in_words(slope, PLAIN)}."
            )


def fun_summary(found: Findings, legend: Legend) -> Iterator[str]:
    yield _opening(found, fun_headline(found, legend))
    for agent, r2 in list(rows_of(found, "r2_leave_one_out").items())[:1]:
        worse = ", which is worse than guessing the overall mean" if r2.value < 0 else ""
        yield f"On games that are left out of that fit, R² is {r2.value:z.2f}{worse}."
        yield from _terms(found, agent)
    yield from _comparisons(found, legend)


def _opening(found: Findings, headline: str) -> str:
    sentences = [headline or "No model's predictions vary between these games, so none has a fit."]
    ceiling = rows_of(found, "noise_ceiling").get(PEOPLE)
    if ceiling:
        sentences.append(
            f"Against such noisy means, a perfect model scores {in_words(ceiling, PLAIN)}."
        )
    if "with no interval" in headline:
        sentences.append(_NO_INTERVAL)
    return " ".join(sentences)


def _terms(found: Findings, agent: str) -> Iterator[str]:
    clear = []
    unclear = []
    for measure, words in list(TERMS.items())[1:]:
        b = rows_of(found, measure).get(agent)
        if b and (b.low > 0 or b.high < 0):
            clear.append(f"{words.lower()}, {in_words(b, TENTHS)}")
        elif b and not math.isnan(b.low):
            unclear.append(words.lower())
    sentences = []
    if clear:
        sentences.append(
            "Each taken alone, these coefficients differ from zero, in points of fun: "
            f"{'; '.join(clear)}."
        )
    if unclear:
        sentences.append(f"The interval includes zero for {listed(unclear)}.")
    if sentences:
        yield " ".join(sentences)


def _comparisons(found: Findings, legend: Legend) -> Iterator[str]:
    verdicts: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS}
    for rival, difference in _differences(found).items():
        if not math.isnan(difference.low):
            verdicts[by_sign(difference, *_VERDICTS)].append(legend.name(rival))
    # Names such as "Depth 3, partial" have commas of their own.
    sentences = [f"{verdict}: {'; '.join(names)}." for verdict, names in verdicts.items() if names]
    if sentences:
        first = next(iter(rows_of(found, "r2_difference"))).split(" - ")[0]
        yield f"In paired comparisons, {_name(first, legend)} {' It '.join(sentences)}"


def fit_tables(found: Findings, legend: Legend, *, unit: Unit) -> Iterator[dict[str, Any]]:
    """`unit` is that of a judgement."""
    units = {"rmse": unit, "games": _COUNT, "samples": _COUNT}
    fits = list(_cells(found, legend, FIT_MEASURES, units, PLAIN))
    if fits:
        yield grid(f"Each model's fit. {_LEADS}", fits + _difference_cells(found, legend))
    coefficients = list(_cells(found, legend, TERMS, {}, TENTHS))
    if coefficients:
        caption = "Coefficients, in points of fun for one standard deviation of these games."
        yield grid(caption, coefficients)
    yield _table_of_games(found, legend, unit)


def _cells(
    found: Findings,
    legend: Legend,
    measures: Mapping[str, str],
    units: Mapping[str, Unit],
    usual: Unit,
) -> Iterator[tuple[str, str, tuple[str, str]]]:
    for measure, words in measures.items():
        for agent, estimate in rows_of(found, measure).items():
            if agent != ALL:
                yield legend.name(agent), words, cell(estimate, units.get(measure, usual))


def _difference_cells(found: Findings, legend: Legend) -> list[tuple[str, str, tuple[str, str]]]:
    cells = []
    for names, difference in rows_of(found, "r2_difference").items():
        first, rival = map(legend.name, names.split(" - ", 1))
        cells.append((rival, f"{first}'s lead in R²", cell(difference, SIGNED)))
    return cells


def _table_of_games(found: Findings, legend: Legend, unit: Unit) -> dict[str, Any]:
    table = found.tables["by_game"].sort_values(PEOPLE, ascending=False)
    cells = []
    for game, mean, low, high, count, *predicted in table.itertuples(index=False):
        cells.append((game, legend.people, cell(Estimate(mean, low, high), unit)))
        cells.append((game, "n", (str(count), "")))
        for agent, value in zip(table.columns[5:], predicted, strict=True):
            cells.append((game, legend.name(agent), cell(Estimate(value), unit)))
    caption = "Each game's mean, with its interval over participants, and each model's prediction."
    return grid(caption, cells)


def lesions_headline(found: Findings, legend: Legend) -> str:
    if rows_of(found, "r").get("intuitive", UNKNOWN).value < 0:
        return "The intact Intuitive Gamer correlates negatively with these judgements."
    lower = []
    higher = []
    unclear = []
    differences = _differences(found)
    for weight, words in WEIGHTS.items():
        loss = differences.get(f"intuitive:{weight}=0")
        if loss is None or math.isnan(loss.low):
            continue
        if loss.low > 0:
            lower.append(f"by {in_words(loss, PLAIN)} without {words}")
        elif loss.high < 0:
            gain = Estimate(-loss.value, -loss.high, -loss.low)
            higher.append(f"by {in_words(gain, PLAIN)} without {words}")
        else:
            unclear.append(words)
    clauses = [
        f"{verb} {listed(parts)}" for verb, parts in (("falls", lower), ("rises", higher)) if parts
    ]
    if unclear:
        clauses.append(f"shows no clear change without {' or '.join(unclear)}")
    return f"The Intuitive Gamer's R² {', and '.join(clauses)}." if clauses else ""


def lesions_summary(found: Findings, legend: Legend) -> Iterator[str]:
    yield lesions_headline(found, legend) or f"The lesions cannot be compared. {_NO_INTERVAL}"


def lesion_tables(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    fits = list(_cells(found, legend, FIT_MEASURES, {}, PLAIN))
    if fits:
        yield grid(f"With one weight at 0. {_LEADS}", fits + _difference_cells(found, legend))


def k_headline(found: Findings, legend: Legend) -> str:
    """There is none unless the model is shown to predict the judgements at all."""
    if not _predicts_the_means(found):
        return ""
    return " ".join(_about_k(found))


def _predicts_the_means(found: Findings) -> bool:
    return bool(rows_of(found, "r_of_means").get("intuitive", UNKNOWN).low > 0)


def _about_k(found: Findings) -> Iterator[str]:
    k = rows_of(found, "best_k_matched").get("intuitive")
    if k is None:
        return
    at_the_ends = {KS[0]: "at least as much as", KS[-1]: "no more than"}
    how = at_the_ends.get(k.value, "as much as")
    yield f"Judgements vary {how} if each rested on {in_words(k, TENTHS)} imagined games."
    with_floor = rows_of(found, "best_k_with_floor").get("intuitive")
    if with_floor:
        yield (
            "That assumes that people disagree only because they imagine different games. If "
            "some disagreement has other causes, and is the same in every game, the number is "
            f"{in_words(with_floor, TENTHS)}."
        )


def k_summary(found: Findings, legend: Legend) -> Iterator[str]:
    yield " ".join(_about_k(found)) or "The model's games vary too little to match the judgements."
    if not _predicts_the_means(found):
        yield "Its self-play is not shown to predict the games' means, so k may mean nothing here."
    matches = rows_of(found, "best_k_matched")
    if "intuitive:partial=1" in matches:
        k = in_words(matches["intuitive:partial=1"], TENTHS)
        yield f"If imagined games may stop early, as partial simulations do, the first is {k}."
    if any(math.isnan(k.low) for k in matches.values()):
        yield _NO_INTERVAL
    estimates = [*matches.values(), *rows_of(found, "best_k_with_floor").values()]
    if any(k.high == KS[-1] for k in estimates):
        yield f"No k above {KS[-1]} was tried, so an interval that ends there has no upper limit."
