# Does the same person judge a game differently by thinking, by playing and by watching?
# Everybody meets the same games in all three blocks, in one of the six orders.
firstplay_design: 2
title: Three ways to meet a game
slug: think-play-watch
people: 36
reward: 6.00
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
