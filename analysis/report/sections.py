"""What the report says of each analysis, by its name."""

from analysis.report import contrasts, cost, fitted, judgements, learning, play, positions, truth

SECTIONS = {
    "contrasts": contrasts.SECTION,
    "positions": positions.SECTION,
    **learning.SECTIONS,
    **judgements.SECTIONS,
    **truth.SECTIONS,
    **play.SECTIONS,
    **fitted.SECTIONS,
    **cost.SECTIONS,
}
