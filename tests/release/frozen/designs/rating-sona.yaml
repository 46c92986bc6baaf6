kind: rating
title: Étude rating-sona
slug: rating-sona
contact: lab@example.org
condition: fun
target: 20
seed: 1
quiz_attempts: 3
idle_minutes: 30
person_param: survey_code
study_param: ''
submission_param: ''
currency: USD
reward: '0.00'
bonus_cap: '20.00'
expected_minutes: 25
agent: intuitive
pool_size: 20
model_seed: 0
games_per_person: 2
think_seconds: 0
practice_side: 5
create_game: true
create_seconds: 0
games:
- 4x4, 3
- infxinf, 3
- 3x3, 3 L
- 4x5, 3 HV
anchors:
- 3x3, 3
sets: {}
texts:
  consent: |-
    We invite you to take part in a study of how people think about games. It takes about {minutes} minutes. You will read the rules of some simple board games and answer questions about them.

    We record your answers, your actions on these pages and their timing, when you leave or return to this tab, and when you paste text. We do not store your IP address. Your data may be shared and published without anything that identifies you.

    Taking part is voluntary. You can stop at any time with the **Withdraw** button.
  quiz: Please answer these questions, so that we know the instructions were clear.
  survey: You are nearly done. These last questions are about you and how it went.
  debrief: |-
    Thank you. This study asks how people size up a game that they have never played. We compare answers like yours with computer models that imagine a few quick matches.

    Press **Finish** to complete the study.
  instructions.outcome: |-
    You will read the rules of **{games} board games**. In each, two players take turns to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills up without such a line, the game is a **draw**.

    The board and the rules change from game to game, so please read them closely. You will not play against anybody. Instead, we ask you two things about each game, supposing that both players play reasonably:

    1. If the game does not end in a draw, **how likely is the first player to win?**
    2. **How likely is a draw?**

    Think about each game for at least **{think_seconds} seconds**. Meanwhile you may try out moves on a **scratchpad**, if that helps. It enforces no rules and does not tell you who has won. You can try it below.
  instructions.fun: |-
    You will read the rules of **{games} board games**. In each, two players take turns to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills up without such a line, the game is a **draw**.

    The board and the rules change from game to game, so please read them closely. You will not play against anybody. Instead, we ask you **how fun each game is**, compared with other grid games like it. You decide what fun is.

    Think about each game for at least **{think_seconds} seconds**. Meanwhile you may try out moves on a **scratchpad**, if that helps. It enforces no rules and does not tell you who has won. You can try it below.
  think.outcome: Think about who is likely to win this game, and how likely a draw is.
  think.fun: Think about how fun this game is.
  create: Now invent a game of your own, for two players who place pieces on a grid. Take at least {create_seconds}
    seconds. Afterwards you will rate it like the others.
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
  trial.title: Game {number} of {count}
  scratchpad.title: Scratchpad
  scratchpad.help: The scratchpad is optional. Swap the colour (or press the space bar) to let one player
    move twice. With a keyboard, use the arrow keys and Enter.
  scratchpad.next: 'Next piece: {piece}'
  scratchpad.swap: Swap colour
  scratchpad.undo: Undo
  scratchpad.clear: Clear
  scratchpad.cleared: The board is empty.
  scratchpad.infinite: This is only a part of the board, which has no edges.
  create.title: Invent a game
  create.size: Board size
  create.size_help: Rows by columns, such as 6 x 7, or “infinite”.
  create.size_unclear: 'The scratchpad keeps its size: it needs numbers from 1 to 25.'
  create.rules: 'Rules: how does a player win?'
  create.rate_title: Rate your own game
rule_texts: {}
quiz:
- condition: ''
  prompt: Are the rules the same in every game?
  options: |-
    Yes, only the board changes
    No, both the board and the rules can change
  answer: 2
  explanation: Each game has its own board and rules, so read them every time.
- condition: outcome
  prompt: What will you judge about each game?
  options: |-
    How long it takes to learn
    How fun it is
    How likely the first player is to win, and how likely a draw is
  answer: 3
  explanation: We ask how the game is likely to end if both players play reasonably.
- condition: fun
  prompt: What will you judge about each game?
  options: |-
    How long it takes to learn
    How fun it is
    How likely the first player is to win
  answer: 2
  explanation: We ask how fun the game is, compared with other grid games like it.
- condition: ''
  prompt: What is the scratchpad for?
  options: |-
    Trying out moves, if I want to
    Playing against the computer
    Finding out from the computer who has won
  answer: 1
  explanation: The scratchpad is an optional place to try moves. It has no opponent and knows no rules.
survey:
- key: thinking_time
  kind: slider
  condition: ''
  prompt: How much of the time for each game did you spend thinking about it?
  low: None of it
  middle: About half
  high: All of it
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
- key: experience_tic_tac_toe
  kind: slider
  condition: ''
  prompt: How much have you played tic-tac-toe?
  low: Never played
  middle: Some
  high: A great deal
- key: experience_connect_four
  kind: slider
  condition: ''
  prompt: How much have you played Connect Four?
  low: Never played
  middle: Some
  high: A great deal
- key: experience_gomoku
  kind: slider
  condition: ''
  prompt: How much have you played Gomoku (five in a row)?
  low: Never played
  middle: Some
  high: A great deal
- key: strategy
  kind: text
  condition: ''
  prompt: How did you arrive at your answers?
  low: ''
  middle: ''
  high: ''
- key: scratchpad
  kind: text
  condition: ''
  prompt: Did you use the scratchpad? If so, how?
  low: ''
  middle: ''
  high: ''
- key: what_is_fun
  kind: text
  condition: fun
  prompt: What makes a game fun, for you?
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
firstplay_design: 1
