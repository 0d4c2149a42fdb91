"""Turns keys and clicks into each game's actions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gridrules import CrossClear, Game2048, Tetris
from gridrules._cli import terminal
from gridrules._cli.play.aim import Aim, Cells, locked_cells
from gridrules._cli.play.session import Session
from gridrules._native import _parse_spec

ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


class Binding(NamedTuple):
    """A line of the help: some keys, what they are for, and what each does."""

    label: str
    purpose: str
    keys: dict[str, Callable[[], object]]


def bind(keys: str, purpose: str, effect: Callable[[], object]) -> Binding:
    return Binding(keys, purpose, dict.fromkeys(keys.split(), effect))


class Controls:
    has_clock = False

    def __init__(self, session: Session) -> None:
        self.session = session
        self.hinted: Cells = frozenset()

    def bindings(self) -> list[Binding]:
        raise NotImplementedError

    def begin_move(self) -> None:
        self.hinted = frozenset()

    def suggest(self, actions: Sequence[int]) -> str:
        """Mark the bot's move on the board, and put it in words."""
        return self.session.game.action_name(actions[0])

    def _playing(self, action: int) -> Callable[[], object]:
        return partial(self.session.step, action)


class Sliding(Controls):
    """2048."""

    def bindings(self) -> list[Binding]:
        keys = {name: self._playing(getattr(Game2048, name.upper())) for name in ARROWS}
        return [Binding("arrows", "slide", keys)]


class Pointing(Controls):
    """SameGame and Cross Clear."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.has_clock = isinstance(session.game, CrossClear)
        self.cursor = session.game.rows // 2, session.game.cols // 2

    @property
    def action(self) -> int:
        return self.cursor[0] * self.session.game.cols + self.cursor[1]

    def bindings(self) -> list[Binding]:
        moves: dict[str, Callable[[], object]] = {
            name: partial(self._move, *offset) for name, offset in ARROWS.items()
        }
        return [
            Binding("arrows", "move the cursor", moves),
            bind("space enter", "click, as does the mouse", self.click),
        ]

    def begin_move(self) -> None:
        super().begin_move()
        # Undo may have gone back to a level with a smaller board.
        self._move(0, 0)

    def suggest(self, actions: Sequence[int]) -> str:
        self.cursor = divmod(actions[0], self.session.game.cols)
        self.hinted = frozenset([self.cursor])
        return super().suggest(actions)

    def click(self) -> None:
        self.session.step(self.action)

    def _move(self, down: int, right: int) -> None:
        game, (row, col) = self.session.game, self.cursor
        self.cursor = (row + down) % game.rows, (col + right) % game.cols


class Steering(Controls):
    """Tetris with a falling piece."""

    has_clock = True

    def bindings(self) -> list[Binding]:
        play, actions = self._playing, self.session.game.num_actions
        shifts = {"left": play(Tetris.LEFT), "right": play(Tetris.RIGHT)}
        bindings = [Binding("left right", "move", shifts), bind("space", "drop", play(Tetris.DROP))]
        if actions <= Tetris.SOFT_DROP:
            return [
                *bindings,
                bind("down", "one row down", play(Tetris.TICK)),
                bind("up z x", "rotate left", play(Tetris.ROTATE)),
            ]
        bindings += [
            bind("down", "soft drop", play(Tetris.SOFT_DROP)),
            bind("up x", "rotate right", play(Tetris.ROTATE_CLOCKWISE)),
            bind("z", "rotate left", play(Tetris.ROTATE)),
            bind("c", "hold", play(Tetris.HOLD)),
        ]
        if actions > Tetris.HALF_TURN:
            bindings.append(bind("a", "half turn", play(Tetris.HALF_TURN)))
        return bindings

    def suggest(self, actions: Sequence[int]) -> str:
        game = self.session.game
        assert isinstance(game, Tetris)
        self.hinted = locked_cells(game, actions)
        return terminal.counted(map(game.action_name, actions))


class Aiming(Controls):
    """Tetris in which an action places a whole piece."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._aim: Aim | None = None

    @property
    def aim(self) -> Aim:
        # Made on demand, since a fast bot plays many pieces between two pictures.
        if self._aim is None:
            assert isinstance(self.session.game, Tetris)
            self._aim = Aim(self.session.game)
        return self._aim

    def bindings(self) -> list[Binding]:
        shifts: dict[str, Callable[[], object]] = {
            "left": lambda: self.aim.shift(-1),
            "right": lambda: self.aim.shift(1),
        }
        bindings = [
            Binding("left right", "move", shifts),
            bind("space", "drop", lambda: self.session.step(self.aim.choice.action)),
            bind("up x", "rotate right", lambda: self.aim.rotate(1)),
            bind("z", "rotate left", lambda: self.aim.rotate(3)),
        ]
        if hasattr(self.session.game, "can_hold"):
            bindings += [
                bind("down", "tuck under", lambda: self.aim.tuck()),
                bind("c", "hold", lambda: self.aim.hold()),
            ]
        return bindings

    def begin_move(self) -> None:
        super().begin_move()
        self._aim = None

    def suggest(self, actions: Sequence[int]) -> str:
        self.aim.point_at(actions[0])
        self.hinted = self.aim.choice.cells
        return terminal.place(self.hinted, self.session.game.rows)


def controls_for(session: Session) -> Controls:
    game = session.game
    if isinstance(game, Game2048):
        return Sliding(session)
    if not isinstance(game, Tetris):
        return Pointing(session)
    preset = dict(_parse_spec(game.spec)[1])["preset"]
    return Aiming(session) if preset in ("research", "placements") else Steering(session)
