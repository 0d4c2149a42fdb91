"""`gridrules play`, played through a pseudo-terminal."""

import os
import re
import signal
import sys
from argparse import Namespace
from pathlib import Path

import pytest

import gridrules
from gridrules import Replay, Tetris, bots
from gridrules._cli import main
from gridrules._cli.play import session
from gridrules._cli.play.adviser import Adviser
from gridrules._cli.play.aim import Aim
from gridrules._cli.play.console import Console
from gridrules._cli.play.outputs import Outputs

if os.name == "posix":
    from pseudo_terminal import DOWN, LEFT, RIGHT, UP, Terminal

SLOW_BOT = "beam(nodes=1000000000000)"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play():
    """Starts the command, and waits for its first screen."""
    if os.name != "posix":
        pytest.skip("needs POSIX signals and terminals")
    terminals = []

    def play(line, wait=True, **options):
        terminals.append(Terminal(["play", *line.split()], **options))
        if wait:
            terminals[-1].wait_for("q quit")
        return terminals[-1]

    yield play
    for terminal in terminals:
        terminal.close()


def leave(terminal):
    terminal.send("q")
    assert terminal.finish() == (0, "")
    assert terminal.is_restored()


def saved(name="save.json"):
    return gridrules.load(Path(name).read_text())


def replayed():
    return Replay.load(Path("replay.json").read_text(), strict=True)


def actions(replay):
    return [values[0] for method, *values in replay.inputs if method == "step"]


def cell_on_screen(terminal, game, action):
    left, top = terminal.find("┌")
    row, col = divmod(action, game.cols)
    return left + 2 + 3 * col, top + 1 + row


def marked(terminal, game, marks):
    """The cells of a tile game that stand between these two marks."""
    places = (cell_on_screen(terminal, game, action) for action in range(game.num_actions))
    lines = terminal.screen.display
    return [cell for cell, (x, y) in enumerate(places) if lines[y][x - 1 : x + 2 : 2] == marks]


def in_well(terminal, game, mark):
    """The cells of a Tetris board that show this mark."""
    left, floor = terminal.find("└")
    lines = terminal.screen.display
    return {
        (row, col)
        for row in range(game.hidden_rows, game.rows)
        for col in range(game.cols)
        if lines[floor - game.rows + row][left + 1 + 2 * col :].startswith(mark)
    }


def test_2048_to_its_end_with_undo_hint_and_help(play):
    spec = "2048(rows=2,cols=3,seed=4)"
    terminal = play(f"{spec} --save save.json --replay replay.json")
    game, keys = gridrules.make(spec), [LEFT, UP, RIGHT, DOWN]
    tile = next(tile for tile in game.tiles() if tile.label)
    x, y = terminal.find(f"   {tile.label}   ")
    assert terminal.screen.buffer[y][x + 3].bg == bytes(tile.fill).hex()

    terminal.send("u")
    terminal.wait_for("Nothing to undo")
    terminal.send(keys[game.legal_actions()[-1]])
    terminal.wait_for("Moves 1")
    terminal.send("uh")
    terminal.wait_for(f"Hint: {game.action_name(bots.make('hint').act(game))}")
    terminal.send("?")
    terminal.wait_for("arrows slide")
    # The key that closes the help is no move.
    terminal.send(keys[game.legal_actions()[-1]])

    played = bots.make("random").play(game)
    terminal.send("".join(keys[action] for action in played))
    terminal.wait_for("Game over")
    terminal.wait_for(f"Score {game.score:,}  Moves {game.moves}")
    leave(terminal)
    assert saved() == replayed().game == game
    assert actions(replayed()) == played
    assert game.render().splitlines()[-1] in terminal.text


def test_samegame_to_its_end_by_cursor_without_colour(play):
    Path("board.txt").write_text("1 2 2\n1 3 3\n")
    terminal = play("samegame --board board.txt --replay replay.json", env={"NO_COLOR": "1"})
    seed = int(terminal.wait_for(r"Seed (\d+)")[1])
    game = gridrules.make("samegame", board=[[1, 2, 2], [1, 3, 3]], seed=seed)
    terminal.wait_for(r"A \[C\]\(C\)")
    terminal.send(UP + RIGHT)
    terminal.wait_for(r"A \(B\)\[B\]")
    terminal.send(" " + DOWN + "\r" + RIGHT + " ")
    terminal.wait_for("You won")
    leave(terminal)
    assert replayed().start == game
    assert actions(replayed()) == [2, 5, 3]
    assert not re.search(rb"\x1b\[[\d;]*[34]8;", terminal.output)


