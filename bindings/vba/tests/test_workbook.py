"""What holds across the sheets: seeds, saving, resets, keys, and the static analyser."""

import re

import pytest
from excel import Excel
from pyopenvba import ExcelFile
from pyvbaanalysis import analyze_workbook
from sheets import ASSERT_SHOWS, click_cell, deal, stored
from windows import ROOT

import gridrules

LARGEST_SEED = 2**64 - 1
# The methods of IUnknown and IDispatch, which every VBA object has already.
COM_NAMES = "QueryInterface|AddRef|Release|GetTypeInfoCount|GetTypeInfo|GetIDsOfNames|Invoke"


def make_a_move(excel, game):
    if game.name == "2048":
        action = game.legal_actions()[0]
        excel.press(["LEFT", "UP", "RIGHT", "DOWN"][action])
        game.step(action)
    elif game.name == "tetris":
        excel.press("~")
        excel.press("DOWN")
        game.step(game.DROP)
    else:
        click_cell(excel, game, game.legal_actions()[0])


def test_the_analyser_finds_nothing(workbook):
    findings = analyze_workbook(workbook)
    assert "GridGame" in findings
    assert {module: found for module, found in findings.items() if found} == {}


def test_no_procedure_has_a_name_of_coms(workbook):
    clash = re.compile(rf"\b(?:Sub|Function|Property \w+) (?:{COM_NAMES})\(", re.IGNORECASE)
    with ExcelFile(workbook) as file:
        sources = {module.name: module.source for module in file.vba_project().modules}
    assert "GridGame" in sources
    assert [name for name, source in sources.items() if clash.search(source)] == []


@pytest.mark.parametrize("sheet", ASSERT_SHOWS)
def test_a_double_click_reaches_excel_only_in_a_cell_for_typing(excel, sheet):
    deal(excel, sheet, 7)
    locked = ["Board", "NewGame", "Seed", "Status"]
    typed = ["TypedSeed", "TypedBot", "TypedWeights"]
    assert [name for name in locked + typed if excel.double_click(name)] == typed


def test_a_double_click_on_the_users_own_sheet_is_left_alone(workbook):
    with Excel(workbook) as excel:
        excel.app.add_module("Sub AddSheet()\nWorksheets.Add\nEnd Sub", name="Own")
        excel.run("AddSheet")
        assert excel.double_click("B2")


def test_games_survive_a_reset_and_reopening_in_32_bit_excel(excel, workbook):
    games = {}
    for sheet, assert_shows in ASSERT_SHOWS.items():
        deal(excel, sheet, LARGEST_SEED)
        assert excel.value("Seed") == str(LARGEST_SEED)
        game = games[sheet] = gridrules.make(sheet.replace(" ", "").lower(), seed=LARGEST_SEED)
        make_a_move(excel, game)
        excel.reset_vba()
        assert not excel.app.evaluate("ClockIsRunning()")
        make_a_move(excel, game)
        assert_shows(excel, game)
    saved = excel.save(workbook.with_name("Ann's games.xlsm"))
    assert not excel.is_looping

    with Excel(saved, bits=32) as reopened:
        for sheet, game in reversed(games.items()):
            reopened.show(sheet)
            make_a_move(reopened, game)
            ASSERT_SHOWS[sheet](reopened, game)
        assert reopened.take_messages() == []


@pytest.mark.parametrize("sheet", ASSERT_SHOWS)
def test_a_game_that_an_earlier_release_kept_plays_on(excel, sheet):
    name = sheet.replace(" ", "").lower()
    game = gridrules.make(name, seed=7)
    game.step(game.DROP if name == "tetris" else game.legal_actions()[0])
    excel.show(sheet)
    kept = (ROOT / f"fixtures/v1/workbook/{name}.json").read_text()
    excel.cell("SavedGame").vba_set("Value", kept)
    excel.reset_vba()
    excel.click("Status")
    make_a_move(excel, game)
    ASSERT_SHOWS[sheet](excel, game)


def test_a_blank_seed_deals_a_fresh_game_each_time(excel):
    deal(excel, "2048", "")
    seeds = set()
    for _ in range(3):
        excel.click("NewGame")
        seed = int(excel.value("Seed"))
        ASSERT_SHOWS["2048"](excel, gridrules.make("2048", seed=seed))
        seeds.add(seed)
    assert len(seeds) == 3


@pytest.mark.parametrize("typed", [" 42 ", "042", "42\N{NO-BREAK SPACE}"])
def test_a_seed_as_people_type_it(excel, typed):
    deal(excel, "2048", 1)
    deal(excel, "2048", typed)
    assert excel.value("Seed") == "42"


@pytest.mark.parametrize("typed", ["abc", "-1", "1.5", "1,rows=2", LARGEST_SEED + 1])
def test_a_bad_seed_is_explained_and_changes_nothing(excel, typed):
    deal(excel, "2048", 1)
    deal(excel, "2048", typed)
    (message,) = excel.take_messages()
    assert "seed" in message
    assert stored(excel).seed == 1


@pytest.mark.parametrize("damage", [('"version":1', '"version":2'), ("}", "")])
def test_a_save_that_cannot_be_opened_is_left_alone(excel, damage):
    deal(excel, "2048", 2)
    readable = excel.value("SavedGame")
    unreadable = readable.replace(*damage)
    excel.cell("SavedGame").vba_set("Value", unreadable)
    excel.reset_vba()
    excel.press("LEFT")
    assert len(excel.take_messages()) == 1
    excel.click("NewGame")
    game = gridrules.make("2048", seed=2)
    for _ in range(2):
        make_a_move(excel, game)
        ASSERT_SHOWS["2048"](excel, game)
        excel.reset_vba()
    assert excel.value("SavedGame") == unreadable

    # As after an upgrade.
    excel.cell("SavedGame").vba_set("Value", readable)
    excel.click("Status")
    ASSERT_SHOWS["2048"](excel, gridrules.make("2048", seed=2))
    excel.cell("SpareGame").vba_get("ClearContents")


@pytest.mark.parametrize("reset_first", [False, True])
@pytest.mark.parametrize("event", ["Workbook_Deactivate", "Workbook_BeforeClose"])
def test_leaving_the_workbook_frees_the_keys_and_stops_the_clock(excel, event, reset_first):
    deal(excel, "Tetris", 7)
    excel.press("~")
    assert excel.is_looping
    if reset_first:
        excel.reset_vba()
    excel.raise_event(event, *[False] * event.endswith("Close"))
    assert (excel.hotkeys, excel.timers, excel.is_looping) == ({}, [], False)


def test_leaving_a_sheet_frees_its_keys_and_stops_its_clock(excel):
    for sheet in ("2048", "Tetris"):
        deal(excel, sheet, 7)
        excel.press("~")
        assert "{LEFT}" in excel.hotkeys
        excel.show("SameGame")
        assert (excel.hotkeys, excel.is_looping) == ({}, False)
