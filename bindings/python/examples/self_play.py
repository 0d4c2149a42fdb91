"""Learn to win Tetris matches under the league's rules, by self-play.

One small network plays both sides. It learns by temporal differences how much attack is to come
after a placement, less the price of losing. Against `stacker` it looks two pieces deep, as that
does.
"""

import argparse
import os
from contextlib import nullcontext
from typing import Any, NamedTuple

# The matrices are small, so threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import gridrules
from gridrules.vector import VersusVectorEnv

Array = NDArray[Any]

SHORTLIST, SEARCHED, INPUTS, HIDDEN = 16, 6, 159, 64
SLOTS, ROUND_TURNS, MINIBATCH = 32, 64, 128
DISCOUNT, TRACE = 0.95, 0.3
# Values are in tens of rows.
ROW, LOSS, NOISE = 0.1, -2.0, 0.005
# Only the placements that these weights of the features like best are shown to the network.
TIDINESS = np.array([-0.5, 0, -1, -1, -4, -0.1, 0, 0], np.float32)
USUAL, SPREAD = np.array([[84, 14, 4, 15, 8, 4], [10, 6, 3, 20, 10, 3]], np.float32)
# Reads each column of the lowest 24 rows as a binary number.
DIGITS = np.kron(2.0 ** np.arange(24)[::-1, None], np.eye(10)).astype(np.float32)
ONE_HOT = np.eye(9, dtype=np.float32)
FIRST_HOLD = 960

GAME = "tetris(preset=placements,rules=league,reward=attack)"
MODEL = gridrules.Model(GAME)
SPAWNED = np.array([gridrules.make(GAME, queue=piece).position.state for piece in "ILJTZSO"])
SHOWN = [*(f"preview_{n + 1}" for n in range(5)), "held_piece", "combo", "back_to_back", "chain"]


class Rated(NamedTuple):
    """A shortlist of placements for each position, one list after another."""

    actions: Array
    attacks: Array
    boards: Array
    states: Array
    inputs: Array
    worth: Array

    def best(self, count: int = 1) -> "Rated":
        order = np.argsort(-self.worth.reshape(-1, SHORTLIST))[:, :count]
        chosen = (order + np.arange(0, len(self.worth), SHORTLIST)[:, None]).ravel()
        return Rated(*(own[chosen] for own in self))


def forward(weights: Array, inputs: Array) -> tuple[Array, Array]:
    """The hidden units and the values. The last row of the weights is the output's."""
    hidden = np.maximum(inputs @ weights[:-1], 0)
    return hidden, hidden @ weights[-1]


def describe(boards: Array) -> list[Array]:
    """The surface, the rows that an I would clear, and the way down to the highest hole."""
    filled = (boards[:, 16:] > 0).astype(np.float32)
    columns = filled.reshape(len(boards), -1) @ DIGITS
    heights = np.frexp(columns)[1]
    is_open = np.arange(24, 0, -1) > heights.min(axis=1, keepdims=True)
    ready = (is_open & (filled @ np.ones(10, np.float32) == 9)).sum(axis=1)
    holes = np.frexp(2.0**heights - 1 - columns)[1]
    highest = np.arange(len(boards)), holes.argmax(axis=1)
    cover = (heights - holes)[highest] * (holes[highest] > 0)
    depth = holes[highest] - np.frexp(columns[highest] % 2.0 ** holes[highest])[1]
    numbers = np.column_stack([np.diff(heights) + 4, ready, cover, depth]).clip(0, 8)
    levels = np.column_stack([heights, heights.max(axis=1), holes[highest]]) / 8 - 1
    return [levels, ONE_HOT.take(numbers, axis=0).reshape(len(boards), -1)]


def rate(
    weights: Array, states: Array, moves: Any, parents: Array, attacks: Array, spins: Array
) -> Rated:
    """Rates the children of positions whose `states` are as a match shows them."""
    order = np.argsort(1e4 * parents - moves.features @ TIDINESS - 5 * attacks)
    ends = np.bincount(parents).cumsum()[:, None]
    own = order[np.minimum(np.vstack([0, ends[:-1]]) + np.arange(SHORTLIST), ends - 1)].ravel()
    actions, attacks, boards, rows = (
        whole[own] for whole in [moves.actions, attacks, moves.boards, moves.rows_cleared]
    )
    piece, *coming, held, combo, _, waiting, placed, sent, chain = states[parents[own]].T.astype(
        int
    )
    held, waiting = np.where(actions >= FIRST_HOLD, piece, held), (waiting - attacks).clip(0)
    combo = (rows > 0) * (combo + 1)
    chain = np.where(rows > 0, ((rows == 4) | spins[own]) * (chain + 1), chain)
    until_i = np.argmax([held == 0, *(np.array(coming) == 0), held >= 0], axis=0)
    counts = [chain > 0, chain / 4, combo / 2, waiting / 4, waiting * (rows == 0) / 4, rows >= 0]
    parts = [*describe(boards), (moves.features[own, 2:] - USUAL) / SPREAD, np.transpose(counts)]
    parts += [ONE_HOT[number] for number in [held, coming[0], until_i]]
    inputs = np.concatenate(parts, axis=1, dtype=np.float32)
    # The piece that comes into view is not known, so the last one stands for it.
    after = np.transpose(
        [*coming, coming[-1], held, combo, chain > 0, waiting, placed, sent, chain]
    )
    worth = ROW * attacks + DISCOUNT * forward(weights, inputs)[1]
    return Rated(actions, attacks, boards, after, inputs, worth)


