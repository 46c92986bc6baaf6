# Do people find the winning move where the model does?
# In each position exactly one move wins against perfect play, and none wins at once.
firstplay_design: 2
title: Find the winning move
slug: puzzles
people: 40
reward: 1.50
blocks:
  - key: puzzles
    task: positions
    response: move
    think_limit_seconds: 90
    scratchpad: true
    feedback: true
    bonus: 0.10
    positions:
      - {game: "3x3, 3", moves: 3 2 7 4}
      - {game: "4x4, 3 D", moves: 0 1 2 13}
      - {game: "3x4, 3", moves: 0 4 7 6}
      - {game: "4x4, 4", moves: 10 8 15 12 6 2 11 14}
      - {game: "3x5, 3", moves: 11 3 4 7 6 0 5}
      - {game: "3x3, 3 L", moves: 5 4 8 1}
      - {game: "4x4, 3 HV", moves: 14 7 8 10 9 13 6 5}
      - {game: "5x5, 4", moves: 17 1 20 7 22 16 6 23 2 18 5}