def test_standard_samegame_to_its_end_by_mouse(play):
    spec = "samegame(preset=standard,seed=2)"
    terminal, game = play(f"{spec} --bot random --save save.json"), gridrules.make(spec)
    terminal.send("h")
    terminal.wait_until(lambda: marked(terminal, game, "><") == [bots.make("random").act(game)])
    group = game.would_remove(game.legal_actions()[0])
    terminal.hover(*cell_on_screen(terminal, game, group[0]))
    terminal.wait_until(lambda: marked(terminal, game, "()") == group[1:])
    for action in bots.make("random", 1).play(game):
        terminal.click(*cell_on_screen(terminal, game, action))
    terminal.wait_for("Game over")
    leave(terminal)
    assert saved() == game


def test_cross_clear_is_won_and_goes_on_to_the_next_level(play):
    Path("board.txt").write_text("1 . 1\n2 . 2\n")
    terminal = play("crossclear(seed=1,grow=2) --board board.txt --replay replay.json")
    game = gridrules.make("crossclear(seed=1,grow=2)", board=[[1, 0, 1], [2, 0, 2]])
    for action in 1, 4:
        terminal.click(*cell_on_screen(terminal, game, action))
        game.step(action)
    terminal.wait_for("You won")
    terminal.send("n")
    terminal.wait_for("Level 2")
    leave(terminal)
    game.next_level()
    assert replayed().game.spec == game.spec
    assert replayed().game.board.tolist() == game.board.tolist()


def test_a_resumed_cross_clear_waits_and_then_runs_out_of_time(play):
    replay = Replay("crossclear", seed=3)
    replay.step(replay.game.legal_actions()[0])
    replay.advance(replay.game.time_left_ms - 1100)
    Path("replay.json").write_text(replay.save())
    terminal = play("--resume replay.json --replay replay.json")
    terminal.wait_for("(?s)Time 0:02.*Paused")
    terminal.send("p")
    terminal.wait_for("(?s)Time 0:00.*Game over")
    leave(terminal)
    assert replayed().inputs[:2] == replay.inputs
    # However many ticks there were, they make one input.
    assert len(replayed().inputs) == 3
    assert replayed().game.time_left_ms == 0


def test_basic_tetris_falls_pauses_and_ends(play):
    terminal = play("tetris(seed=5) --save save.json --replay replay.json")
    game = gridrules.make("tetris(seed=5)")
    terminal.wait_until(lambda: any(row >= 2 for row, _ in in_well(terminal, game, "@@")))
    terminal.send("ps")
    terminal.wait_for("Paused +Saved")
    paused = saved()
    assert paused.moves == 0
    terminal.send(LEFT + " su")
    terminal.wait_for("Nothing to undo")
    assert saved() == paused
    terminal.send("p" + " " * 30)
    terminal.wait_for("Game over")
    leave(terminal)
    assert saved().is_over
    assert replayed().game == saved()


def test_guideline_tetris_has_every_key_and_undoes_a_whole_piece(play):
    spec = "tetris(preset=guideline,half_turns=true,seed=1)"
    terminal, game = play(f"{spec} --save save.json --replay replay.json"), gridrules.make(spec)
    terminal.wait_until(lambda: in_well(terminal, game, "::") == set(game.landing_cells))
    terminal.send("h")
    hint = set(bots.make("hint").placement(game).cells)
    terminal.wait_until(lambda: in_well(terminal, game, "<>") == hint)
    terminal.send(RIGHT * 2 + " u" + "c" + LEFT + RIGHT + UP + "za" + DOWN + " " * 30)
    terminal.wait_for("Game over")
    leave(terminal)
    keys = "HOLD LEFT RIGHT ROTATE_CLOCKWISE ROTATE HALF_TURN SOFT_DROP DROP"
    assert actions(replayed())[:8] == [getattr(Tetris, key) for key in keys.split()]
    assert saved().is_over
    assert replayed().game == saved()