def rate_seats(weights: Array, envs: VersusVectorEnv, seen: dict[str, Array]) -> Rated:
    moves, states = envs.children(boards=True), seen["states"][..., 0, :].reshape(-1, 13)
    seats = moves.parents * (len(states) // envs.num_envs) + moves.players
    return rate(weights, states, moves, seats, moves.attacks, moves.spins > 0)


def search(weights: Array, first: Rated) -> Array:
    """Each position's action that leaves the best placement for the next piece."""
    # Where the next piece may not spawn, the placement is a last resort.
    worth, is_low = first.worth + LOSS / ROW, ~first.boards[:, :23].any(axis=(1, 2))
    if is_low.any():
        states, whole = first.states[is_low], SPAWNED[first.states[is_low, 0]]
        whole[:, list(map(MODEL.state_names.index, SHOWN))] = states[:, [*range(1, 9), 12]]
        moves: Any = MODEL.children(first.boards[is_low], states=whole)
        attacks, keeps_chain = moves.rewards.astype(int), moves.states[:, -1] > 0
        second = rate(weights, states, moves, moves.parents, attacks, keeps_chain).best()
        worth[is_low] = ROW * first.attacks[is_low] + DISCOUNT * second.worth
    best = worth.reshape(-1, SEARCHED).argmax(axis=1, keepdims=True)
    return np.take_along_axis(first.actions.reshape(-1, SEARCHED), best, axis=1).ravel()


class Table:
    """Matches of self-play, which go on from round to round."""

    def __init__(self, seed: int) -> None:
        self.envs = VersusVectorEnv(SLOTS, rules="league", autoreset_mode="SameStep")
        self.seen, self.rng = self.envs.reset(seed=seed)[0], np.random.default_rng(seed)

    def play(self, weights: Array) -> tuple[Array, Array]:
        """A round's inputs, and the values that they should have had."""
        turns = []
        for _ in range(ROUND_TURNS):
            rated = rate_seats(weights, self.envs, self.seen)
            # Both sides get the same pieces, so without noise they would play the same game.
            move = rated._replace(
                worth=rated.worth + NOISE * self.rng.random(len(rated.worth))
            ).best()
            self.seen, rewards, terminated, truncated, _ = self.envs.step(
                move.actions.reshape(-1, 2)
            )
            has_lost = terminated.repeat(2) & (rewards.ravel() < 1)
            turns.append((move.inputs, move.attacks, has_lost, (terminated | truncated).repeat(2)))
        inputs, attacks, lost, ended = map(np.array, zip(*turns, strict=True))
        values = forward(weights, inputs)[1]
        targets = np.where(lost, LOSS, values)
        for turn in range(ROUND_TURNS - 1, 0, -1):
            later = ROW * attacks[turn] + DISCOUNT * (
                TRACE * targets[turn] + (1 - TRACE) * values[turn]
            )
            targets[turn - 1] = np.where(ended[turn - 1], targets[turn - 1], later)
        return inputs.reshape(-1, INPUTS), targets.ravel()


def train(rounds: int, workers: int = 0) -> Array:
    """With workers, each keeps a table, and this process learns from all, by Adam."""
    rng = np.random.default_rng(0)
    weights = rng.standard_normal((INPUTS + 1, HIDDEN), np.float32) / 20
    mean, square = np.zeros_like(weights), np.full_like(weights, 1e-4)
    if workers:
        import ray
    tables: list[Any] = [ray.remote(Table).remote(seed) for seed in range(workers)] or [Table(0)]
    for step in np.geomspace(2e-3, 1e-4, rounds, dtype=np.float32):
        if workers:
            played = ray.get([table.play.remote(weights) for table in tables])
        else:
            played = [table.play(weights) for table in tables]
        inputs, targets = map(np.concatenate, zip(*played, strict=True))
        for some in rng.permutation(2 * len(inputs)).reshape(-1, MINIBATCH) // 2:
            hidden, values = forward(weights, inputs[some])
            errors = (values - targets[some]) / MINIBATCH
            back = np.outer(errors, weights[-1]) * (hidden > 0)
            slope = np.vstack([inputs[some].T @ back, errors @ hidden])
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weights -= step * mean / (np.sqrt(square) + 1e-6)
    return weights


def wins(weights: Array, matches: int) -> int:
    """How many matches it wins against `stacker`, of some that training never sees."""
    envs = VersusVectorEnv(matches, rules="league", opponent="stacker", autoreset_mode="SameStep")
    seen, results = envs.reset(seed=2**32)[0], np.full(matches, np.nan)
    while np.isnan(results).any():
        actions = search(weights, rate_seats(weights, envs, seen).best(SEARCHED))
        seen, rewards, terminated, truncated, _ = envs.step(actions)
        results = np.where((terminated | truncated) & np.isnan(results), rewards, results)
    return int((results > 0).sum())


def main() -> None:
    from ray_rollouts import local_cluster, positive

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=positive, default=1200, help="rounds of play and learning")
    parser.add_argument("--workers", type=positive, default=0, help="play on so many Ray workers")
    parser.add_argument("--matches", type=positive, default=200, help="matches against stacker")
    arguments = parser.parse_args()
    with local_cluster(arguments.workers) if arguments.workers else nullcontext():
        weights = train(arguments.rounds, arguments.workers)
    print(f"beats stacker in {wins(weights, arguments.matches)} of {arguments.matches} matches")


if __name__ == "__main__":
    main()
