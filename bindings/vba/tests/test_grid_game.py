"""The class, imported into a user's own workbook as the manual says."""

import ctypes
import re

import manual
import pytest
from excel import Excel
from pyopenvba.exceptions import VBARuntimeError
from sheets import write_dellacherie_weights
from windows import ROOT, Windows, native_library, place_dll

import gridrules

MANUAL = (ROOT / "docs/excel.md").read_text(encoding="utf-8")


@pytest.fixture
def excel(tmp_path):
    place_dll(tmp_path, 64)
    with Excel.with_imported_modules(tmp_path) as excel:
        excel.app.add_module("Public game As New GridGame", name="Globals")
        yield excel


def run(excel, *lines):
    """Run lines of VBA, which may use `game` and give a `Result`."""
    excel.app.add_module("\n".join(["Function Result()", *lines, "End Function"]), name="Lines")
    return excel.run("Result")


def is_alive(handle):
    return native_library().gr_value(handle, b"score", ctypes.byref(ctypes.c_double())) == 0


@pytest.mark.parametrize("page", manual.pages("vb", "README"))
def test_the_readmes_example(excel, page):
    (example,) = manual.blocks(page, "vb")
    excel.app.add_module(example, name="Example")
    excel.run("Play2048")
    game = gridrules.make("2048", seed=7)
    gridrules.bots.make("expectimax", depth=2).play(game, max_moves=20)
    assert excel.value("A1:D4") == game.board.tolist()


@pytest.mark.parametrize("page", manual.pages("vb", "excel"))
def test_the_manuals_example(excel, page):
    (example,) = manual.blocks(page, "vb")
    excel.app.add_module(example, name="Example")
    excel.run("PlaySameGame")
    game = gridrules.make("samegame", seed=7, rows=14, cols=14, colors=4)
    while not game.is_over:
        game.step(game.legal_actions()[0])
    assert excel.value("A1") == game.score
    assert excel.value("A2:N15") == game.board.tolist()
    excel.run("FollowHints")
    assert excel.value("A1") > 0


def test_the_manual_names_every_stand_in():
    names = [
        name for owner in (Windows, Excel) for name in vars(owner) if re.match("[A-Z][a-z]", name)
    ]
    assert "LoadLibraryW" in names
    assert [name for name in names if f"{name}`" not in MANUAL] == []


def test_every_declare_names_an_export(excel):
    declares = excel.vba.module("GridRulesApi").parsed.declares
    assert declares
    assert [one.name for one in declares if not hasattr(native_library(), one.name)] == []


def test_a_board_goes_from_cells_and_back(excel):
    run(
        excel,
        'Range("A1").Value = 1: Range("C1").Value = " 1 ": Range("B2").Value = 5',
        'game.DealBoard "2048(seed=3)", Range("A1:C2").Value',
        "game.Play 0",
        'Range("E1").Resize(game.Rows, game.Cols).Value = game.Board',
    )
    game = gridrules.make("2048", seed=3, board=[[1, 0, 1], [0, 5, 0]])
    game.step(0)
    assert excel.value("E1:G2") == game.board.tolist()


def test_a_board_as_text_and_the_names_of_actions(excel):
    titled = 'ChrW(233) & "chec" & vbCrLf & "2 4" & vbCrLf & "8 16"'
    run(excel, 'game.DealText "tetris", "v115@vhDxOJTtB1wBAAA", "", 2')
    run(excel, 'Range("A1:J20").Value = game.Board')
    assert excel.value("A20:E20") == [[1, 1, 1, 1, 0]]
    assert run(excel, f'Result = game.DealText("2048", {titled})') == ""
    run(excel, 'Range("A1:B2").Value = game.Board')
    assert excel.value("A1:B2") == [[1, 2], [3, 4]]
    assert run(excel, "Result = game.ActionName(2)") == "right"


def test_a_game_in_words(excel):
    game = gridrules.read_game("2 0\n4 0", "2048")
    run(excel, 'game.DealText "2048", "2 0" & vbLf & "4 0"')
    assert run(excel, 'Result = game.ParseAction("Not left " & ChrW(8212) & " [Right]")') == 2
    assert run(excel, "Result = game.WhyIllegal(0)") == game.why_illegal(0)
    assert not run(excel, "Result = game.WhyIllegal(2)")
    assert run(excel, "Result = game.RulesText") == game.rules_text()
    assert run(excel, "Result = game.Labelled") == game.render(labels=True)


def test_figures_and_saves_match_python(excel):
    game = gridrules.make("tetris", seed=2**64 - 1)
    run(excel, f'game.Deal " Tetris ( seed = {game.seed} )"', "game.Play 3", "game.Advance 1500")
    run(excel, f'game.Reseed "{2**63 + 1}", "{2**64 - 2}"')
    game.step(3)
    game.advance(1500)
    game.reseed(2**63 + 1, 2**64 - 2)
    for member, expected in {
        "Picture": game.picture.tolist(),
        "NumActions": game.num_actions,
        "Moves": game.moves,
        "LegalActions": game.legal_actions(),
        "Seed": str(game.seed),
        'Text("episode")': str(game.episode),
        'List("cleared_rows")': [],
        "SaveText()": game.save(),
    }.items():
        assert run(excel, f"Result = game.{member}") == expected, member


