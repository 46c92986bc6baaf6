kind: watch
title: Étude watch-open
slug: watch-open
contact: lab@example.org
condition: fun
target: 20
seed: 1
quiz_attempts: 3
idle_minutes: 30
person_param: ''
study_param: ''
submission_param: ''
currency: USD
reward: '0.00'
bonus_cap: '20.00'
expected_minutes: 25
agent: intuitive
pool_size: 20
model_seed: 0
read_seconds: 0
move_seconds: 0.0
clicks: 5
suggest_seconds: 0
people_only: true
self_play_agent: intuitive
matches_per_game: 1
fewest_moves: 8
sample_seed: 1
games: []
anchors:
- 3x3, 3
sets:
  Set 1:
  - 3x4, 3
texts:
  consent: |-
    We invite you to take part in a study of how people think about games. It takes about {minutes} minutes. You will watch matches of some simple board games, suggest moves, and answer questions.

    We record your clicks and answers, their timing, when you leave or return to this tab, and when you paste text. We do not store your IP address. Your data may be shared and published without anything that identifies you.

    Taking part is voluntary. You can stop at any time with the **Withdraw** button.
  quiz: Please answer these questions, so that we know the instructions were clear.
  survey: You are nearly done. These last questions are about you and how it went.
  debrief: |-
    Thank you. This study asks how people judge moves in a game that is new to them. We compare answers like yours with computer models that look only a little way ahead.

    Press **Finish** to complete the study.
  instructions.outcome: |-
    You will watch recorded matches of **{games} board games**. In each, two players take turns to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills up without such a line, the match is a **draw**. The board and the rules change from game to game, so please read them closely.

    Each match stops three times. Tell us where the player whose turn it is **should** move: where you think is best, which need not be where they will move.

    You answer with **{clicks} clicks**. If you are sure, put them all on one cell. If several cells seem good, spread them out, with more on the better ones.

    After each match you judge the skill of both players, and how the game is likely to end in general.
  instructions.fun: |-
    You will watch recorded matches of **{games} board games**. In each, two players take turns to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills up without such a line, the match is a **draw**. The board and the rules change from game to game, so please read them closely.

    Each match stops three times. Tell us where the player whose turn it is **should** move: where you think is best, which need not be where they will move.

    You answer with **{clicks} clicks**. If you are sure, put them all on one cell. If several cells seem good, spread them out, with more on the better ones.

    After each match you judge the skill of both players, and how fun the game is.
  rate: Now answer for this **game in general**, as played by two people who are new to it, and not for
    the match that you have just watched.
  consent.adult: I am 18 or older.
  consent.read: I have read and understood the information above.
  consent.agree: I agree to take part.
  consent.missing: Please tick all three boxes to take part.
  consent.accept: Take part
  consent.decline: I do not want to take part
  return.title: Welcome back
  return.text: You have already started. If you go on here, any older tab stops working.
  return.button: Continue where I left off
  instructions.title: Instructions
  quiz.title: A quick check
  quiz.instructions: Read the instructions again
  quiz.pledge: I will answer on my own, with no help from other people, websites or AI tools.
  quiz.attempt: Attempt {number} of {count}
  quiz.retry: Not all answers were right. Please read the notes and try again.
  quiz.wrong: Not quite.
  win.prompt: Suppose both players play reasonably, and the game does not end in a draw. How likely is
    the first player to win?
  win.low: First player is sure to lose
  win.middle: Even chances
  win.high: First player is sure to win
  draw.prompt: Suppose both players play reasonably. How likely is a draw?
  draw.low: A draw is impossible
  draw.middle: Even chances
  draw.high: A draw is certain
  fun.prompt: How fun is this game?
  fun.low: The least fun of grid games like this
  fun.middle: Neutral
  fun.high: The most fun of grid games like this
  slider.unset: Not answered yet
  survey.title: A few last questions
  survey.optional: (optional)
  debrief.title: About this study
  debrief.finish: Finish
  board.cell: 'Row {row}, column {column}: {piece}'
  board.empty: empty
  board.blue: blue circle
  board.red: red diamond
  exit.title: Thank you
  exit.code: Your code
  exit.return: Return to the site that sent you here
  withdraw.button: Withdraw
  withdraw.title: Withdraw from the study?
  withdraw.text: This ends the study for you, and you cannot come back to it.
  withdraw.confirm: Yes, withdraw
  withdraw.cancel: Stay in the study
  page.continue: Continue
  page.wait: You can continue in {seconds} s
  page.ready: You can continue now.
  page.unanswered: Please answer this to continue.
  page.progress: Your progress
  page.offline: The connection is down. Your answers are kept, and will be sent as soon as it is back.
    Please leave this page open.
  page.contact: Questions? Contact {contact}
  match.title: Match {number} of {count}
  match.board: The board
  match.rules: The rules
  replay.first: Start
  replay.back: Back
  replay.forward: Next
  replay.last: End
  replay.position: Move {number} of {count}
  match.not_people: This is a computer or test match, not one between two people.
  match.start: Watch the match
  watch.playing: Watch closely
  watch.move: 'Move {number}: {cell}'
  watch.skip: Skip ahead
  practice.title: Try it
  suggest.seat1: Where should blue move?
  suggest.seat2: Where should red move?
  suggest.left: 'Clicks left: {count}'
  suggest.count: ×{count}
  suggest.reset: Reset
  suggest.help: A cell can take several clicks. With a keyboard, use the arrow keys and Enter.
  suggest.unfinished: Please use all {clicks} clicks.
  result.seat1: Blue won.
  result.seat2: Red won.
  result.misere: In this game, making the line loses.
  result.full_board: It is a draw. The board is full.
  p1_skill.prompt: Think of 100 other people who are new to this game. How many of them would play it
    worse than **blue, the first player,** did?
  p1_skill.low: 'None: this player is the worst'
  p1_skill.middle: Half of them
  p1_skill.high: 'All: this player is the best'
  p2_skill.prompt: Think of 100 other people who are new to this game. How many of them would play it
    worse than **red, the second player,** did?
  p2_skill.low: 'None: this player is the worst'
  p2_skill.middle: Half of them
  p2_skill.high: 'All: this player is the best'
