# Do time and a board to think with change how people judge a new game?
firstplay_design: 2
title: Judging new games
slug: time-pressure
people: 20
reward: 3.00
factors:
  time:
    60s: {}
    10s:
      rating: {think_seconds: 10, think_limit_seconds: 10}
  board:
    scratchpad: {}
    none:
      rating: {scratchpad: false}
plan:
  exclude: [missed_checks, incomplete, outlier]
  contrasts:
    - "distance: time 10s vs 60s in rating"
    - "distance: board none vs scratchpad in rating"
blocks:
  - key: rating
    task: rating
    think_seconds: 60
    think_limit_seconds: 60
    games: ["3x3, 3", "4x4, 3", "5x5, 4", "4x9, 4", "5x5, 5", "4x4, 3 L", "5x5, 4 HV", "5x5, 3 D"]

  - key: check
    task: questionnaire
    items:
      - key: feeling
        kind: likert
        prompt: How far do you agree?
        statements:
          rushed: I felt rushed.
          attention: To show that you are reading, choose “Disagree” here.
          confident: I am confident in my judgements.
        options:
          strongly_disagree: Strongly disagree
          disagree: Disagree
          neutral: Neither
          agree: Agree
          strongly_agree: Strongly agree
        answer: {attention: disagree}
