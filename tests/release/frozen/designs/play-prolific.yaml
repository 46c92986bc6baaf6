kind: play
title: Étude play-prolific
slug: play-prolific
contact: lab@example.org
condition: ''
target: 20
seed: 1
quiz_attempts: 3
idle_minutes: 30
person_param: PROLIFIC_PID
study_param: STUDY_ID
submission_param: SESSION_ID
currency: USD
reward: '5.25'
bonus_cap: '20.00'
expected_minutes: 25
agent: intuitive
pool_size: 20
model_seed: 0
read_seconds: 0
review_seconds: 0
win_bonus: '0.50'
lobby_pay: '12.50'
offer_cooldown_seconds: 0
lobby_seconds: 300
grace_seconds: 90
silence_seconds: 120
answer_seconds: 60
patience_seconds: 300
opponents: people
opponent_agent: intuitive
model_move_seconds: 4.6
games: []
anchors:
- 3x3, 3
sets:
  Set 1:
  - 4x4, 3 (P1 2p)
  - 3x4, 3
texts:
  consent: |-
    We invite you to take part in a study of how people play new games. It takes about {minutes} minutes, without a break. You will play simple board games against an opponent, live, and answer questions about them.

    We record your moves and answers, their timing, when you leave or return to this tab, and when you paste text. We do not store your IP address. Your data may be shared and published without anything that identifies you.

    Taking part is voluntary. You can stop at any time with the **Withdraw** button.
  quiz: Please answer these questions, so that we know the instructions were clear.
  survey: You are nearly done. These last questions are about you and how it went.
  debrief: |-
    Thank you. This study asks how people play and size up a game that is new to them. We compare moves and answers like yours with computer models that look only a little way ahead.

    Press **Finish** to complete the study.
  instructions: |-
    You will play **{games} board games**, one match of each, all against the same opponent. In each, two players take turns to put a piece on any empty cell of a grid, and what matters is getting pieces **in a row**: in an unbroken straight line. A longer line counts too. If the board fills up without such a line, the match is a **draw**.

    The board and the rules change from game to game, so please read them closely. You get a bonus of **{bonus} for each win**.

    At any time you can **surrender**, which counts as a loss, or **offer a draw**, which your opponent may accept or decline. After each match you look back over it for at least {review_seconds} seconds, and then judge the game and your opponent's skill.

    There is no clock on your moves, but your opponent is waiting for them. If you stay away, the study ends for both of you.
  lobby: 'We are looking for an opponent for you. You may switch to another tab, but please leave this
    one open and your sound on: it chimes when we have found somebody.'
  lobby.again: Your opponent did not show up, so you are back at the front of the line.
  review: Look back over the match, and think about this game in general.
  rate: Answer for this **game in general**, as played by two people who are new to it, and not for the
    match that you have just played.
  cut_short.partner_left: 'Your opponent has left, so there are no more matches. The unfinished match
    is not a loss: you get its bonus. A few questions remain.'
  cut_short.technical_fault: The researchers have had to stop your matches. The unfinished match is not
    a loss. A few questions remain.
  model_disclosure: '**Your opponent was a computer program, not a person.**'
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
  lobby.title: Finding an opponent
  lobby.time: You have waited {waited}, and will wait at most {limit}.
  lobby.found: We have found your opponent.
  lobby.model: Play against the model now
  match.title: Match {number} of {count}
  match.board: The board
  match.rules: The rules
  replay.first: Start
  replay.back: Back
  replay.forward: Next
  replay.last: End
  replay.position: Move {number} of {count}
  match.seat1: 'You are the first player: {piece}'
  match.seat2: 'You are the second player: {piece}'
  match.ready: I am ready
  match.waiting: Waiting for your opponent to be ready
  match.your_turn: Your turn
  match.their_turn: Your opponent's turn
  match.first_of_two: '{turn}: first of two pieces'
  match.second_of_two: '{turn}: second of two pieces'
  result.won: You won.
  result.lost: You lost.
  result.drawn: It is a draw.
  result.your_line: You got {k} in a row.
  result.their_line: Your opponent got {k} in a row.
  result.misere: In this game, that loses.
  result.full_board: The board is full.
  result.you_surrendered: You surrendered.
  result.they_surrendered: Your opponent surrendered.
  result.agreement: You both agreed to it.
  result.abandonment: The match was not finished.
  surrender.button: Surrender
  surrender.title: Surrender this match?
  surrender.text: Your opponent wins it, and the study goes on.
  surrender.confirm: Yes, surrender
  surrender.cancel: Keep playing
  offer.button: Offer a draw
  offer.sent: You have offered a draw. Play goes on meanwhile.
  offer.received: Your opponent offers a draw.
  offer.accept: Accept
  offer.decline: Decline
  offer.declined: Your opponent declined the draw.
  offer.lapsed: Your opponent played on instead of taking the draw.
  partner.connected: Your opponent is connected.
  partner.away: Your opponent is disconnected, and has {seconds} s to come back.
  partner.slow: You have been kept waiting for a long time. You may stop waiting, and will lose nothing
    by it.
  partner.waiting: Your opponent has been waiting for a long time, and may soon end the study for both
    of you. Please go on.
  partner.end: Stop waiting
  silence.title: Are you still there?
  silence.question: Are you still there? Please answer within {seconds} s.
  silence.answer: I am here
  live.reconnecting: Reconnecting… Your moves so far are saved.
  skill.prompt: Think of 100 other people who are new to this game. How many of them would play it worse
    than your opponent did?
  skill.low: 'None: my opponent is the worst'
  skill.middle: Half of them
  skill.high: 'All: my opponent is the best'
  cut_short.title: The matches end here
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
  prompt: What earns a bonus?
  options: |-
    Moving quickly
    Offering a draw
    Winning a match
  answer: 3
  explanation: You get a bonus for each match that you win.
- condition: ''
  prompt: What happens when you offer a draw?
  options: |-
    My opponent may accept or decline it
    The match ends at once
    I lose the match
  answer: 1
  explanation: The match is a draw only if your opponent accepts. Play goes on meanwhile.
survey:
- key: opponent_skill
  kind: slider
  condition: ''
  prompt: Over all the games, how skilled was your opponent?
  low: Not at all skilled
  middle: Average
  high: Very skilled
- key: opponent_enjoyment
  kind: slider
  condition: ''
  prompt: How enjoyable was it to play against this opponent?
  low: Not at all
  middle: Somewhat
  high: Very
- key: strategy
  kind: text
  condition: ''
  prompt: How did you choose your moves?
  low: ''
  middle: ''
  high: ''
- key: looking_ahead
  kind: text
  condition: ''
  prompt: Did you think ahead to later moves? If so, how far?
  low: ''
  middle: ''
  high: ''
- key: what_is_fun
  kind: text
  condition: ''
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
  message: You were away, or kept your opponent waiting, for too long, so the study has ended for you.
  amount: '0.00'
- reason: no_partner
  message: 'We could not find an opponent for you in time. Thank you for waiting: you will be paid for
    it.'
  amount: '0.45'
- reason: partner_left
  message: Your opponent left early. Your answers are saved, and you will be paid.
  amount: '5.25'
- reason: technical_fault
  message: Your matches were stopped through no fault of yours. Your answers are saved, and you will be
    paid.
  amount: '5.25'
fits: {}
firstplay_design: 1
