"""`gridrules play`, played through a pseudo-terminal."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gridrules
from gridrules import Replay, Tetris, bots

if os.name == "posix":
    from pseudo_terminal import DOWN, LEFT, RIGHT, UP, Terminal

SAVE, REDO = "\x13", "\x19"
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


def command(line):
    words = [sys.executable, "-m", "gridrules", *line.split()]
    return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)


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
    terminal.wait_for("Cross Clear .* Level 2")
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
    terminal.send("p" + SAVE)
    terminal.wait_for("Paused +Saved")
    paused = saved()
    assert paused.moves == 0
    terminal.send(LEFT + " " + SAVE + "u")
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


def test_the_bot_plays_a_resumed_save_with_the_clock_stopped(play):
    game = gridrules.make("crossclear(seed=6)")
    game.advance(5000)
    Path("old.json").write_text(game.save())
    terminal = play("crossclear --resume old.json --bot random --speed 1000")
    terminal.send("b")
    terminal.wait_for("You won|Game over")
    terminal.send(SAVE)
    terminal.wait_for("Saved to .*old.json")
    leave(terminal)
    bots.make("random").play(game)
    assert saved("old.json") == game


def test_a_shrunken_window_stops_play_and_the_save_key_finds_a_new_name(play):
    Path("gridrules-2048-7.json").write_text("mine")
    terminal = play("2048(rows=8,cols=8,seed=7)")
    terminal.resize(70, 10)
    terminal.wait_for(r"(?s)too small: this needs 59 x 21.*70\s+x\s+10")
    terminal.send(LEFT + UP + SAVE)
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


def test_a_file_that_cannot_be_written_loses_neither_the_game_nor_the_other_file(play):
    os.mkdir("gone")
    terminal = play("2048(seed=1) --save gone/save.json --replay replay.json")
    os.rmdir("gone")
    terminal.send(LEFT + UP + SAVE)
    terminal.wait_for("Not saved: No such file")
    terminal.send("nn")
    terminal.wait_for("No new game: .*gone/save.json")
    terminal.send("q")
    status, complaint = terminal.finish()
    assert (status, complaint.count("\n")) == (1, 1)
    assert terminal.is_restored()
    assert replayed().game.seed == 1
    assert actions(replayed())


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
def test_a_refusal_is_one_line(line, reason):
    Path("save.json").write_text(gridrules.make("2048").save())
    Path("replay.json").write_text(Replay("2048").save())
    done = command(f"play {line}")
    assert done.returncode == 1
    (complaint,) = done.stderr.splitlines()
    assert reason in complaint
    assert sorted(os.listdir()) == ["replay.json", "save.json"]


def test_a_game_is_resumed_into_its_own_files(play):
    for start in "2048", "--resume replay.json":
        terminal = play(f"{start} --save save.json --replay replay.json")
        terminal.send(LEFT + UP + SAVE + RIGHT + DOWN)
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
def test_no_other_command_loses_a_players_game(line):
    Path("other.json").write_text(Replay("2048").save())
    games = {"mine.old.json": gridrules.make("tetris"), "mine.old-2.json": Replay("tetris")}
    for kept, game in games.items():
        Path("mine.json").write_text(game.save())
        done = command(f"{line} mine.json")
        assert done.returncode == 0
        assert kept in done.stderr
    assert all(Path(kept).read_text() == game.save() for kept, game in games.items())


def test_wasd_slides_and_only_ctrl_s_saves(play):
    terminal, game = play("2048(seed=1)"), gridrules.make("2048(seed=1)")
    for action in [game.UP, game.LEFT, game.DOWN, game.RIGHT] * 2:
        game.step(action)
    terminal.send("wasdWASD")
    terminal.wait_for(f"Moves {game.moves}")
    assert os.listdir() == []
    terminal.send(SAVE)
    leave(terminal)
    assert saved("gridrules-2048-1.json") == game


def test_wasd_moves_the_cursor(play):
    Path("board.txt").write_text("1 2 3\n4 5 6\n7 7 8\n")
    terminal = play("samegame --board board.txt")
    for key, letter in zip("wasd", "BADE", strict=True):
        terminal.send(key)
        terminal.wait_for(rf"\[{letter}\]")


def test_both_redo_keys_make_undone_moves_again(play):
    terminal, game = play("2048(seed=1) --save save.json"), gridrules.make("2048(seed=1)")
    played = bots.make("random").play(game, 3)
    terminal.send("".join([LEFT, UP, RIGHT, DOWN][action] for action in played) + "uu")
    terminal.send("r" + REDO + "r")
    terminal.wait_for("Nothing to redo")
    leave(terminal)
    assert saved() == game


def test_a_new_game_asks_first_and_keeps_the_stored_one(play):
    terminal = play("2048(rows=3,seed=1) --save save.json --replay replay.json")
    game = gridrules.make("2048(rows=3,seed=1)")
    first, second = (
        [LEFT, UP, RIGHT, DOWN][action] for action in bots.make("random").play(game, 2)
    )
    terminal.send(first + "n")
    terminal.wait_for(r"New game\?")
    terminal.send(second + "n")
    terminal.wait_for(r"(?s)Moves 2.*New game\?")
    terminal.send("n")
    terminal.wait_for("Moves 0")
    assert saved() == replayed().game == game
    # A deal that nobody has played goes with no question, and leaves no file.
    terminal.send("n")
    leave(terminal)
    assert (saved().rows, saved().moves) == (3, 0)
    assert replayed().game == saved()
    assert saved("save.old.json") == Replay.load(Path("replay.old.json").read_text()).game == game
    assert len(os.listdir()) == 4


def test_a_new_game_has_no_given_position_and_leaves_a_resumed_save_alone(play):
    options = {"preset": "guideline", "level": 3, "seed": 10**6}
    game = Tetris(**options, queue="OOO", hold="I", combo=2, board=[[9] * 9 + [0]])
    Path("mine.json").write_text(game.save())
    terminal = play("--resume mine.json")
    terminal.send("n" + SAVE)
    name = terminal.wait_for(r"Saved to .*(gridrules-tetris-\d+.json)")[1]
    leave(terminal)
    assert saved("mine.json") == game
    assert saved(name).seed != game.seed
    assert saved(name).spec == Tetris(**options | {"seed": saved(name).seed}).spec
    assert not saved(name).board.any()


def test_a_finished_game_is_followed_by_a_new_one_at_once(play):
    Path("board.txt").write_text("1 1\n1 1\n")
    terminal = play("samegame --board board.txt")
    terminal.send(" ")
    terminal.wait_for("You won +n new game")
    terminal.send("n")
    terminal.wait_for("Moves 0")


@pytest.mark.parametrize("keys", [" u", "bb"])
def test_the_clock_waits_after_an_undo_and_after_the_bot(play, keys):
    terminal, game = play("tetris(seed=5)"), gridrules.make("tetris(seed=5)")
    terminal.send(keys)
    terminal.wait_for("Waiting +The clock starts")
    terminal.send(LEFT)
    terminal.wait_until(lambda: any(row >= 3 for row, _ in in_well(terminal, game, "@@")))
    assert "Waiting" not in terminal.text


def test_a_held_key_repeats_where_releases_are_reported(play):
    spec = "tetris(preset=guideline,queue=O)"
    terminal, game = play(f"{spec} --replay replay.json", releases=True), gridrules.make(spec)
    terminal.wait_until(lambda: b"\x1b[>" in terminal.output)
    terminal.send(LEFT)
    terminal.wait_until(lambda: (39, 0) in in_well(terminal, game, "::"))
    # Left is let go, and Space is pressed, repeated by the terminal and let go.
    terminal.send("\x1b[1;1:3D\x1b[32u\x1b[32;1:2u\x1b[32;1:3u")
    # Right is held as the window loses the focus. A repeat would come long before the piece falls.
    terminal.send(RIGHT + "\x1b[O")
    terminal.wait_until(lambda: any(row >= 21 for row, _ in in_well(terminal, game, "@@")))
    leave(terminal)
    assert actions(replayed()) == [Tetris.LEFT] * 4 + [Tetris.DROP, Tetris.RIGHT]


def test_a_terminal_that_answers_nothing_can_play_tetris(play):
    terminal = play("tetris --replay replay.json", releases=None)
    terminal.send(LEFT)
    leave(terminal)
    assert actions(replayed()) == [Tetris.LEFT]


def test_a_highlighted_tile_is_a_lighter_shade_of_itself(play):
    Path("board.txt").write_text("2 2\n2 2\n")
    terminal = play("samegame --board board.txt")
    own = gridrules.make("samegame", board=[[2, 2]]).tiles()[0].fill

    def check(mark):
        x, y = terminal.find(mark)
        shown = bytes.fromhex(terminal.screen.buffer[y][x + 1].bg)
        assert all(new > old for new, old in zip(shown, own, strict=True))
        assert shown[0] < shown[1] < shown[2]

    check("[B]")
    check("(B)")
    terminal.send("h")
    check(">B<")


def test_a_terminal_without_24_bit_colour_gets_256_colours(play):
    terminal = play("samegame", env={"COLORTERM": ""})
    assert b"48;5;" in terminal.output
    assert b"48;2;" not in terminal.output


def test_a_save_from_before_later_moves_is_listed_as_older(play):
    for keys, is_older in [(" " + SAVE, False), (SAVE + " ", True), (SAVE + " " + SAVE, False)]:
        terminal = play("tetris")
        terminal.send(keys)
        leave(terminal)
        assert re.search(r"save +gridrules-tetris-", terminal.text)
        assert ("older" in terminal.text) == is_older


def match(name="match.json"):
    return gridrules.Versus.load(Path(name).read_text())


def test_a_match_to_its_end_with_garbage_undo_and_a_new_one(play):
    Path("well.txt").write_text(".XXXXXXXXX\n" * 6)
    spec = "versus(rules=league,seed=7,queue=IOOOOOO)"
    terminal = play(f"{spec} --board well.txt --bot stacker --replay match.json")
    terminal.send("u")
    terminal.wait_for("Nothing to undo")
    terminal.send(" ")
    # Four rows, and one more for clearing garbage.
    terminal.wait_for("Waiting +5")
    left, floor = terminal.find("└")
    assert [line[left] for line in terminal.screen.display[floor - 6 : floor]] == [*"│#####"]
    terminal.send(" ")
    terminal.wait_for("Turns +2")
    terminal.send("u")
    terminal.wait_for("(?s)Waiting +5.*Turns +1")
    terminal.send("r" + " " * 30)
    terminal.wait_for("You lost")
    terminal.send("n")
    terminal.wait_for("Turns +0")
    leave(terminal)
    lost = match("match.old.json")
    assert (lost.winner, lost.replay(0).inputs[2][:2]) == (1, ("rise", 5))
    assert (match().turns, "rules=league" in repr(match())) == (0, True)


def test_a_match_is_hinted_saved_resumed_and_ended_by_the_bot(play):
    terminal = play("versus(seed=3,max_turns=12) --bot stacker --speed 1000")
    game = gridrules.Versus(seed=3).games[0]
    hint = set(bots.make("stacker").placement(game).cells)
    terminal.send("h")
    terminal.wait_until(lambda: in_well(terminal, game, "<>") == hint)
    terminal.send("c ")
    terminal.wait_for("Turns +1")
    terminal.send(SAVE)
    leave(terminal)
    name = "gridrules-versus-3.json"
    assert match(name).inputs[0][0][2]
    assert "not the game that was named" in command(f"play tetris --resume {name}").stderr

    terminal = play(f"versus --resume {name} --save {name} --bot stacker --speed 1000")
    terminal.wait_for("Paused")
    terminal.send("b")
    terminal.wait_for("Draw")
    leave(terminal)
    assert (match(name).turns, os.listdir()) == (12, [name])


@pytest.mark.parametrize("name", ["versus", "tetris"])
def test_the_spin_of_another_piece_has_its_name(play, name):
    # The O falls no further, and can move no way.
    Path("nook.txt").write_text("....XX....\n" + "...X..X...\n" * 2 + "...XXXX...\n" * 20)
    options = "preset=guideline,rules=league,queue=OO"
    terminal = play(f"{name}({options}) --board nook.txt --bot random")
    terminal.send(" ")
    terminal.wait_for("Mini O-spin")
    leave(terminal)


def test_no_key_waits_for_a_slow_opponent_and_undo_takes_a_lone_piece_back(play):
    terminal = play("versus(seed=3) --bot attacker(width=100000) --save match.json")
    terminal.send(" ")
    terminal.wait_for("opponent is thinking")
    terminal.send(" u")
    terminal.wait_for("The clock starts with your next move")
    leave(terminal)
    assert match().turns == 0


def test_a_hint_that_is_asked_for_early_is_for_the_next_piece(play):
    terminal = play("versus(seed=3) --bot stacker")
    terminal.send("   h")
    terminal.wait_for("(?s)Turns +3.*Hint: ")
    leave(terminal)
