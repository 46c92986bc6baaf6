# Do people get better at a new game, and does playing change what they think of it?
firstplay_design: 2
title: Learning a new game
slug: learning
people: 40
reward: 3.50
texts:
  debrief: |
    Thank you. This study asks
    how playing a new game changes how people play it and what they think of it.

    Press **Finish** to complete the study.
blocks:
  - key: before
    task: rating
    games: ["4x9, 4", "5x5, 4", "5x5, 4 HV", "4x6, 4", "5x5, 4 D"]
    games_per_person: 1

  - key: matches
    task: play
    games_from: before
    ask: nothing
    rounds: 5
    opponents: model
    opponent_agent: [random, "intuitive:temperature=4", intuitive, expert]
    win_bonus: 0.25

  - {key: after, task: rating, games_from: before, instructions: false}
