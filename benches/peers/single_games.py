"""The same games of 2048, one at a time, in gridrules and in OpenSpiel."""

import random
from typing import Any

import numpy as np
import pyspiel  # type: ignore[import-not-found]
from numpy.typing import NDArray
from timing import SEED, Side

from gridrules import Game2048

SPIEL_MOVES = {Game2048.UP: 0, Game2048.RIGHT: 1, Game2048.DOWN: 2, Game2048.LEFT: 3}


def record_games(count: int) -> tuple[Side, Side]:
    """Record random legal games. Both sides must replay them to the same scores."""
    generator = random.Random(SEED)
    spiel = pyspiel.load_game("2048")
    our_deals, our_moves, spiel_deals, spiel_moves, scores = [], [], [], [], []
    for episode in range(count):
        game = Game2048(seed=SEED, episode=episode)
        our_deals.append(game.clone())
        deal = spiel.new_initial_state()
        for outcome in _chance_outcomes(game.board):
            deal.apply_action(outcome)
        spiel_deals.append(deal)
        moves, translated = [], []
        while not game.is_over:
            move = generator.choice(game.legal_actions())
            slid = game.position.afterstate(move)
            assert slid is not None
            game.step(move)
            moves.append(move)
            translated += [SPIEL_MOVES[move], *_chance_outcomes(game.board - slid.board)]
        our_moves.append(moves)
        spiel_moves.append(translated)
        scores.append(game.score)

    def play_ours(games: list[Game2048]) -> list[int]:
        for game, moves in zip(games, our_moves, strict=True):
            for move in moves:
                game.step(move)
        return [game.score for game in games]

    def play_spiel(states: list[Any]) -> list[float]:
        for state, actions in zip(states, spiel_moves, strict=True):
            for action in actions:
                state.apply_action(action)
        return [state.returns()[0] for state in states]

    steps = sum(map(len, our_moves))
    return (
        Side("2048, one game", steps, lambda: [d.clone() for d in our_deals], play_ours, scores),
        Side(
            "OpenSpiel `2048`", steps, lambda: [d.clone() for d in spiel_deals], play_spiel, scores
        ),
    )


def _chance_outcomes(new_tiles: NDArray[np.uint8]) -> list[int]:
    """Number the spawns as OpenSpiel does: twice the cell, plus one for a 4."""
    cells = enumerate(new_tiles.ravel().tolist())
    return [2 * cell + exponent - 1 for cell, exponent in cells if exponent]
