"""A study's data as tidy tables. Each declares its columns once, for the CSV and the codebook."""

from analysis.export.tables import money, people
from analysis.export.tables.exclusions import with_excluded, with_exclusions
from analysis.export.tables.study import HISTORY, PREDICTIONS
from experiments.blocks.tables import Table
from experiments.models import Study
from experiments.tasks.play import tables as play
from experiments.tasks.rating import tables as ratings
from experiments.tasks.watch import tables as watch

_COMMON = (
    PREDICTIONS,
    with_excluded(people.QUIZ_ANSWERS),
    people.STEPS,
    people.EVENTS,
    people.QUALITY_FLAGS,
    with_excluded(people.DEMOGRAPHICS),
    money.LEDGER,
    money.PAYMENTS,
    HISTORY,
)
# For each kind of study.
TABLES: dict[str, tuple[Table, ...]] = {
    "rating": (
        *with_exclusions(ratings.JUDGEMENTS),
        with_excluded(ratings.SCRATCHPAD_EVENTS),
        with_excluded(ratings.CREATED_GAMES),
        with_excluded(people.PARTICIPANTS),
        with_excluded(people.SURVEY_ANSWERS),
        *_COMMON,
    ),
    "play": (
        *with_exclusions(play.JUDGEMENTS),
        with_excluded(play.MATCHES, ("player1", "player2")),
        with_excluded(play.MOVES),
        with_excluded(play.DRAW_OFFERS, ("receiver",)),
        with_excluded(play.PARTICIPANTS),
        with_excluded(play.SURVEY_ANSWERS),
        *_COMMON,
    ),
    "watch": (
        *with_exclusions(watch.JUDGEMENTS),
        watch.STIMULI,
        with_excluded(watch.SUGGESTIONS),
        with_excluded(watch.CLICK_EVENTS),
        with_excluded(people.PARTICIPANTS),
        with_excluded(people.SURVEY_ANSWERS),
        *_COMMON,
    ),
}


def tables_of(study: Study) -> dict[str, Table]:
    """Read their rows within `one_snapshot`, since most take several queries."""
    return {table.name: table for table in TABLES[study.kind]}