rule_texts: {}
quiz:
- condition: ''
  prompt: Are the rules the same in every game?
  options: |-
    Yes, only the board changes
    No, both the board and the rules can change
  answer: 2
  explanation: Each game has its own board and rules, so read them every time.
- condition: ''
  prompt: When a match stops, what do your clicks show?
  options: |-
    Where I think the player will move
    Where I think the player should move
    Where the last move was
  answer: 2
  explanation: Show where the player **should** move, even if you expect them to move elsewhere.
- condition: ''
  prompt: You are sure that one cell is the best. What do you do?
  options: |-
    Put all my clicks on it
    Click it once, and spread the rest around
  answer: 1
  explanation: A cell can take several clicks. The surer you are, the more you give it.
survey:
- key: enjoyment
  kind: slider
  condition: ''
  prompt: How much did you enjoy the task?
  low: Not at all
  middle: Somewhat
  high: Very much
- key: difficulty
  kind: slider
  condition: ''
  prompt: How hard was the task?
  low: Very easy
  middle: Moderate
  high: Very hard
- key: playback_speed
  kind: slider
  condition: ''
  prompt: How was the speed of the matches?
  low: Much too slow
  middle: About right
  high: Much too fast
- key: strategy
  kind: text
  condition: ''
  prompt: How did you decide where a player should move?
  low: ''
  middle: ''
  high: ''
exits:
- reason: completed
  message: You have completed the study, and all your answers are saved.
  amount: '0.00'
- reason: no_consent
  message: You chose not to take part. We have stored nothing about you.
  amount: '0.00'
- reason: withdrew
  message: You have withdrawn from the study. To have the answers that you have already given deleted,
    please contact the researchers.
  amount: '0.00'
- reason: failed_quiz
  message: You have used all your attempts at the check, so the study ends here.
  amount: '0.00'
- reason: full
  message: This study is not taking any more participants.
  amount: '0.00'
- reason: barred
  message: You have taken part in this or a related study before. It needs people who are new to its games,
    so we cannot include you.
  amount: '0.00'
- reason: inactive
  message: You were away for a long time, and the study has filled up meanwhile.
  amount: '0.00'
fits: {}
stimuli:
- game: 3x3, 3
  cells: 6 7 0 3 8 5 2 4
  stops: 3 5 6
  played_by: human-human
  agent: ''
  rank: 262503029888173442
- game: 3x4, 3
  cells: 6 7 0 5 11 4 3 9 8 10 1
  stops: 4 7 9
  played_by: human-human
  agent: ''
  rank: 122161646795196992
firstplay_design: 1
