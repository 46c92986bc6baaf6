"""Models written straight from their definitions, with no thought of speed."""

import math


def live_run(position, seat, cell):
    rules = position.rules
    player = position.rules.player(seat)

    def count(down, across, accepted):
        row, col = divmod(cell, rules.cols)
        for steps in range(max(rules.rows, rules.cols)):
            row = row + down
            col = col + across
            on_board = 0 <= row < rules.rows and 0 <= col < rules.cols
            reached = row * rules.cols + col
            if not on_board or reached in rules.blocked or position.board[reached] not in accepted:
                return steps

    def through(down, across, *accepted):
        return count(down, across, accepted) + 1 + count(-down, -across, accepted)

    live = [step for step in player.directions.steps if through(*step, seat, 0) >= player.k]
    runs = [through(*step, seat) for step in live]
    return max((run for run in runs if run <= player.k or not rules.exact), default=1)


def value(position, cell, agent):
    rules = position.rules
    seat = position.seat
    centre = ((rules.rows - 1) / 2, (rules.cols - 1) / 2)
    xi = math.dist(divmod(cell, rules.cols), centre) / (math.hypot(*centre) or 1)
    n = live_run(position, seat, cell)
    k = rules.player(seat).k
    m = live_run(position, 3 - seat, cell)
    other_k = rules.player(3 - seat).k
    connect = 0 if n == 1 else 2**n if n < k else 2 ** (k + 1)
    block = 0 if m == 1 else 2 ** (m - 0.5) if m < other_k else 2**other_k
    return agent.w_centre * 2 ** (1 - xi) + agent.w_connect * connect + agent.w_block * block


def values(position, agent):
    plain = {cell: value(position, cell, agent) for cell in position.legal_moves}
    if not position.rules.misere:
        return plain
    return {cell: max(plain.values()) * (math.pi / 2 - math.atan(v)) for cell, v in plain.items()}


def probabilities(position, agent):
    scores = values(position, agent)
    best = max(scores.values())
    odds = {cell: math.exp((v - best) / agent.temperature) for cell, v in scores.items()}
    return {cell: odd / sum(odds.values()) for cell, odd in odds.items()}


def uniforms(stream, index):
    """SplitMix64, as the kernels seed it for one simulation."""
    gamma = 0x9E3779B97F4A7C15

    def mix(bits):
        bits %= 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    state = mix(stream + index * gamma)
    while True:
        state += gamma
        yield (mix(state) >> 11) / 2**53


class _Node:
    def __init__(self, position):
        self.position = position
        self.children = []
        self.visits = 0
        self.payoffs = 0

    def bound(self, child):
        if not child.visits:
            return math.inf
        mean = (1 + (3 - 2 * self.position.seat) * child.payoffs / child.visits) / 2
        return mean + math.sqrt(2 * math.log(self.visits) / child.visits)


def mcts_visits(position, iterations, rng):
    root = _Node(position)
    for _ in range(iterations):
        path = [root]
        while (node := path[-1]).children:
            path.append(max(node.children, key=lambda child: (node.bound(child), rng.random())))
        end = node.position
        node.children = [_Node(end.play(cell)) for cell in end.legal_moves]
        while not end.outcome:
            end = end.play(end.legal_moves[rng.integers(len(end.legal_moves))])
        for node in path:
            node.visits = node.visits + 1
            node.payoffs = node.payoffs + end.outcome.payoff
    visits = {child.position.moves[-1]: child.visits for child in root.children}
    return [visits.get(cell, 0) for cell in range(position.rules.cells)]


def minimax(position):
    """Player 1's value, with no shortcut but a memo and stopping at a win."""
    known = {}

    def value_after(position, cell):
        board = (*position.board[:cell], position.seat, *position.board[cell + 1 :])
        if board not in known:
            known[board] = value(position.play(cell))
        return known[board]

    def value(position):
        if position.outcome:
            return position.outcome.payoff
        sign = 3 - 2 * position.seat
        best = -1
        for cell in position.legal_moves:
            best = max(best, sign * value_after(position, cell))
            if best == 1:
                break
        return sign * best

    return value(position)
