"""The report's sections on moves, watchers' clicks and draw offers."""

from analysis.report import admixture, moves, offers, watchers

SECTIONS = {
    **moves.SECTIONS,
    **admixture.SECTIONS,
    "watchers": watchers.SECTION,
    "draw_offers": offers.SECTION,
}
