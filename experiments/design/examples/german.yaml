# The rating study of Collins et al. (2026) in German, for SONA, with a questionnaire first.
# The German is model-translated. Have a speaker check it before you run the study.
firstplay_design: 2
title: Neue Brettspiele beurteilen
slug: german
language: de
recruiter: sona
currency: EUR
link_params: [course]
blocks:
  - key: about
    task: questionnaire
    items:
      - {key: age, kind: number, prompt: Wie alt sind Sie?, least: 18, most: 120}
      - key: gender
        kind: choice
        prompt: Welches Geschlecht haben Sie?
        options: {female: weiblich, male: männlich, diverse: divers}
        required: true
        prefer_not_to_say: true
      - key: experience
        kind: likert
        prompt: Wie oft haben Sie diese Spiele schon gespielt?
        statements:
          tic_tac_toe: Tic-Tac-Toe
          connect_four: Vier gewinnt
          gomoku: Gomoku (Fünf in einer Reihe)
        options: {never: nie, rarely: selten, sometimes: manchmal, often: oft}
        required: true
      - key: devices
        kind: choices
        prompt: Wo spielen Sie Brettspiele?
        options: {table: am Tisch, phone: auf dem Handy, computer: am Computer}
        shuffle: true

  - key: quiz
    task: quiz
    items:
      - prompt: Sind die Regeln in jedem Spiel gleich?
        options:
          - Ja, nur das Brett ändert sich
          - Nein, sowohl das Brett als auch die Regeln können sich ändern
        answer: 2
        explanation: Jedes Spiel hat sein eigenes Brett und eigene Regeln. Lesen Sie sie jedes Mal.
      - prompt: Was beurteilen Sie bei jedem Spiel?
        options:
          - Wie lange es dauert, es zu lernen
          - Wie viel Spaß es macht
          - Wie wahrscheinlich der erste Spieler gewinnt und wie wahrscheinlich ein Unentschieden ist
        answer: 3
        explanation: Wir fragen, wie das Spiel wohl ausgeht, wenn beide Spieler vernünftig spielen.
      - prompt: Wozu dient das Probebrett?
        options:
          - Um Züge auszuprobieren, wenn ich möchte
          - Um gegen den Computer zu spielen
          - Um vom Computer zu erfahren, wer gewonnen hat
        answer: 1
        explanation: Auf dem Probebrett können Sie Züge ausprobieren. Es kennt keine Regeln.

  - key: rating
    task: rating
    ask: outcome
    think_seconds: 60
    games_per_person: 10
    target: 20
    anchors: ["3x3, 3"]
    games: [
      "4x4, 3", "5x5, 3", "6x6, 3", "7x7, 3", "8x8, 3", "9x9, 3", "10x10, 3", "10x10, 2",
      "10x10, 4", "10x10, 5", "10x10, 6", "10x10, 7", "10x10, 8", "10x10, 9", "10x10, 10", "5x5, 2",
      "5x5, 4", "5x5, 5", "3x3, 2", "7x7, 4", "1x5, 2", "1x5, 3", "1x10, 3", "2x5, 3", "2x10, 3",
      "3x5, 3", "3x10, 3", "4x6, 3", "4x6, 4", "4x9, 4", "4x12, 4", "4x6, 5", "4x9, 5", "4x12, 5",
      "5x10, 4", "5x10, 5", "5x10, 6", "infxinf, 3", "infxinf, 5", "infxinf, 10", "3x3, 3 L",
      "4x4, 3 L", "5x5, 3 L", "10x10, 3 L", "10x10, 4 L", "10x10, 5 L", "10x10, 10 L", "5x5, 4 L",
      "5x5, 5 L", "7x7, 4 L", "3x3, 3 HV", "4x4, 3 HV", "5x5, 3 HV", "10x10, 3 HV", "10x10, 4 HV",
      "10x10, 5 HV", "10x10, 10 HV", "5x5, 4 HV", "5x5, 5 HV", "7x7, 4 HV", "3x3, 3 D", "4x4, 3 D",
      "5x5, 3 D", "10x10, 3 D", "10x10, 4 D", "10x10, 5 D", "10x10, 10 D", "5x5, 4 D", "5x5, 5 D",
      "7x7, 4 D", "3x3, 3 (P2 K2)", "4x4, 3 (P2 K2)", "5x5, 3 (P2 K2)", "10x10, 3 (P2 K2)",
      "10x10, 4 (P2 K3)", "10x10, 5 (P2 K4)", "10x10, 10 (P2 K9)", "5x5, 4 (P2 K3)",
      "5x5, 5 (P2 K4)", "7x7, 4 (P2 K3)", "3x3, 3 (P2 2p)", "4x4, 3 (P2 2p)", "5x5, 3 (P2 2p)",
      "10x10, 3 (P2 2p)", "10x10, 4 (P2 2p)", "10x10, 5 (P2 2p)", "10x10, 10 (P2 2p)",
      "5x5, 4 (P2 2p)", "5x5, 5 (P2 2p)", "7x7, 4 (P2 2p)", "3x3, 3 (P1 2p)", "4x4, 3 (P1 2p)",
      "5x5, 3 (P1 2p)", "10x10, 3 (P1 2p)", "10x10, 4 (P1 2p)", "10x10, 5 (P1 2p)",
      "10x10, 10 (P1 2p)", "5x5, 4 (P1 2p)", "5x5, 5 (P1 2p)", "7x7, 4 (P1 2p)", "3x3, 3 (P1 HV)",
      "4x4, 3 (P1 HV)", "5x5, 3 (P1 HV)", "10x10, 3 (P1 HV)", "10x10, 4 (P1 HV)",
      "10x10, 5 (P1 HV)", "10x10, 10 (P1 HV)", "5x5, 4 (P1 HV)", "5x5, 5 (P1 HV)", "7x7, 4 (P1 HV)",
      "3x3, 3 (P1 D)", "4x4, 3 (P1 D)", "5x5, 3 (P1 D)", "10x10, 3 (P1 D)", "10x10, 4 (P1 D)",
      "10x10, 5 (P1 D)", "10x10, 10 (P1 D)", "5x5, 4 (P1 D)", "5x5, 5 (P1 D)", "7x7, 4 (P1 D)",
    ]

  - {key: invent, task: invent}

  - key: survey
    task: questionnaire
    texts:
      survey.title: Einige letzte Fragen
    items:
      - key: thinking_time
        prompt: Wie viel der Zeit für jedes Spiel haben Sie damit verbracht, darüber nachzudenken?
        low: Nichts davon
        middle: Etwa die Hälfte
        high: Die ganze Zeit
      - key: enjoyment
        prompt: Wie sehr hat Ihnen die Aufgabe gefallen?
        low: Gar nicht
        middle: Etwas
        high: Sehr
      - key: difficulty
        prompt: Wie schwer war die Aufgabe?
        low: Sehr leicht
        middle: Mittel
        high: Sehr schwer
      - {key: strategy, kind: text, prompt: Wie sind Sie zu Ihren Antworten gekommen?}
      - {key: scratchpad, kind: text, prompt: "Haben Sie das Probebrett benutzt? Wenn ja, wie?"}