def test_a_replay_is_held_to_its_deal(excel):
    replay = gridrules.Replay("samegame(rows=1,cols=4,colors=1)")
    replay.step(0)
    verify = 'game.Verify "{}", "samegame(rows=1,cols=4,colors=1,seed={})"'
    text = replay.save().replace('"', '""')
    assert run(excel, verify.format(text, 0), "Result = game.Score") == 8
    with pytest.raises(VBARuntimeError, match="the replay is of"):
        run(excel, verify.format(text, 1))


def test_play_tells_whether_it_was_legal(excel):
    run(excel, 'Range("A1").Value = 1: Range("B1").Value = 2: Range("A2").Value = 3')
    run(excel, 'game.DealBoard "2048", Range("A1:B2").Value')
    assert run(excel, "Result = Array(game.Play(0), game.Play(2))") == [False, True]


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ('game.Deal "chess"', "SPEC", "chess"),
        ('game.Deal "2048(rows=99)"', "SPEC", "rows"),
        ('game.Deal "2048" & ChrW(233)', "TEXT", "UTF-8"),
        ("game.Play 4", "ACTION", "4"),
        ('game.Restore "{"', "SAVE", "save"),
        ('game.Restore "{""format"":""gridrules-save"",""version"":2}"', "SAVE", "later release"),
        ('Result = game.Value("height")', "ARGUMENT", "height"),
        ('game.DealBoard "2048", Array(1, 2)', "BOARD", "two-dimensional"),
        (
            'Range("B1").Value = 1.5: game.DealBoard "2048", Range("A1:B2").Value',
            "BOARD",
            "column 2",
        ),
        ('game.DealText "2048", "2 2" & vbLf & "2 ?"', "BOARD", "line 2"),
        ('game.DealText "2048", ""', "BOARD", "no row"),
        ("game.ActionName 4", "ACTION", "4"),
        ("game.WhyIllegal 4", "ACTION", "4"),
        ('game.ParseAction "left or up"', "ACTION", "both"),
        ('game.Hint "oracle"', "SPEC", "oracle"),
        ('game.Hint "beam"', "BOT", "SameGame"),
        ('game.Hint "linear"', "WEIGHTS", "needs weights"),
        ("Dim other As New GridGame: other.Hint", "HANDLE", "Deal"),
        ("Dim other As New GridGame: other.Play 0", "HANDLE", "Deal"),
    ],
)
def test_a_failure_raises_its_cause_and_changes_nothing(excel, line, code, cause):
    before = run(excel, 'game.Deal "2048(seed=7)"', "Result = game.SaveText()")
    with pytest.raises(VBARuntimeError) as failure:
        run(excel, line)
    assert cause in failure.value.description
    assert failure.value.number == excel.app.evaluate(f"GRIDRULES_ERROR - GR_ERROR_{code}")
    assert run(excel, "Result = game.SaveText()") == before


def test_weights_are_read_from_a_path_in_any_script(excel, tmp_path):
    # Letters of two, three and four bytes in UTF-8. VBA holds the last as a surrogate pair.
    path = tmp_path / "\xe9\u0416\u91cd\uac00\U0002000b.json"
    write_dellacherie_weights(path)
    units = memoryview(path.stem.encode("utf-16")[2:]).cast("H")
    name = " & ".join(f"ChrW({unit})" for unit in units)
    run(excel, 'game.Deal "tetris(preset=research)"')
    for _ in range(5):
        action = run(excel, f'Result = game.Hint("linear", "{tmp_path}/" & {name} & ".json")')
        assert action == run(excel, 'Result = game.Hint("dellacherie")')
        assert run(excel, f"Result = game.Play({action})")


def test_a_bot_is_kept_between_hints_and_freed_with_its_game(excel):
    asked = []

    def gr_hint(bot, *rest):
        asked.append(bot.value)
        return native_library().gr_hint(bot, *rest)

    excel.windows.replaced_exports["gr_hint"] = gr_hint
    run(excel, 'game.Deal "2048"', "game.Hint", "game.Hint", 'game.Hint "random"')
    run(excel, "Set game = Nothing")
    assert asked[0] == asked[1] != asked[2]
    assert 0 not in [native_library().gr_free(bot) for bot in asked]


def test_handles_are_freed_for_the_user(excel):
    replaced = run(excel, 'game.Deal "2048"', "Result = game.Handle")
    kept = run(excel, 'game.Deal "tetris"', "Result = game.Handle")
    clone = run(excel, "Dim twin: Set twin = game.Clone()", "twin.Play 3", "Result = twin.Handle")
    assert [is_alive(handle) for handle in (replaced, kept, clone)] == [False, True, False]
    assert run(excel, "Result = game.Moves") == 0
    run(excel, "Set game = Nothing")
    assert not is_alive(kept)
