//! Specs, options, boards and outcomes as people get them wrong.

use gridrules::{AnyGame, Board, ErrorKind, Game, Outcome, tetris, twenty48};

use crate::common::{assert_refused, given, make, with_board};
use crate::specs::SPECS;

#[test]
fn case_spaces_and_a_byte_order_mark_do_not_matter() {
    for text in [
        " CrossClear ( Seed = 7 , ROWS=5 )\r\n",
        "\u{feff}cross clear(seed=7,rows=5,)",
        "cross-clear(rows=05,seed=+7)",
    ] {
        assert_eq!(make(text), make("crossclear(seed=7,rows=5)"));
    }
    assert_eq!(
        make("tetris()"),
        make("Tetris(preset=BASIC,rows=20,cols=10)")
    );
}

#[test]
fn a_games_spec_deals_it_again() {
    for game in SPECS.iter().map(|spec| make(spec)) {
        assert_eq!(make(&game.spec().to_string()), game);
    }
}

#[test]
fn bad_specs_name_their_cause() {
    for (spec, cause) in [
        ("", "there is no game \"\""),
        (
            "chess",
            "there is no game \"chess\": the games are 2048, samegame",
        ),
        ("2048(seed=1", "must end with \")\""),
        ("2048(seed)", "expected key=value"),
        ("2048(seed=1, SEED=2)", "twice"),
        ("2048(seed=)", "seed must be a whole number"),
        ("2048(seed=-1)", "seed must be a whole number"),
        (
            "2048(episode=18446744073709551616)",
            "episode must be a whole number",
        ),
        ("2048(rows=1)", "rows must be a whole number from 2 to 8"),
        ("2048(cols=260)", "cols must be a whole number from 2 to 8"),
        ("2048(rows=4.5)", "not \"4.5\""),
        ("2048(colors=3)", "2048 has no option \"colors\""),
        ("2048(preset=basic)", "2048 has no option \"preset\""),
        ("2048(board=1)", "beside the spec, as an array"),
        ("samegame(preset=hard)", "preset must be basic or standard"),
        ("samegame(rows=0)", "from 1 to 32"),
        ("samegame(cols=33)", "from 1 to 32"),
        ("samegame(colors=0)", "from 1 to 9"),
        ("samegame(colors=10)", "from 1 to 9"),
        ("tetris(rows=21)", "rows must be 20"),
        ("tetris(level=2)", "has no option \"level\""),
        ("crossclear(rows=33)", "from 1 to 32"),
        ("crossclear(colors=17)", "from 1 to 16"),
        ("crossclear(level=0)", "from 1 to 1000"),
        ("crossclear(level=1001)", "from 1 to 1000"),
        ("crossclear(grow=9)", "from 0 to 8"),
        ("\x1b[31m", "\\u{1b}"),
        (&"é".repeat(100), "éé...\""),
        (&"x".repeat(4097), "at most 4096 bytes"),
    ] {
        assert_refused(spec.parse::<AnyGame>(), ErrorKind::Spec, cause);
    }
}

#[test]
fn misshapen_boards_name_their_cause() {
    for (board, cause) in [
        (Board::new(2, 2, &[0; 3]), "has 4 cells, not 3"),
        (Board::new(0, 2, &[]), "rows, not 0"),
        (Board::new(2, usize::MAX, &[]), "1 to 64 columns"),
        (Board::from_rows([[0_u8; 2]; 0]), "rows, not 0"),
        (Board::from_rows([[0_u8; 0]]), "columns, not 0"),
        (Board::from_rows(std::iter::repeat([0])), "at most 64 rows"),
        (Board::from_rows([vec![0, 0], vec![0]]), "row 1 has 1 cells"),
        (Board::from_rows([[0, -1]]), "-1 at row 0, column 1"),
        (Board::from_rows([[0], [256]]), "256 at row 1, column 0"),
    ] {
        assert_refused(board, ErrorKind::Board, cause);
    }
}

#[test]
fn boards_that_break_a_games_rules_name_their_cause() {
    let with_floor = |floor| Board::from_rows([[0; 10]; 19].into_iter().chain([floor]));
    for (spec, board, cause) in [
        (
            "2048",
            Board::from_rows([[0, 41], [0, 0]]),
            "41 at row 0, column 1",
        ),
        (
            "2048",
            Board::from_rows([[1, 1]]),
            "rows must be a whole number from 2 to 8, not 1",
        ),
        (
            "2048(cols=3)",
            Board::from_rows([[1, 1], [0, 0]]),
            "cols is 3, but the board has 2",
        ),
        ("samegame", Board::from_rows([[10, 1]]), "go up to 9"),
        ("samegame", Board::from_rows([[1], [0]]), "above a gap"),
        ("samegame", Board::from_rows([[0, 1]]), "column 1 is empty"),
        ("crossclear", Board::from_rows([[17]]), "go up to 16"),
        ("crossclear", Board::from_rows([[0; 33]]), "from 1 to 32"),
        (
            "tetris",
            Board::from_rows([[0; 10]; 21]),
            "rows must be 20 or fewer",
        ),
        ("tetris", with_floor([1; 10]), "row 19 is full"),
        (
            "tetris",
            with_floor([8, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
            "locked cells are 1 to 7, or 9",
        ),
    ] {
        assert_refused(
            AnyGame::new(&with_board(spec, board.unwrap())),
            ErrorKind::Board,
            cause,
        );
    }
}

#[test]
fn an_outcome_that_cannot_happen_is_refused() {
    let slid = given("2048", &[[0, 1], [0, 0]])
        .any_position()
        .afterstate(twenty48::LEFT)
        .unwrap();
    let shifted = make("tetris")
        .any_position()
        .afterstate(tetris::LEFT)
        .unwrap();
    let dropped = make("tetris")
        .any_position()
        .afterstate(tetris::DROP)
        .unwrap();
    for (afterstate, cell, value) in [
        (slid, Some(0), Some(1)),
        (slid, Some(4), Some(1)),
        (slid, Some(1), Some(3)),
        (slid, None, None),
        (shifted, None, Some(0)),
        (dropped, None, Some(7)),
        (dropped, Some(0), Some(0)),
    ] {
        let mut outcome = Outcome::CERTAIN;
        (outcome.cell, outcome.value) = (cell, value);
        assert_refused(
            afterstate.apply(outcome),
            ErrorKind::Action,
            "cannot have the outcome",
        );
    }
}
