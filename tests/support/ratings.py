from experiments.models import Judgement
from experiments.predictions.stored import stored_predictions
from tests.support.blocks import main_block
from tests.support.services import wait_until

RATED = [
    "3x3, 3",
    "3x3, 2",
    "4x4, 3",
    "4x4, 3 L",
    "4x4, 4",
    "5x5, 4",
    "4x9, 4",
    "6x6, 4 D",
    "7x7, 4",
]


def fun_of(features):
    return round(70 + 30 * features.balance + features.length / 2)


def rated_study(make_study, run_jobs, kind="human"):
    """Two people whose fun follows `fun_of`, and one who expects player 1 to win."""
    study = make_study("both", codes=RATED)
    run_jobs()
    wait_until(lambda: not study.jobs.exclude(status="done"))  # a server may hold the last chunk
    for number, condition in enumerate(("fun", "fun", "outcome")):
        person = study.participants.create(pseudonym=f"p-{number}", kind=kind, condition=condition)
        for game, predicted in stored_predictions(study).items():
            sliders = (
                {"fun": fun_of(predicted.features)}
                if condition == "fun"
                else {"win": 75, "draw": 20}
            )
            trial = person.trials.create(block=main_block(study), game=game, condition=condition)
            Judgement.objects.create(trial=trial, **sliders)
    return study
