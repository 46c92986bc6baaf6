# Do people get better at a new game, and does playing change what they think of it?
firstplay_design: 2
title: Learning a new game
slug: learning
people: 40
reward: 3.50
texts:
  consent: >-
    We invite you to take part in a study of how people play new games. It takes about {minutes,
    plural, one {# minute} other {# minutes}}, without a break. You will play simple board games
    against an opponent, live, and answer questions about them.


    We record your moves and answers, their timing, when you leave or return to this tab, when
    you paste text, and whether your browser translates the pages. We do not store your IP
    address. Your data may be shared and published without anything that identifies you.


    Taking part is voluntary. You can stop at any time with the **Withdraw** button.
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
