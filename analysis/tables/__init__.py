"""A study's data as tidy tables. Each declares its columns once, for the CSV and the codebook."""

from analysis.tables import people, ratings, study

TABLES = (
    people.PARTICIPANTS,
    ratings.JUDGEMENTS,
    study.PREDICTIONS,
    ratings.SCRATCHPAD_EVENTS,
    ratings.CREATED_GAMES,
    people.SURVEY_ANSWERS,
    people.QUIZ_ANSWERS,
    people.STEPS,
    people.EVENTS,
    people.LEDGER,
    study.HISTORY,
)
