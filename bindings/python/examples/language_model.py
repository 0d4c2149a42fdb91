"""Play 2048 with a small language model through OpenEnv, and grade it beside `random`.

Needs `pip install "gridrules[openenv]" transformers torch`, and downloads the model.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Callable
from statistics import fmean

import transformers

from gridrules.openenv import TextAction, TextClient

Player = Callable[[str], str]
SERVER = "2048 --goal 128 --reward grade --legal-moves --repeat-rules --port 0"


def language_model(name: str) -> Player:
    chat = transformers.pipeline("text-generation", name, dtype="float32")
    transformers.set_seed(0)

    def answer(observation: str) -> str:
        messages = [{"role": "user", "content": observation}]
        reply = chat(messages, max_new_tokens=12, do_sample=True, temperature=0.7)
        text: str = reply[0]["generated_text"][-1]["content"]
        return text

    return answer


def at_random() -> Player:
    generator = random.Random(0)

    def answer(observation: str) -> str:
        listed = observation.rpartition("Legal moves: ")[2].splitlines()[0]
        return generator.choice(listed.split("; "))

    return answer


def report(name: str, player: Player, address: str, games: int) -> None:
    turns = []
    with TextClient(address) as client:
        for seed in range(games):
            result = client.reset(seed=seed)
            while not result.done:
                result = client.step(TextAction(answer=player(result.observation.text)))
                turns.append(result.observation)
    legal = [turn.quality for turn in turns if turn.legal]
    print(
        f"{name}: {len(turns)} turns, {len(legal) / len(turns):.0%} legal,",
        f"mean quality {fmean(turn.quality for turn in turns):.2f}",
        f"({fmean(legal):.2f} of the legal moves)" if legal else "",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--turns", default="20", help="the most in a game")
    given = parser.parse_args()

    command = [sys.executable, "-m", "gridrules.openenv", *SERVER.split(), "--max-turns"]
    with subprocess.Popen([*command, given.turns], stdout=subprocess.PIPE, text=True) as server:
        try:
            players = {"random": at_random(), given.model: language_model(given.model)}
            assert server.stdout
            address = server.stdout.readline().strip() or sys.exit("the server did not start")
            for name, player in players.items():
                report(name, player, address, given.games)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
