"""Reaching into a study's blocks, and making a study from a design as a person would write it."""

import io

from experiments.blocks.registry import task_of
from experiments.design.files import import_design


def main_block(study):
    """The rating, play or watch block of a preset."""
    return study.blocks.get(key=study.kind)


def change_settings(block, **changes):
    """Even in a frozen study."""
    type(block).objects.filter(pk=block.pk).update(settings=block.settings | changes)
    block.refresh_from_db()


def settings_of(block):
    return task_of(block).settings


def study_from(text, owner=None):
    return import_design(io.BytesIO(text.encode()), "design.yaml", owner=owner)


# Rate, play, watch and rate again, with no waits. Its self-play needs a worker.
FOUR_BLOCKS = """
firstplay_design: 2
title: Does playing change judgements?
slug: learning
seed: 1
pool_size: 10
reward: 4
blocks:
  - {key: before, task: rating, games: ["3x3, 3", "3x4, 3"], think_seconds: 0}
  - key: matches
    task: play
    games_from: before
    read_seconds: 0
    review_seconds: 0
    offer_cooldown_seconds: 0
  - key: watching
    task: watch
    games_from: before
    matches_per_game: 1
    read_seconds: 0
    move_seconds: 0
    suggest_seconds: 0
  - {key: after, task: rating, games_from: before, think_seconds: 0, instructions: false}
"""
