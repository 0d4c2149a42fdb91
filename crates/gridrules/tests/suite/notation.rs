//! Boards as people and other programs write them.

use gridrules::notation::{self, Cells, Reading, read_board, read_boards};
use gridrules::{AnyGame, Board, ErrorKind, Game, Input, Replay, Result, Rng, tetris};
use proptest::prelude::*;

use crate::common::{assert_refused, given, make, seeded, with_board, with_seed};
use crate::specs::SPECS;

const GUIDELINE: &str = "tetris(preset=guideline)";
const RESEARCH: &str = "tetris(preset=research)";

fn read(spec: &str, text: &str) -> Result<Reading> {
    read_board(text, &spec.parse()?, None)
}

/// The board that a game starts from, given these rows.
fn board<const COLS: usize>(spec: &str, rows: &[[u8; COLS]]) -> Board {
    given(spec, rows).board()
}

#[track_caller]
fn assert_all_read(spec: &str, expected: &Board, texts: &[&str]) {
    for text in texts {
        for text in [
            text.to_string(),
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        ] {
            let reading = read(spec, &text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert_eq!(
                (&reading.board, &reading.warnings),
                (expected, &vec![]),
                "{text:?}"
            );
        }
    }
}

#[test]
fn the_notations_of_2048() {
    let rows = [[0, 1, 0, 3], [0, 0, 7, 2], [1, 0, 0, 0], [4, 10, 12, 0]];
    let column = |col: usize| {
        let tile = |row: &[u8; 4]| match row[col] {
            0 => serde_json::Value::Null,
            exponent => serde_json::json!({"position": {"x": col}, "value": 1 << exponent}),
        };
        rows.iter().map(tile).collect::<Vec<_>>()
    };
    let stored = serde_json::json!({"grid": {"size": 4, "cells": ([0, 1, 2, 3].map(column))}});
    let stored = stored.to_string();
    let tiles = "0 2 0 8\n0 0 128 4\n2 0 0 0\n16 1024 4096 0";
    let titled = [
        "My best 2048 board",
        "2048",
        "4 4",
        "4x4",
        "4",
        "Move 512\n--------",
        "第1局",
        "2048 4x4",
        "2024-01-05",
    ];
    let titled = titled.map(|title| [format!("{title}\n{tiles}"), format!("{title}\n\n{tiles}")]);
    let texts = [
        tiles,
        "0,2,0,8,\n0,0,128,4,\n2,0,0,0,\n16,1024,4096,0,",
        "0 2 0 8,\n0 0 128 4,\n2 0 0 0,\n16 1024 4096 0,",
        "row,0,1,2,3\n0,0,1,0,3\n1,0,0,7,2\n2,1,0,0,0\n3,4,10,12,0",
        "Board,,,\n,2,,8\n,,128,4\n2,,,\n16,1024,4096,",
        "[[0,2,0,8],[0,0,128,4],[2,0,0,0],[16,1024,4096,0]]",
        "Lost:\n[[null,2.0,0,8],[0,0,128,4],[2,0,0,0],[16,1024,4096,0]]",
        "[\n [0, 2, 0, 8],\n [0, 0, 128, 4],\n [2, 0, 0, 0],\n [16, 1024, 4096, 0],\n]",
        "[0, 2, 0, 8],\n[0, 0, 128, 4],\n[2, 0, 0, 0],\n[16, 1024, 4096, 0]",
        "[[ 0  1  0  3]\n [ 0  0  7  2]\n [ 1  0  0  0]\n [ 4 10 12  0]]",
        "array([[0, 1, 0, 3],\n [0, 0, 7,\n 2], [1, 0, 0, 0], [4, 10, 12, 0]], dtype=uint8)",
        "[0,2,0,8,0,0,128,4,2,0,0,0,16,1024,4096,0]",
        "0 1 0 3 0 0 7 2 1 0 0 0 4 10 12 0",
        "0103007210004ac0",
        "0x0103007210004AC0",
        "2048\n0103\n0072\n1000\n4ac0",
        ",0,1,2,3\n0,0,1,0,3\n1,0,0,7,2\n2,1,0,0,0\n3,4,10,12,0",
        "\t0\t1\t2\t3\n0\t0\t1\t0\t3\n1\t0\t0\t7\t2\n2\t1\t0\t0\t0\n3\t4\t10\t12\t0",
        "   0   1   2  3\n0  0   1   0  3\n1  0   0   7  2\n2  1   0   0  0\n3  4  10  12  0",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,0,3\n\"2\",0,0,7,2\n\"3\",1,0,0,0\n\"4\",4,10,12,0",
        "a,b,c,d\n0,1,0,3\n0,0,7,2\n1,0,0,0\n4,10,12,0",
        "0 2 0 8\n\n0 0 128 4\n\n2 0 0 0\n\n16 1024 4096 0",
        "0 2 0 8\n0 0 128 4\n# half way\n2 0 0 0\n16 1024 4096 0 # the end",
        &stored,
        &format!("'{stored}'"),
        &serde_json::json!(stored).to_string(),
        &serde_json::json!({"gameState": stored, "bestScore": "9"}).to_string(),
    ];
    let titled = titled.as_flattened().iter().map(String::as_str);
    assert_all_read(
        "2048",
        &board("2048", &rows),
        &Vec::from_iter(titled.chain(texts)),
    );
}

#[test]
fn four_digits_that_complete_a_board_are_no_title() {
    let expected = board("2048", &[[2, 0, 4, 8], [1; 4], [0; 4], [3; 4]]);
    assert_all_read(
        "2048",
        &expected,
        &["2048\n1111\n0000\n3333", "2048\n\n1111\n\n0000\n\n3333"],
    );
}

#[test]
fn the_notations_of_colours() {
    let rows = [[2, 0, 0, 0, 0], [2, 3, 1, 0, 0], [1, 1, 3, 2, 0]];
    for spec in ["samegame", "crossclear"] {
        let texts = [
            "B....\nBCA..\nAACB.",
            "b _ _ _ _\nb c a _ _\na a c b _",
            "V....\nVYR..\nRRYV.",
            "Hard one\nB....\nBCA..\nAACB.",
            "PUZZLE\nB....\nBCA..\nAACB.",
            "WORST\n\nB....\nBCA..\nAACB.",
            "tough\nB....\nBCA..\nAACB.",
            "12:\nB....\nBCA..\nAACB.",
            "3 5 3\nB....\nBCA..\nAACB.",
            "B....,\nBCA..,\nAACB.,",
            "5 3\n2 . . . .\n2 3 1 . .\n1 1 3 2 .",
            "1 -1 -1 -1 -1\n1 2 0 -1 -1\n0 0 2 1 -1",
            "[[1,-1,-1,-1,-1],[1,2,0,-1,-1],[0,0,2,1,-1]]",
            r#"["B....", "BCA..", "AACB."]"#,
            "[['B','.','.','.','.'], ['B','C','A','.','.'], ['A','A','C','B','.']]",
            "5x3c3s2:2,0,0,0,0,2,3,1,0,0,1,1,3,2,0",
            "Game 7\nhttps://example.org/samegame.html#5x3c3s1%3A2,0,0,0,0,2,3,1,0,0,1,1,3,2,0",
        ];
        assert_all_read(spec, &board(spec, &rows), &texts);
    }
    let full = board("samegame", &[[2, 2, 3], [1, 3, 1]]);
    assert_all_read(
        "samegame",
        &full,
        &["1 1 2\n0 2 0", "2,2,3,\n1,3,1,", "2,2,3,\n1,3,1"],
    );
    // A full board of Cross Clear is over, so its zeros are in no doubt.
    assert_all_read(
        "crossclear",
        &board("crossclear", &[[0, 1], [1, 1]]),
        &["0 1\n1 1"],
    );
}

#[test]
fn the_notations_of_tetris() {
    let garbage = [
        [9, 9, 0, 0, 0, 0, 0, 0, 9, 0],
        [9, 9, 9, 0, 9, 9, 9, 9, 9, 9],
    ];
    for spec in ["tetris", GUIDELINE, "tetris(preset=placements)", RESEARCH] {
        let mut rows = vec![[0; 10]; make(spec).rows() - 2];
        rows.extend(garbage);
        let texts = [
            "XX______X_\nXXX_XXXXXX",
            "GG......G.\nGGG.GGGGGG",
            "##......#.\n###.######",
            "# a well\n##......#. # the top\n###.######",
            "# # . . . . . . # .\n# # # . # # # # # #",
            "Tetris\nxx______x_\nxxx_xxxxxx",
            "# an opener\n4\nXX______X_\nXXX_XXXXXX",
            "4\n__________\n__________\nXX______X_\nXXX_XXXXXX",
            "9900000090\n9990999999",
            "##########\n# 8 rows\n##########\n#9900000090\n9900000090\n9990999999",
            "[[9,9,0,0,0,0,0,0,9,0],[9,9,9,0,9,9,9,9,9,9]]",
        ];
        assert_all_read(spec, &board(spec, &rows), &texts);
    }
    let pieces = board(GUIDELINE, &[[1, 2, 3, 4, 5, 6, 7, 9, 0, 0]]);
    assert_all_read(GUIDELINE, &pieces, &["ILJTZSOX__"]);
    let small = board(
        RESEARCH,
        &[[0; 4], [0; 4], [0; 4], [9, 0, 0, 9], [9, 9, 0, 9]],
    );
    assert_all_read(RESEARCH, &small, &["....\n....\n....\n#..#\n##.#"]);
    assert_all_read("tetris(preset=research,rows=5)", &small, &["#..#\n##.#"]);
}

/// The example in the manual of `py-fumen-py`.
#[test]
fn a_fumen_from_another_program() {
    let fumen =
        "v115@9gQ4EeAtBewhR4CeBtBewhg0Q4CeAtglRpwhi0Aeil?RpwhJeAgWSANxiSASowNE1oo2AzyBUAT5AAA";
    let expected = read(GUIDELINE, "S_____Z__I\nSS___ZZ__I\nJS___ZLOOI\nJJJ_LLLOOI")
        .unwrap()
        .board;
    let texts = [
        fumen,
        &format!("https://example.org/fumen/?{fumen}"),
        &format!("<https://example.org/?{}>", fumen.replace("v115", "D115")),
        &format!(
            "https://example.org/#?d={}&page=1",
            fumen.replace('@', "%40")
        ),
        &format!(
            "# v115@vhAAgH\nAn opener\n{} # mine",
            fumen.replace("v115", "m115")
        ),
    ];
    assert_all_read(GUIDELINE, &expected, &texts);
    for length in 5..fumen.len() {
        assert_refused(
            read(GUIDELINE, &fumen[..length]),
            ErrorKind::Board,
            "cut short",
        );
    }
}

#[test]
fn where_two_meanings_are_valid_the_usual_one_comes_with_a_warning() {
    for (spec, text, usual, other, cells) in [
        (
            "2048",
            "2 4\n8 16",
            [2, 4, 8, 16],
            Cells::Tiles,
            [1, 2, 3, 4],
        ),
        (
            "samegame",
            "1 0\n2 0",
            [1, 0, 2, 0],
            Cells::FromZero,
            [2, 1, 3, 1],
        ),
    ] {
        let reading = read(spec, text).unwrap();
        assert_eq!(reading.board.cells(), usual);
        assert!(
            matches!(&reading.warnings[..], [one] if one.contains(&format!("--cells {other}")))
        );
        let decided = read_board(text, &spec.parse().unwrap(), Some(other)).unwrap();
        assert_eq!(
            (decided.board.cells(), decided.warnings.len()),
            (&cells[..], 0)
        );
    }
    let tiles = read_board("1 1", &"samegame".parse().unwrap(), Some(Cells::Tiles));
    assert_refused(tiles, ErrorKind::Spec, "samegame has no tiles");
}

#[test]
fn a_guess_at_the_layout_comes_with_a_warning() {
    let expected = board("2048", &[[1; 4], [3; 4], [5; 4], [7; 4]]);
    for (text, guess) in [
        ("0,1,2,3\n1,1,1,1\n3,3,3,3\n5,5,5,5\n7,7,7,7", "header"),
        ("0,1,1,1,1\n1,3,3,3,3\n2,5,5,5,5\n3,7,7,7,7", "index"),
        ("1111\n3333\n\n5555\n7777", "across a blank line"),
    ] {
        let Reading {
            board, warnings, ..
        } = read("2048", text).unwrap();
        assert_eq!(board, expected);
        assert!(
            matches!(&warnings[..], [one] if one.contains(guess)),
            "{warnings:?}"
        );
    }
    let kept = read(
        "2048(rows=5)",
        "0,1,2,3\n1,1,1,1\n3,3,3,3\n5,5,5,5\n7,7,7,7",
    );
    assert_eq!(kept.unwrap().board.rows(), 5);
}

#[test]
fn one_label_alone_is_found_between_spaces_and_beside_letters() {
    let header = "0  1 2 3\n0 64 0 2\n0  0 0 4\n0  0 0 8\n2  2 4 8";
    let reading = read("2048", header).unwrap();
    assert_eq!(reading.board, read("2048", &header[9..]).unwrap().board);
    assert!(reading.warnings[0].contains("header"));
    let colors = board("samegame", &[[1, 2, 1], [2, 2, 1], [1, 1, 2]]);
    let texts = ["0 1 2\nA B A\nB B A\nA A B", "0,A,B,A\n1,B,B,A\n2,A,A,B"];
    assert_all_read("samegame", &colors, &texts);
}

#[test]
fn a_whole_board_is_not_taken_for_labels_from_1() {
    let rows = [[0, 1, 2, 3], [1, 4, 2, 1], [2, 1, 5, 6], [3, 7, 2, 1]];
    let text = ",1,2,3\n1,4,2,1\n2,1,5,6\n3,7,2,1";
    assert_all_read("2048", &board("2048", &rows), &[text]);
}

#[test]
fn a_size_may_be_that_of_the_game_and_not_of_the_text() {
    for (spec, size, text) in [
        ("tetris", "10x20", "XXXX..XXXX"),
        (GUIDELINE, "20 10", "XXXX..XXXX"),
        ("2048", "4x4", "0000000100210132"),
    ] {
        let expected = read(spec, text).unwrap().board;
        assert_all_read(spec, &expected, &[&format!("{size}\n{text}")]);
    }
}

#[test]
fn a_row_with_spaces_for_empty_cells_is_no_title() {
    for (spec, text) in [
        (GUIDELINE, "JJJ    LLL\nXXXXXXXXX_"),
        (GUIDELINE, "XX  X   X \nXXXX_XXXXX"),
        ("samegame", "  CD\nAABA\nAABB"),
    ] {
        let error = read(spec, text).unwrap_err().to_string();
        assert!(error.contains("line 1"), "{error}");
    }
}

#[test]
fn a_row_that_may_be_none_is_kept_with_a_warning() {
    for (spec, text, rows, doubt) in [
        ("samegame", "TEST\nAABC\nBBCA", 3, "if it is a heading"),
        ("samegame", "3 2\n1 2\n1 1\n2 2", 4, "if it is a heading"),
        (
            "2048",
            "0 1 2 3\n1 1 1 1\n3 3 3 3",
            3,
            "a header or an index",
        ),
        (
            "samegame",
            "1111\n2222\n1111\n\n1111\n2222",
            5,
            "across a blank line",
        ),
        ("2048", &"1357\n".repeat(8), 8, "would part boards of 4"),
    ] {
        let Reading {
            board, warnings, ..
        } = read(spec, text).unwrap();
        assert_eq!(board.rows(), rows, "{text:?}");
        assert!(
            matches!(&warnings[..], [one] if one.contains(doubt)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_top_row_is_never_lost_as_a_title_or_a_comment() {
    for (spec, text) in [
        ("samegame", "CA--\nCCAB\nABCA"),
        ("samegame", "DEDED\nCCAB\nABCA"),
        ("tetris", "XX--------\nXXXXXX____"),
        ("tetris", "XX  XXXXXX\nXXXXXXXXX_"),
        ("tetris", "#########-\n#########."),
        ("2048", "None None 2 4\n8 2 2 4\n2 4 8 32\n2 4 8 64"),
    ] {
        assert_refused(read(spec, text), ErrorKind::Board, "line 1");
    }
    for (spec, text, same) in [
        ("tetris", "IIIIxxxx__\nXXXXXXXXX_", "IIIIXXXX__\nXXXXXXXXX_"),
        ("samegame", "YYBB\n\nRRGG\nGRRG", "YYBB\nRRGG\nGRRG"),
    ] {
        assert_eq!(read(spec, text).unwrap(), read(spec, same).unwrap());
    }
}

#[test]
fn what_is_no_board_is_refused_with_its_line() {
    let another = "expected one board, but another starts here";
    for (spec, text, cause) in [
        ("2048", "# nothing", "no row"),
        (
            "2048",
            "1 2 3\n1 2 3\n1 2 3\n\n3 2 1\n3 2 1\n3 2 1",
            "line 5: expected one board",
        ),
        ("2048", "0103007210004ac0\n0103007210004ac0", another),
        ("2048", "[[[1,1],[1,1]],[[2,2],[2,2]]]", another),
        (
            "2048",
            "0 0 oops 2\n0 0 2 2\n2 2 2 2",
            "line 1: expected a tile or its exponent, not \"oops\"",
        ),
        ("2048", "nan 0\n2 2\n2 2", "line 1"),
        (
            "2048",
            "0 0 2\n0 0 2 2\n2 2 2 2",
            "line 1: expected 4 cells",
        ),
        ("2048", "2 2\n2 2\nthe end", "line 3"),
        (
            "2048",
            "2 2\n3 2048",
            "as exponents, line 2: expected an exponent from 0 to 40, not 2048; as tiles, line 2",
        ),
        ("2048", "2 2", "line 1: the board's rows must be"),
        ("2048", "[[1,2],[3]", "JSON"),
        ("2048", "[[1,2],3]", "row 2 of the list"),
        ("2048", r#"{"grid": {"cells": [[null], []]}}"#, "web game"),
        (
            "samegame",
            "Title\nAB\nA.\nAB",
            "line 2: the board is not settled",
        ),
        ("samegame", "CDCD\nCDEE\nAB", "line 3: expected 4 cells"),
        (
            "samegame",
            "AB\nab",
            "line 2: expected one of up to 9 letters",
        ),
        ("samegame", "3 4\n1111\n2222", "line 1"),
        (
            "samegame",
            "1 1\n1 11",
            "line 2: expected a colour from 1 to 9",
        ),
        ("samegame", "2x2c3s2:1,1,1", "expected 4 cells"),
        ("samegame", "5x5c3s2#1234", "random seed"),
        ("crossclear", "1,,\n,2,", "edge is all blank"),
        ("crossclear", "AB.\n.BA\n\nBA.\n.AB", another),
        (GUIDELINE, "X_________\n\nXX________\nXXX_______", another),
        (
            GUIDELINE,
            "#.#.#.###\n####..#...\n####..#...",
            "line 1: expected 10 cells",
        ),
        (
            GUIDELINE,
            "#.........\n##########\n#########.",
            "line 2: the board's row 38 is full",
        ),
        (
            GUIDELINE,
            "XXXX___\nXXXX___",
            "line 1: the board's cols must be 10",
        ),
        (
            GUIDELINE,
            "XXXX___Q__\nXXXX______",
            "line 1: expected a piece's letter",
        ),
        (GUIDELINE, "v115@vhAAgH\nv115@vhAAgH", another),
        ("2048", &"1".repeat(2 << 20), "at most 1 MiB"),
    ] {
        assert_refused(read(spec, text), ErrorKind::Board, cause);
    }
}

#[test]
fn the_boards_of_one_text_share_a_meaning() {
    let expected = [[[1, 1], [2, 3]], [[2, 2], [1, 1]]].map(|rows| board("samegame", &rows));
    for text in [
        "0 0 \n1 2 \n\n1 1 \n0 0 \n\n\n",
        "# 1\n00\n12\n# 2\n11\n00",
        "Problem 1\n0 0\n1 2\nProblem 2\n1 1\n0 0",
        "2 2 3\nAA\nBC\n2 2 3\nBB\nAA",
        "[[[1,1],[2,3]],[[2,2],[1,1]]]",
        "[[[1 1]\n  [2 3]]\n\n [[2 2]\n  [1 1]]]",
        r#"{"positions": [["11", "23"], [[2, 2], [1, 1]]], "source": "me"}"#,
        "2x2c3s2:1,1,2,3\n2x2c3s2:2,2,1,1",
    ] {
        let readings = read_boards(text, &"samegame".parse().unwrap(), None).expect(text);
        assert!(
            readings.iter().map(|reading| &reading.board).eq(&expected),
            "{text:?}"
        );
    }
}

#[test]
fn actions_have_the_names_in_the_rules() {
    for (spec, action, name) in [
        ("2048", 3, "down"),
        ("samegame(cols=7)", 15, "row 3, column 2"),
        ("crossclear", 21, "row 2, column 1"),
        ("tetris", tetris::TICK, "tick"),
        (GUIDELINE, tetris::ROTATE_CLOCKWISE, "rotate clockwise"),
        (RESEARCH, 23, "2 turns, column 4"),
        (
            "tetris(preset=placements)",
            (5 * 24 + 37 - 16) * 10 + 8,
            "hold, 1 turn, row 38, column 9",
        ),
    ] {
        let game = make(spec);
        assert_eq!(game.action_name(action).unwrap(), name);
        assert_refused(
            game.action_name(game.num_actions()),
            ErrorKind::Action,
            "out of range",
        );
    }
}

#[test]
fn what_another_program_cannot_hold_is_refused() {
    let tower = given(GUIDELINE, &[[9, 0, 0, 0, 0, 0, 0, 0, 0, 0]; 24]);
    assert_refused(notation::fumen(&tower), ErrorKind::Board, "23 rows");
    let narrow = make("tetris(preset=research,cols=6)");
    assert_refused(notation::fumen(&narrow), ErrorKind::Board, "10 columns");
    assert_refused(
        notation::fumen(&make("2048")),
        ErrorKind::State,
        "for tetris",
    );
    assert_refused(notation::game_id(&tower), ErrorKind::State, "for samegame");
}

#[test]
fn time_gives_the_same_fumen_however_it_is_divided() {
    let fumen = |times, ms| {
        let mut replay = Replay::new(&"tetris(seed=3)".parse().unwrap()).unwrap();
        (0..times).for_each(|_| _ = replay.play(Input::Advance(ms)).unwrap());
        notation::replay_fumen(&replay).unwrap()
    };
    assert_eq!(fumen(1, u64::MAX), fumen(400, 500));
}

fn played(spec: &str, seed: u64) -> AnyGame {
    let (mut game, rng) = (
        AnyGame::new(&with_seed(spec, seed)).unwrap(),
        &mut Rng::new(seed, 1),
    );
    for _ in 0..rng.below(40) {
        game.step(game.legal_actions().choose(rng).unwrap_or(0))
            .unwrap();
    }
    game
}

fn grid(board: &Board, between: &str, cell: impl Fn(u8) -> String) -> String {
    let row = |row: &[u8]| {
        row.iter()
            .map(|&one| cell(one))
            .collect::<Vec<_>>()
            .join(between)
    };
    board.iter_rows().map(row).collect::<Vec<_>>().join("\n")
}

fn without_codes(picture: &str) -> String {
    let runs = picture
        .split('\x1b')
        .filter_map(|run| Some(run.split_once('m')?.1));
    runs.collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_is_written_is_read_back(seed: u64) {
        for spec in SPECS {
            let game = played(spec, seed);
            let board = game.board();
            // A picture leaves out the top, and play can leave what a given board may not hold.
            let is_hidden = board.iter_rows().take(game.hidden_rows()).flatten().any(|&cell| cell > 0);
            if is_hidden || AnyGame::new(&with_board(spec, board.clone())).is_err() {
                continue;
            }
            let (plain, colored) = (format!("{game}"), format!("{game:#}"));
            let mut texts = vec![plain, without_codes(&colored), colored];
            texts.push(serde_json::to_string(&board).unwrap());
            texts.extend(notation::fumen(&game).into_iter().chain(notation::game_id(&game)));
            if game.name() == "2048" && board.cells().len() == 16 {
                texts.push(grid(&board, "", |cell| format!("{cell:x}")).replace('\n', ""));
            }
            for text in texts {
                let reading = read_board(&text, &game.spec(), None).map(|reading| reading.board);
                prop_assert_eq!(reading, Ok(board.clone()), "{}\n{}", spec, text);
            }
        }
    }

    #[test]
    fn what_the_plain_reader_takes_is_read_the_same(seed: u64) {
        let rng = &mut Rng::new(seed, 2);
        for spec in SPECS {
            let board = played(spec, seed).board();
            for between in ["", " ", ",", ", ", ";", "\t"] {
                let empty = ["0", ".", "0.0", ""][rng.below(4) as usize];
                let text = grid(&board, between, |cell| match cell {
                    0 => empty.into(),
                    _ => cell.to_string(),
                });
                let end = ["\n", "\r", "\n\n", " # a note\n", "\n#1\n", ",\n"][rng.below(6) as usize];
                let text = format!("# a comment, 1 2\n{text}\n").replace('\n', end);
                if text.parse() == Ok(board.clone()) && AnyGame::new(&with_board(spec, board.clone())).is_ok() {
                    let reading = read(spec, &text).map(|reading| reading.board);
                    prop_assert_eq!(reading, Ok(board.clone()), "{} {:?}", spec, text);
                }
            }
        }
    }
}
