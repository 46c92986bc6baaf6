"""A study's data as tidy tables. Each declares its columns once, for the CSV and the codebook."""

from analysis.tables import money, people, play, ratings, watch
from analysis.tables.base import Table
from analysis.tables.exclusions import with_exclusions
from analysis.tables.study import HISTORY, PREDICTIONS
from experiments.models import Study

_COMMON = (
    PREDICTIONS,
    people.QUIZ_ANSWERS,
    people.STEPS,
    people.EVENTS,
    people.QUALITY_FLAGS,
    people.DEMOGRAPHICS,
    money.LEDGER,
    money.PAYMENTS,
    HISTORY,
)
# For each kind of study.
TABLES: dict[str, tuple[Table, ...]] = {
    "rating": (
        *with_exclusions(ratings.JUDGEMENTS),
        *(ratings.SCRATCHPAD_EVENTS, ratings.CREATED_GAMES),
        *(people.PARTICIPANTS, people.SURVEY_ANSWERS, *_COMMON),
    ),
    "play": (
        *with_exclusions(play.JUDGEMENTS),
        *(play.MATCHES, play.MOVES, play.DRAW_OFFERS),
        *(play.PARTICIPANTS, play.SURVEY_ANSWERS, *_COMMON),
    ),
    "watch": (
        *with_exclusions(watch.JUDGEMENTS),
        *(watch.STIMULI, watch.SUGGESTIONS, watch.CLICK_EVENTS),
        *(people.PARTICIPANTS, people.SURVEY_ANSWERS, *_COMMON),
    ),
}


def tables_of(study: Study) -> dict[str, Table]:
    """Read their rows within `one_snapshot`, since most take several queries."""
    return {table.name: table for table in TABLES[study.kind]}
