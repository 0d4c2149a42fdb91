"""Train 2048 for a time on one core, and give the greedy score, beside a built TDL2048+."""

import argparse
import re
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence

from timing import print_row

import gridrules
from gridrules.bots import interval95

GAMES = 2000
BLOCK = 100
# Our four tuples, with temporal coherence and lambda 0.5, reporting after each block of games.
PEER_OPTIONS = ["-n", "4x6patt", "-t", f"1000000x{BLOCK}", "-a", "1.0", "-l", "0.5"]


def ours(limits: Sequence[float]) -> Iterator[list[int]]:
    """The scores of the weights at each time. The clock stops while they are measured."""
    trainer, spent = gridrules.bots.Trainer("coherence"), 0.0
    for limit in limits:
        while spent < limit:
            began = time.perf_counter()
            trainer.train(1)
            spent += time.perf_counter() - began
        bot = gridrules.bots.make("ntuple", weights=trainer.weights, highest=15)
        games = [gridrules.Game2048(episode=episode) for episode in range(GAMES)]
        for game in games:
            bot.play(game)
        yield [game.score for game in games]


def theirs(program: str, limits: Sequence[float]) -> Iterator[list[int]]:
    """The means of the blocks that it plays straight after each time, still learning."""
    with subprocess.Popen([program, *PEER_OPTIONS], stdout=subprocess.PIPE, text=True) as peer:
        began = time.perf_counter()
        reports = (re.match(r"local: +avg=(\d+)", line) for line in peer.stdout or ())
        means = (int(report[1]) for report in reports if report)
        try:
            for limit in limits:
                while time.perf_counter() - began < limit:
                    next(means)
                yield [next(means) for _ in range(GAMES // BLOCK)]
        finally:
            peer.kill()


def with_margin(scores: Sequence[int]) -> str:
    mean, interval = statistics.fmean(scores), interval95(scores)
    return f"{mean:,.0f} +/- {interval[1] - mean:,.0f}" if interval else f"{mean:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True, help="the built program of moporgic/TDL2048")
    parser.add_argument("--seconds", type=float, nargs="+", default=[120, 420])
    arguments = parser.parse_args()
    limits = sorted(arguments.seconds)
    peers = list(theirs(arguments.program, limits))
    print_row("seconds", "coherence", "TDL2048+", "ratio")
    print_row(*["---:"] * 4)
    for limit, own, peer in zip(limits, ours(limits), peers, strict=True):
        ratio = statistics.fmean(own) / statistics.fmean(peer)
        print_row(f"{limit:g}", with_margin(own), with_margin(peer), f"{ratio:.2f} x")


if __name__ == "__main__":
    main()
