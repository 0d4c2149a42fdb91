"""Play matches of Tetris between two bots, ours or outside programs."""

import argparse
import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gridrules
from gridrules import Placement, Versus
from gridrules._cli import arguments, files, gif, program, replay, streams, terminal
from gridrules._cli.contestants import Contestant, Ours, Outside
from gridrules._cli.interval import share_interval95
from gridrules._cli.program import FaultError

GIF_FRAMES_A_SECOND = 5


@dataclass
class Tally:
    wins: int = 0
    pieces: int = 0
    attack: int = 0
    seconds: float = 0.0
    faults: list[str] = field(default_factory=list)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    player: dict[str, Any] = {"dest": "players", "action": "append"}
    add("--bot", metavar="SPEC", help="one of our bots, as the next of the two players", **player)
    add(
        "--program",
        type=_command,
        metavar="COMMAND",
        help="an outside program that speaks the Tetris Bot Protocol, as the next player: "
        "its path and arguments, which no shell sees",
        **player,
    )
    add("--weights", type=Path, metavar="FILE", help="the weights of the first --bot")
    for flag, kind, default, purpose in [
        ("--matches", arguments.whole(1, 1_000_000), 10, "how many matches"),
        ("--seed", arguments.whole(0, 2**64 - 1), 0, "the seed, of which each match is an episode"),
        ("--max-turns", arguments.whole(1, 100_000), 1000, "the turns after which it is a draw"),
        ("--ms", arguments.real(0, 600_000), 20, "how long a program thinks about a piece"),
        ("--timeout", arguments.real(0.01, 3600), 5, "the seconds in which a program must answer"),
    ]:
        add(flag, type=kind, default=default, metavar="N", help=f"{purpose} (default {default})")
    arguments.add_rotation(parser)
    add("--replay", type=arguments.output_file, metavar="FILE", help="write the first match")
    add("--gif", type=arguments.output_file, metavar="FILE", help="draw the first match")
    add("--json", action="store_true", help="print JSON")


def _command(text: str) -> list[str]:
    try:
        words = program.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error).lower()) from None
    if not words:
        raise argparse.ArgumentTypeError("must name a program")
    return words


def main(options: argparse.Namespace) -> None:
    rules = {"seed": options.seed, "max_turns": options.max_turns, **arguments.rotation(options)}
    players, tallies = _players(options), (Tally(), Tally())
    commands = [player for player in options.players if isinstance(player, list)]
    inputs = [options.weights, *(path for words in commands for path in program.paths(words))]
    for path, other in [(options.replay, options.gif), (options.gif, options.replay)]:
        if path:
            files.check_writable(path, other, *inputs)
    with ExitStack() as stack, terminal.progress_bar(options.matches, "match") as bar:
        for player in players:
            stack.callback(player.close)
        for number in range(options.matches):
            versus = Versus(episode=number, **rules)
            _play(versus, number, players, tallies)
            if number == 0:
                first = versus
            bar.update()
    # Neither a failed file nor a closed pipe loses the other half of the output.
    try:
        summary = _summary(players, tallies, options.matches)
        streams.say(json.dumps(summary, indent=2) if options.json else _table(summary))
    finally:
        if options.replay:
            files.write(options.replay, first.save().encode())
        if options.gif:
            frames = replay.match_states(first, replay.MAX_GIF_FRAMES)
            files.write(options.gif, gif.encode(list(frames), GIF_FRAMES_A_SECOND))


def _players(options: argparse.Namespace) -> list[Contestant]:
    given = options.players or []
    if len(given) != 2:
        raise ValueError(
            f"a match needs two players, each a --bot or a --program, not {len(given)}"
        )
    players: list[Contestant] = []
    weights = options.weights
    for index, player in enumerate(given):
        if isinstance(player, list):
            players.append(Outside(player, options.ms / 1000, options.timeout))
        else:
            bot, weights = gridrules.bots.make(player, weights=weights), None
            players.append(Ours(bot, options.seed + index))
    if weights:
        raise ValueError("--weights is for a --bot, and there is none")
    return players


def _play(
    versus: Versus, number: int, players: Sequence[Contestant], tallies: Sequence[Tally]
) -> None:
    faults: dict[int, FaultError] = {}
    for index, player in enumerate(players):
        try:
            player.begin(number)
        except FaultError as fault:
            faults[index] = fault
    # A program thinks from when it is shown its game, so our own bots think meanwhile.
    order = sorted(range(2), key=lambda index: isinstance(players[index], Outside))
    while not faults and not versus.is_over:
        games, moves = versus.games, dict[int, Placement]()
        for player, game in zip(players, games, strict=True):
            player.show(game)
        for index in order:
            try:
                moves[index], seconds = players[index].choose(games[index])
                tallies[index].seconds += seconds
                tallies[index].pieces += 1
            except FaultError as fault:
                faults[index] = fault
        if not faults:
            versus.step(moves[0], moves[1])
    if faults:
        versus.resign(0 in faults, 1 in faults)
    for index, cause in faults.items():
        players[index].close()
        message = f"match {number + 1}, turn {versus.turns + 1}: {cause}"
        tallies[index].faults.append(message)
        streams.complain(f"player {index + 1}, {players[index].name}, loses {message}")
    for index, (tally, game) in enumerate(zip(tallies, versus.games, strict=True)):
        tally.wins += versus.winner == index
        tally.attack += game.attack


def _summary(
    players: Sequence[Contestant], tallies: Sequence[Tally], matches: int
) -> dict[str, Any]:
    return {
        "matches": matches,
        "draws": matches - sum(tally.wins for tally in tallies),
        "players": [
            {
                "name": player.name,
                "wins": tally.wins,
                "interval95": share_interval95(tally.wins, matches),
                "pieces": tally.pieces,
                "attack_a_piece": tally.attack / max(tally.pieces, 1),
                "ms_a_piece": 1000 * tally.seconds / max(tally.pieces, 1),
                "faults": tally.faults,
            }
            for player, tally in zip(players, tallies, strict=True)
        ],
    }


def _table(summary: dict[str, Any]) -> str:
    matches = summary["matches"]
    lines = {"matches": f"{matches:,}", "draws": f"{summary['draws']:,}"}
    for number, player in enumerate(summary["players"], 1):
        (low, high), wins = player["interval95"], player["wins"]
        share = f"{wins / matches:.0%} (95% interval {low:.0%} to {high:.0%})"
        lines |= {
            f"player {number}": player["name"],
            f"  wins {number}": f"{wins:,}: {share}",
            f"  attack {number}": f"{player['attack_a_piece']:.3f} a piece",
            f"  time {number}": f"{player['ms_a_piece']:.3g} ms a piece",
        }
    return terminal.table(lines)
