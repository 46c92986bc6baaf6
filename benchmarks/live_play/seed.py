"""Fill an empty Firstplay database with pairs who have just begun a match, and print them."""

import json
import os
import sys

import django

from benchmarks.live_play.clients import GAME


def main(count: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    django.setup()
    from django.db import transaction

    from experiments.design.presets import play_study
    from experiments.participation.entry import admit
    from experiments.tasks.play.following import catch_up
    from experiments.tasks.play.lobby import form_pair
    from experiments.tasks.play.pairs import get_ready
    from firstplay.database import prepare_database

    prepare_database()
    with transaction.atomic():
        patient = dict.fromkeys(("grace_seconds", "silence_seconds", "patience_seconds"), 3600)
        study = play_study("outcome", sets=[[GAME]], slug="load", title="Load", **patient)
        block = study.blocks.get(key="play")
        block.anchors.clear()
        for _ in range(count):
            players = [admit(study, kind="human").players.get() for _ in range(2)]
            match = form_pair(block, players).matches.get()
            for player in players:
                catch_up(player.pk)
                get_ready(player.pk, 1)
            players.sort(key=lambda player: match.seat_of(player.pk))
            print(json.dumps([match.pk, *(player.participant.token for player in players)]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
