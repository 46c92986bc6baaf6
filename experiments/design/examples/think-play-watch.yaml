# Does the same person judge a game differently by thinking, by playing and by watching?
# Everybody meets the same games in all three blocks, in one of the six orders.
firstplay_design: 2
title: Three ways to meet a game
slug: think-play-watch
people: 36
reward: 6.00
texts:
  debrief: |
    Thank you. This study asks
    whether people judge a new game differently by thinking, playing and watching.

    Press **Finish** to complete the study.
blocks:
  - key: think
    task: rating
    shuffle: ways
    games: ["4x9, 4", "5x5, 4", "5x5, 4 HV"]

  - key: play
    task: play
    shuffle: ways
    games: ["4x9, 4", "5x5, 4", "5x5, 4 HV"]
    opponents: fallback
    lobby_seconds: 120
    lobby_pay: 12

  - key: watch
    task: watch
    shuffle: ways
    games: ["4x9, 4", "5x5, 4", "5x5, 4 HV"]
