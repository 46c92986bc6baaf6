"""A study's data as tidy tables. Each declares its columns once, for the CSV and the codebook."""

from analysis.tables import people, play, ratings, study, watch
from analysis.tables.base import Table
from analysis.tables.exclusions import with_exclusions

_COMMON = (
    study.PREDICTIONS,
    people.QUIZ_ANSWERS,
    people.STEPS,
    people.EVENTS,
    people.LEDGER,
    study.HISTORY,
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
