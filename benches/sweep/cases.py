"""What the sweep times. A case runs in each language whose worker has its call.

To add a call, name it here and give it an entry for each language that has it: in `calls.py`,
`rust/src/calls.rs`, `c/calls.h` and `bindings/js/bench/calls.js`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LANGUAGES = ("python", "rust", "c", "js")
UNSTABLE = (
    # Bots may play better, and text may be written otherwise.
    *("bot.", "trainer.", "save", "pickle", "render", "draw", "action_name", "options"),
    *("why_illegal", "rules_text", "labelled"),
    "text_env.",
    # It reports the time.
    "episode_stats",
    # The release has another order, and for SB3 another type.
    *(".placements", "sb3."),
)


@dataclass(frozen=True)
class Case:
    """A call, and what it is given.

    Attributes:
        spec: The game, match or trainer.
        slots: The size of a batch, or the boards that a model gets.
        steps: The recorded steps that a pass plays. For a call that only reads a batch, the steps
            before it. For a call on one game, the positions that a pass takes it through.
        bot: The spec of the bot, if the call has one.
    """

    call: str
    spec: str
    slots: int
    steps: int
    bot: str = ""
    languages: Sequence[str] = LANGUAGES

    @property
    def name(self) -> str:
        return f"{self.call} {self.spec} {self.bot}".strip()

    @property
    def searches(self) -> bool:
        """Whether its work has nothing to do with the size of its outputs."""
        return self.call.startswith(("bot.", "trainer.train", "model.rollouts", "model.win_rates"))

    @property
    def is_stable(self) -> bool:
        """Whether the release must give the same results."""
        return not any(word in self.call for word in UNSTABLE)


def tetris(preset: str, *options: str) -> str:
    return f"tetris({','.join([f'preset={preset}', *options])})"


def sized(start: str, *sizes: tuple[int, int]) -> list[str]:
    return [f"{start}rows={rows},cols={cols})" for rows, cols in sizes]


SAMEGAME, CROSS_CLEAR = "samegame(preset=standard)", "crossclear"
BASIC, RESEARCH, GUIDELINE = tetris("basic"), tetris("research"), tetris("guideline")
PLACEMENTS = tetris("placements")
MODERN = [GUIDELINE, PLACEMENTS]
TETRIS = [BASIC, RESEARCH, *MODERN]
# A step of `placements` searches, so it gets fewer of them.
LIGHT = ["2048", SAMEGAME, CROSS_CLEAR, BASIC, RESEARCH, GUIDELINE]
GAMES = [*LIGHT, PLACEMENTS]
SMALL_RESEARCH = tetris("research", "rows=10")

STANDARD = "samegame(preset=standard,"
ODD = [*sized("2048(", (5, 5)), *sized(STANDARD, (18, 18))]
LARGEST = [
    *sized("2048(", (8, 8)),
    *sized(STANDARD, (32, 32)),
    *sized("crossclear(colors=16,", (32, 32)),
    *sized("tetris(preset=research,", (32, 16)),
]
SMALLEST = [
    *sized("2048(", (2, 2)),
    *sized("samegame(colors=1,", (1, 2)),
    *sized("crossclear(colors=1,", (1, 3)),
    *sized("tetris(preset=research,", (4, 4)),
]
OTHERS = [
    *sized("2048(", (3, 3), (6, 6), (3, 7)),
    "samegame(preset=basic)",
    "samegame(preset=tatham)",
    *sized(STANDARD, (17, 17), (20, 20)),
    *sized("samegame(colors=9,", (7, 29)),
    *sized("crossclear(", (23, 9)),
    SMALL_RESEARCH,
    tetris("research", "rows=13,cols=7"),
    tetris("guideline", "kicks=srs+"),
    tetris("guideline", "half_turns=true"),
    tetris("guideline", "max_piece_ms=2000"),
]
KICKS = [tetris("placements", "kicks=srs+"), tetris("placements", "kicks=srs+,half_turns=true")]
LEAGUE = [tetris("guideline", "rules=league"), tetris("placements", "rules=league")]
CLEARABLE = [f"{STANDARD}clearable=true)", "crossclear(clearable=true)"]
MATCHES = ["versus", "versus(rules=league)"]
SIZES = [*ODD, *LARGEST, *SMALLEST]

FEW, USUAL, MANY = (1, 64), (1024,), (100_000,)
PYTHON = ("python",)


def each(
    calls: str,
    specs: Sequence[str],
    slots: Sequence[int] = (1,),
    *,
    steps: int = 128,
    bots: Sequence[str] = ("",),
    only: Sequence[str] = LANGUAGES,
) -> Iterator[Case]:
    for call in calls.split():
        for spec in specs:
            yield from (Case(call, spec, size, steps, bot, only) for size in slots for bot in bots)


def steps_of_batches() -> Iterator[Case]:
    yield from each("batch.step", [*LIGHT, *SIZES], FEW, steps=256)
    yield from each("batch.step", [*LIGHT, *OTHERS, *SMALLEST], USUAL, steps=96)
    yield from each("batch.step", [*ODD, *LARGEST], USUAL, steps=64)
    yield from each("batch.step", [PLACEMENTS], FEW + USUAL, steps=48)
    yield from each("batch.step", LEAGUE[:1], USUAL, steps=96)
    yield from each("batch.step", LEAGUE[1:], FEW + USUAL, steps=48)
    yield from each("batch.step", KICKS, USUAL, steps=48, only=PYTHON)
    yield from each("batch.step(same_step) batch.step(one_hot)", LIGHT, FEW + USUAL, steps=96)
    clocked = [CROSS_CLEAR, BASIC, GUIDELINE, tetris("guideline", "max_piece_ms=2000")]
    yield from each("batch.step(step_ms)", clocked, USUAL, steps=96)
    styles = "batch.step(episode_stats) batch.step(mask_in_observation) batch.step(no_copy)"
    yield from each(styles, ["2048", BASIC], FEW + USUAL)
    yield from each("env.step env.reset env.action_masks env.draw", GAMES, steps=256)
    yield from each("sb3.step jax.step", ["2048", BASIC, RESEARCH], (64, 1024), steps=48)
    yield from each("pettingzoo.step", ["versus"])
    yield from each(
        "versus_batch.step versus_batch.step(same_step)", MATCHES, FEW + USUAL, steps=48
    )
    yield from each("versus_batch.step(opponent)", MATCHES, (64,), steps=8, bots=["stacker"])
    reads = "versus_batch.new versus_batch.reset versus_batch.children versus_batch.versus"
    yield from each(f"{reads} versus_batch.set_versus versus_batch.render", MATCHES, (64,), steps=8)
    yield from each("text_env.step text_env.reset", GAMES, steps=32)
    yield from each("env.render text_env.render", ["2048", GUIDELINE], steps=2)

    yield from each("batch.step", ["2048"], MANY, steps=64)
    yield from each("batch.step", LIGHT[1:], MANY, steps=16)
    kicked = tetris("guideline", "kicks=srs+")
    yield from each("batch.step", [*ODD, *LARGEST[:2], kicked], MANY, steps=6, only=PYTHON)
    yield from each("batch.step", [PLACEMENTS], MANY, steps=32, only=PYTHON)
    yield from each("batch.step(same_step)", ["2048"], MANY, steps=64, only=PYTHON)
    yield from each("batch.step(same_step)", [BASIC, RESEARCH], MANY, steps=24, only=PYTHON)
    planes = [SAMEGAME, CROSS_CLEAR, BASIC]
    yield from each("batch.step(one_hot)", planes, MANY, steps=4, only=PYTHON)


def calls_on_many_boards() -> Iterator[Case]:
    reads = "batch.reset batch.positions batch.random_actions model.action_masks model.step"
    yield from each(reads, GAMES, FEW + USUAL, steps=24)
    yield from each(reads, SIZES, USUAL, steps=24)
    yield from each(reads, LIGHT, MANY, steps=8, only=PYTHON)
    rest = """batch.new batch.observe batch.action_masks batch.scores batch.copy_slots
        batch.reset(boards) model.deal model.chances model.apply"""
    yield from each(rest, GAMES, (1, 1024), steps=24)

    # Their outputs grow with the actions times the cells.
    moves = "batch.afterstates batch.children model.children"
    boards = "batch.afterstates(boards) batch.children(boards) model.afterstates"
    yield from each(moves, GAMES, FEW + USUAL, steps=24)
    yield from each(f"{moves} {boards}", SIZES, (64,), steps=24)
    yield from each(moves, LEAGUE[1:], USUAL, steps=24)
    yield from each(boards, GAMES, FEW, steps=24)
    yield from each(boards, ["2048"], USUAL, steps=24)
    yield from each(moves, ["2048", "samegame(preset=basic)"], MANY, steps=8, only=PYTHON)

    yield from each("model.rollouts", [*GAMES, *ODD], (16,), steps=8)
    yield from each("model.win_rates", [SAMEGAME, CROSS_CLEAR], (16,), steps=8)
    yield from each("batch.save batch.load batch.pickle batch.unpickle", GAMES, (64,), steps=24)
    yield from each("batch.game batch.set_game batch.render model.position", GAMES, (64,), steps=24)
    yield from each("model.new", GAMES)
    yield from each("batch.draw(1) batch.draw", GAMES, FEW + USUAL, steps=24)
    yield from each("batch.draw(21)", GAMES, FEW, steps=24)


def calls_on_one_game() -> Iterator[Case]:
    yield from each("game.new game.step game.legal_actions position.afterstate", [*GAMES, *SIZES])
    yield from each(
        """game.clone game.copy game.reseed game.board game.picture game.action_mask game.values
        game.last_step game.would_remove game.position position.board position.state
        position.legal_actions position.distinct_actions position.would_remove afterstate.board
        afterstate.state afterstate.outcomes afterstate.apply""",
        GAMES,
    )
    yield from each(
        """game.save game.load game.render game.draw game.tiles game.action_name game.new(board)
        game.parse_action game.why_illegal game.rules_text game.labelled
        replay.new(board) document.open notation.read_game notation.read_board
        notation.read_boards""",
        GAMES,
        steps=8,
    )
    yield from each("game.new game.clearing_line", CLEARABLE, steps=8)
    yield from each("game.options", GAMES, steps=8)
    yield from each("game.advance", [CROSS_CLEAR, BASIC, GUIDELINE])
    yield from each("game.next_level", [CROSS_CLEAR, LARGEST[2]], steps=16)
    yield from each("game.groups position.groups game.game_id", [SAMEGAME, ODD[1]], steps=32)
    yield from each("game.landing_cells", [BASIC, GUIDELINE])
    yield from each("game.afterstates", [RESEARCH, LARGEST[3]], steps=32)
    yield from each("game.add_garbage game.rise", MODERN, steps=32)
    yield from each("game.to_preset", [PLACEMENTS], steps=32)
    yield from each(
        """game.placements position.placements game.place game.fumen placement.features
        placement.actions placement.keys position.ratings""",
        [*TETRIS, *LEAGUE],
        steps=32,
    )
    yield from each("guideline.placements guideline.place guideline.add_garbage", [GUIDELINE])
    yield from each("guideline.placements guideline.place", LEAGUE[:1])
    yield from each("research.placements", [RESEARCH, LARGEST[3]])
    yield from each(
        """replay.new replay.step replay.save replay.load replay.verify replay.audit replay.up_to
        replay.inputs""",
        GAMES,
    )
    yield from each("replay.advance replay.place replay.add_garbage replay.fumen", [GUIDELINE])
    yield from each("replay.rise", [GUIDELINE])
    yield from each("replay.reseed replay.next_level", [CROSS_CLEAR], steps=16)
    yield from each("versus.new versus.step versus.save versus.load versus.games", ["versus"])
    yield from each("versus.draw versus.render versus.replay", ["versus"])
    yield from each(
        """session.new session.resume session.step session.press session.hold_down session.advance
        session.undo session.redo session.replay session.point_at session.suggest""",
        GAMES,
        steps=32,
    )
    yield from each("session.place", [GUIDELINE], steps=32)
    yield from each("session.next_level", [CROSS_CLEAR], steps=16)


def calls_of_bots() -> Iterator[Case]:
    beam, attacker = "beam(nodes=5000)", "attacker(width=10)"
    players = {
        "2048": ["random", "expectimax(depth=3)", "ntuple", "hint"],
        ODD[0]: ["expectimax(depth=2)"],
        SAMEGAME: [beam],
        ODD[1]: [beam],
        CROSS_CLEAR: [beam],
        BASIC: ["stacker"],
        RESEARCH: ["dellacherie", "bcts"],
        SMALL_RESEARCH: ["contour"],
        GUIDELINE: ["stacker", attacker],
        PLACEMENTS: ["random", "stacker", attacker],
    }
    for spec, bots in players.items():
        # A beam plans a whole game, and gives each action a search of its own.
        steps = 1 if bots == [beam] else 16
        yield from each(
            "bot.act bot.values bot.advise bot.next_move", [spec], steps=steps, bots=bots
        )
        graders = [bot for bot in bots if bot != "random"]
        yield from each("bot.grade", [spec], steps=steps, bots=graders)
        yield from each("bot.new bot.play", [spec], steps=32, bots=bots)
    yield from each(
        "bot.placement bot.grade(placement)", MODERN, steps=16, bots=["stacker", attacker]
    )
    yield from each("bot.placement(versus)", ["versus"], bots=["stacker", attacker])
    yield from each("bot.review", [RESEARCH], steps=16, bots=["bcts"])
    opening = "tetris(preset=guideline,queue=szotlijtoil)"
    yield from each("perfect.clears perfect.chance", [opening], steps=4)
    yield from each("bot.solve", [SAMEGAME, CROSS_CLEAR], steps=1, bots=[beam])
    in_batch = "bot.act(batch) bot.values(batch)"
    yield from each(in_batch, ["2048"], (64, 1024), steps=24, bots=["random", "ntuple"])
    yield from each(f"{in_batch} bot.grade(batch)", [RESEARCH], (64, 1024), steps=8, bots=["bcts"])

    trainers = [
        "linear(rows=6,population=20,elite=4,trials=2)",
        "contour(moves=2000)",
        "attacker(population=4,elite=2,trials=1,max_moves=20,width=4)",
    ]
    yield from each("trainer.train trainer.save trainer.load weights.load", trainers, steps=1)


def all_cases() -> list[Case]:
    """Cases on the same games come together, so that a worker plays those only once."""
    groups = steps_of_batches(), calls_on_many_boards(), calls_on_one_game(), calls_of_bots()
    cases = (case for group in groups for case in group)
    return sorted(cases, key=lambda case: (case.slots, case.spec, case.steps))
