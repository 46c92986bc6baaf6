"""People in a study that has them rate, play, watch and rate again."""

from experiments.design.lifecycle import open_study
from experiments.participation.simulated import queue_participants
from tests.support.blocks import FOUR_BLOCKS, study_from
from tests.support.players import Rival, begin, tick

TABS = "/admin/studies/learning/"
GAMES = ("3x3, 3", "3x4, 3")
# To be added to FOUR_BLOCKS.
MORE_BLOCKS = """\
  - {key: again, task: play, ask: nothing, games: ["3x3, 3"], read_seconds: 0}
  - {key: rewatch, task: watch, games: ["4x4, 4"], matches_per_game: 1}
  - {key: idea, task: invent}
  - {key: about, task: questionnaire, items: [{key: note, kind: text, prompt: Anything else}]}
"""


def open_design(owner, run_jobs, design=FOUR_BLOCKS):
    study = study_from(design, owner)
    run_jobs()
    open_study(study)
    return study


def simulate(study, count, run_jobs):
    queue_participants(study, count)
    run_jobs()


def long_study_of(count, owner, run_jobs):
    study = open_design(owner, run_jobs, FOUR_BLOCKS + MORE_BLOCKS)
    simulate(study, count, run_jobs)
    return study


def rate(person, **sliders):
    """Give the same answer for each game of a block."""
    for _ in GAMES:
        assert person.go_to("rate").submit(**sliders).status_code == 200
    return person


def pair_after_rating(study, **sliders):
    people = [rate(Rival(study).join(), **sliders).go_to("lobby") for _ in range(2)]
    tick(*people)
    return people


def play_out(people, **sliders):
    """The first of them surrenders every match."""
    for _ in GAMES:
        match, *_ = begin(people)
        people[0].act("surrender", match=match.pk)
        for person in people:
            person.go_to("rate").submit(**sliders)
            person.submit()
    return people
