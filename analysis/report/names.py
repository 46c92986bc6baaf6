"""Words for measures and numbers."""

import re

# Substitutions that turn a measure into words, applied in this order.
_MEASURES = [
    (r"^r2$", "R²"),
    (r"^r2_plain$", "R² of plain means"),
    (r"^r2_held_out$", "R² on held-out games"),
    (r"^split_half_r2$", "Split-half R²"),
    (r"^b_(.*)", r"Coefficient: \1"),
    (r"^se_(.*)", r"Standard error: \1"),
    (r"^top(\d)", r"Top-\1 accuracy"),
    (r"^held_out_", "Held-out "),
    (r"^games_won", "Games where it scores higher"),
    (r"log_likelihood", "log-likelihood"),
    (r"_(early|middle|late|usual|misere|both_smoothed|unbinned)", r", \1"),
    (r"_at_k(\d+)", r" at k = \1"),
    (r"^([tp])_(?=tvd|jsd)", r"\1 for "),
    (r"^f_", "F "),
    (r"wasserstein", "Wasserstein"),
    (r"_", " "),
    (r"\b(aic|rmse|tvd|jsd)\b", lambda found: found[0].upper()),
    (r"^(?![tp] )[a-z]", lambda found: found[0].upper()),
]


def measure_name(measure: str) -> str:
    for pattern, words in _MEASURES:
        measure = re.sub(pattern, words, measure)  # type: ignore[call-overload]
    return measure


def number(value: float, measure: str = "") -> str:
    if measure.startswith("p_") and value < 0.001:
        return "< 0.001"
    if value == round(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    if abs(value) < 0.001:
        return f"{value:.1e}" if measure == "seconds" else f"{value:.4f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3f}"