@pytest.mark.parametrize("preset", ["research", "placements"])
def test_aimed_tetris_to_its_end(play, preset):
    spec = f"tetris(preset={preset},seed=1)"
    terminal, game = play(f"{spec} --replay replay.json"), gridrules.make(spec)
    hint = bots.make("hint").act(game)
    game.step(hint)
    cells = {divmod(cell, game.cols) for cell in game.last_step.locked}
    terminal.send("h")
    terminal.wait_until(lambda: in_well(terminal, game, "<>") == cells)
    terminal.send(" " + UP + LEFT * 9 + " " * 200)
    terminal.wait_for("Game over")
    leave(terminal)
    first, second, *_ = actions(replayed())
    game.step(second)
    assert first == hint
    assert min(cell % game.cols for cell in game.last_step.locked) == 0
    assert replayed().game.is_over


@pytest.mark.parametrize("preset", ["research", "placements"])
def test_the_keys_can_aim_at_every_legal_action(preset):
    game = Tetris(preset=preset, seed=2)
    bots.make("random").play(game, 6)
    aim = Aim(game)
    keys = [aim.tuck, aim.hold, lambda: aim.rotate(1), lambda: aim.shift(-1), lambda: aim.shift(1)]
    reached = [aim.choice.action]
    for action in reached:
        for key in keys:
            aim.point_at(action)
            key()
            if aim.choice.action not in reached:
                reached.append(aim.choice.action)
    assert sorted(reached) == game.legal_actions()


def test_the_bot_plays_a_resumed_save_with_the_clock_stopped(play):
    game = gridrules.make("crossclear(seed=6)")
    game.advance(5000)
    Path("old.json").write_text(game.save())
    terminal = play("crossclear --resume old.json --bot random --speed 1000")
    terminal.send("b")
    terminal.wait_for("You won|Game over")
    terminal.send("s")
    terminal.wait_for("Saved to .*old.json")
    leave(terminal)
    bots.make("random").play(game)
    assert saved("old.json") == game


def test_a_shrunken_window_stops_play_and_the_save_key_finds_a_new_name(play):
    Path("gridrules-2048-7.json").write_text("mine")
    terminal = play("2048(rows=8,cols=8,seed=7)")
    terminal.resize(70, 10)
    terminal.wait_for(r"(?s)too small: this needs 59 x 21.*70\s+x\s+10")
    terminal.send(LEFT + UP + "s")
    terminal.wait_until(Path("gridrules-2048-7-2.json").exists)
    terminal.resize(80, 24)
    terminal.wait_for("Saved to .*gridrules-2048-7-2.json")
    leave(terminal)
    assert saved("gridrules-2048-7-2.json") == gridrules.make("2048(rows=8,cols=8,seed=7)")
    assert Path("gridrules-2048-7.json").read_text() == "mine"


def test_a_small_window_is_refused(play):
    terminal = play("tetris(preset=guideline) --save save.json", wait=False, size=(80, 23))
    status, complaint = terminal.finish()
    assert status == 1
    assert re.fullmatch(r"gridrules: the window is too small: .* x 24 .* 80 x 23\n", complaint)
    assert (terminal.text.strip(), os.listdir()) == ("", [])


@pytest.mark.parametrize(
    ("way", "status", "complaint"),
    [
        ("\x03", 130, "interrupted"),
        ("SIGTERM", 143, "stopped by SIGTERM"),
        ("SIGHUP", 129, "stopped by SIGHUP"),
    ],
)
def test_a_stop_restores_the_terminal_and_saves_while_the_bot_thinks(play, way, status, complaint):
    terminal = play(f"samegame(preset=standard) --bot {SLOW_BOT} --save save.json")
    terminal.send("h")
    terminal.wait_for("Thinking")
    assert not terminal.is_restored()
    if way.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, way))
    else:
        terminal.send(way)
    assert terminal.finish() == (status, f"gridrules: {complaint}\n")
    assert terminal.is_restored()
    assert saved().name == "samegame"


def test_a_failure_in_a_key_restores_the_terminal(play):
    setup = "from gridrules._cli.play.session import Session; Session.undo = lambda _: int('x')"
    terminal = play("2048 --save save.json", setup=setup)
    terminal.send("u")
    status, complaint = terminal.finish()
    assert (status, complaint.count("\n")) == (1, 1)
    assert terminal.is_restored()
    assert saved().name == "2048"


def test_a_terminal_that_goes_without_a_signal_ends_the_game(play):
    terminal = play("2048 --save save.json", setup="signal.signal(signal.SIGHUP, signal.SIG_IGN)")
    terminal.hang_up()
    status, complaint = terminal.finish()
    assert (status, complaint.count("\n")) == (1, 1)
    assert saved().name == "2048"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("2048", "needs a terminal, and stdin is not one"),
        ("", "name a game"),
        ("2048 --bot bcts", "bcts"),
        ("--resume save.json --replay new.json", "a save lacks the earlier moves"),
        ("tetris --resume save.json", "not the game that was named"),
        ("2048(rows=5) --resume save.json", "not the game that was named"),
        ("--resume replay.json --save replay.json", "already uses this file"),
        ("2048 --save new.json --replay new.json", "already uses this file"),
        ("2048 --save save.json", "holds a game: go on from it with --resume"),
        ("2048 --replay replay.json", "holds a game"),
        ("2048 --replay save.json", "holds a game"),
        ("--resume save.json --save replay.json", "holds a game"),
        ("2048 --save nowhere/new.json", "nowhere"),
    ],
)
def test_a_refusal_is_one_line(line, reason, capsys, monkeypatch):
    Path("save.json").write_text(gridrules.make("2048").save())
    Path("replay.json").write_text(Replay("2048").save())
    with open(os.devnull) as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        assert main(["play", *line.split()]) == 1
    (complaint,) = capsys.readouterr().err.splitlines()
    assert reason in complaint
    assert sorted(os.listdir()) == ["replay.json", "save.json"]


def test_a_game_is_resumed_into_its_own_files(play):
    for start in "2048", "--resume replay.json":
        terminal = play(f"{start} --save save.json --replay replay.json")
        terminal.send(LEFT + UP + "s" + RIGHT + DOWN)
        leave(terminal)
    assert sorted(os.listdir()) == ["replay.json", "save.json"]
    assert replayed().game == saved()


def test_a_game_that_another_terminal_saved_meanwhile_is_kept(play):
    terminal, theirs = play("2048 --save save.json"), gridrules.make("samegame")
    Path("save.json").write_text(theirs.save())
    leave(terminal)
    assert (saved().name, saved("save.old.json")) == ("2048", theirs)
    assert "save.old.json" in terminal.text


@pytest.mark.parametrize(
    "line",
    [
        "run 2048 --bot random --games 1 --replay",
        "versus --bot random --bot random --matches 1 --max-turns 2 --replay",
        "replay other.json --gif",
    ],
)
def test_no_other_command_loses_a_players_game(line, capsys):
    Path("other.json").write_text(Replay("2048").save())
    games = {"mine.old.json": gridrules.make("tetris"), "mine.old-2.json": Replay("tetris")}
    for kept, game in games.items():
        Path("mine.json").write_text(game.save())
        assert main([*line.split(), "mine.json"]) == 0
        assert kept in capsys.readouterr().err
    assert all(Path(kept).read_text() == game.save() for kept, game in games.items())


def test_undo_takes_back_a_piece_that_the_clock_locked_and_its_time():
    played = session.Session(Replay("tetris"), record=True)
    played.advance(100)
    played.step(Tetris.DROP)
    played.advance(100)
    played.step(Tetris.LEFT)
    while played.game.board.astype(bool).sum() < 8:
        played.advance(250)
    played.advance(30)
    assert played.undo()
    assert played.replay().inputs == [("advance", 100), ("step", Tetris.DROP)]
    assert played.replay().game == played.game


@pytest.mark.parametrize("halt", ["is_paused", "shows_help", "is_cramped"])
def test_the_clock_stands_still_while_play_is_halted(halt):
    start = Replay("crossclear")
    flags = Namespace(resume=None, save=None, replay=None)
    with Adviser(bots.make("random")) as adviser:
        console = Console(start, adviser, Outputs(flags, start), speed=1)
        for is_halted, ms in (False, 100), (True, 20), (False, 3):
            setattr(console, halt, is_halted)
            console.tick(ms)
    assert console.session.game.time_left_ms == start.game.time_limit_ms - 103


def test_undo_reaches_back_only_so_far(monkeypatch):
    monkeypatch.setattr(session, "MAX_UNDOS", 3)
    played = session.Session(Replay("2048"), record=False)
    for _ in range(5):
        played.step(played.game.legal_actions()[0])
    assert [played.undo() for _ in range(4)] == [True, True, True, False]
    assert played.game.moves == 2
