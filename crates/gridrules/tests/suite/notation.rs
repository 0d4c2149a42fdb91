//! Boards as people and other programs write them.

use gridrules::notation::{self, Cells, Reading, read_board, read_boards, read_game};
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
            assert_eq!(&reading.board, expected, "{text:?}");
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
        "0 2 0 8  0 0 128 4  2 0 0 0  16 1024 4096 0",
        "[0 2 0 8; 0 0 128 4; 2 0 0 0; 16 1024 4096 0]",
        "0 2 0 8 / 0 0 128 4 / 2 0 0 0 / 16 1024 4096 0",
        "{{0,2,0,8},{0,0,128,4},{2,0,0,0},{16,1024,4096,0}}",
        "Tiles: 2, 4, 8, 16, 32, 64, 128, 256, 512\n0 2 0 8\n0 0 128 4\n2 0 0 0\n16 1024 4096 0\nEmpty: [(0, 0), (0, 2)]",
        "|||||\n||2||8|\n+-+\n|||||\n|||128|4|\n+-+\n|||||\n|2||||\n+-+\n|||||\n|16|1024|4096||",
        "0 2 0 8    Score: 20\n0 0 128 4    Best: 900\n2 0 0 0\n16 1024 4096 0\nMove 3 / 100",
        "board: 0x103007210004ac0",
        "- 2 - 8\n- - 128 4\n2 - - -\n16 1024 4096 -",
        "None 2 None 8\nNone None 128 4\n2 None None None\n16 1024 4096 None",
        "Row 1: [0, 2, 0, 8]\nRow 2: [0, 0, 128, 4]\nRow 3: [2, 0, 0, 0]\nRow 4: [16, 1024, 4096, 0]\nValid actions: [0, 1, 2, 3]",
        "[GAME] You play 2048 on a 4x4 board (it's easy). Moves: [Up], [Down].\n[GAME] Score: 900\n+--------------+\n| .  2  .  8 |\n| . . 128 4 |\n| 2 . . . |\n| 16 1024 4096 . |\n+--------------+\nWhich way?\n1. Up\n2. Down",
        "_|2|_|8\n_|_|128|4\n2|_|_|_\n16|1024|4096|_",
        "------------\n|   |> 2 <|   | 8 |\n------------\n|  |  | 128 | 4 |\n------------\n| 2 |  |  |  |\n------------\n|16|1024|4096|  |\n------------",
        "┌─┬─┬─┬─┐\n│ │2│ │8│\n├─┼─┼─┼─┤\n│ │ │128│4│\n├─┼─┼─┼─┤\n│2│ │ │ │\n├─┼─┼─┼─┤\n│16│1024│4096│ │\n└─┴─┴─┴─┘",
        "| | | | |\n|-|-|-|-|\n| | 2 | | 8 |\n| | | 128 | 4 |\n| 2 | | | |\n| 16 | 1024 | **4096** | |",
        "| 0 | 2 | 0 | 8 |\n|:--|:--|:--|:--|\n|0|0|128|4|\n|2|0|0|0|\n|16|1024|4096|0|",
        "| A | B | C | D |\n|---|---|---|---|\n|0|2|0|8|\n|0|0|128|4|\n|2|0|0|0|\n|16|1024|4096|0|",
        "|   | c1 | c2 | c3 | c4 |\n|---|---|---|---|---|\n|1|0|2|0|8|\n|2|0|0|128|4|\n|3|2|0|0|0|\n|4|16|1024|4096|0|",
        "| | Col 1 | Col 2 | Col 3 | Col 4 |\n|-|-|-|-|-|\n| Row 1 |0|2|0|8|\n| Row 2 |0|0|128|4|\n| Row 3 |2|0|0|0|\n| Row 4 |16|1024|4096|0|",
        "0,1,2,3\n0,2,0,8\n0,0,128,4\n2,0,0,0\n16,1024,4096,0",
        "0,0,2,0,8\n1,0,0,128,4\n2,2,0,0,0\n3,16,1024,4096,0",
        "```text\n0 \x1b[1;31m2\x1b[0m 0 8\n0 0 128 4\n2 0 0 0\n16 1024 4096 0\n```",
        "{'top': 4096, 'board': ((None, 2, 0, 8), (0, 0, 128, 4), (2, 0, 0, 0), (16, 1024, 4096, 0))}",
        "(Array([[0, 1, 0, 3],\n [0, 0, 7, 2], [1, 0, 0, 0], [4, 10, 12, 0]], dtype=int32), {'score': 0})",
        "State(_board=Array([0, 1, 0, 3, 0, 0, 7, 2,\n 1, 0, 0, 0, 4, 10, 12, 0], dtype=int32), done=Array(False, dtype=bool))",
        ">>> board\ntensor([[0., 2., 0., 8.], [0., 0., 128., 4.], [2., 0., 0., 0.], [16., 1024., 4096., 0.]], device='cuda:0')",
        "[[0, np.int64(2), 0, 8], [0, 0, 128, 4], [2, 0, 0, 0], [16, 1024, 4096, 0]]\nYour move (up, down)?",
        r"'0 2 0 8\n0 0 128 4\n2 0 0 0\n16 1024 4096 0'",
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
            "Which group?\nB....\nBCA..\nAACB.\nthanks\nSay [left, down]",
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
            "##########\n# 8 rows\n##########\n9900000090\n9990999999",
            "@@______@_\n@@@_@@@@@@",
            "##______#_\n###_######",
            "XX------X-\nXXX-XXXXXX",
            "|XX      X |\n|XXX XXXXXX|\n+----------+",
            "|XX......X.|\n|XXX.XXXXXX|\n|__________|",
            " 0123456789\n|##......#.|\n|###.######|",
            "2 | X X . . . . . . X .\n1 | X X X . X X X X X X\n    1 2 3 4 5 6 7 8 9 10",
            "XX......X.\nXXXXXXXXXX\nXXX.XXXXXX",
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
fn numbers_get_their_likely_meaning_unless_cells_decides() {
    let hex = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 4, 8];
    let reversed = [8, 4, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for (spec, text, likely, other, cells) in [
        (
            "2048",
            "2 4\n8 16",
            &[1, 2, 3, 4][..],
            Cells::Exponents,
            &[2, 4, 8, 16][..],
        ),
        ("2048", "0000000000000248", &hex, Cells::Reversed, &reversed),
        (
            "samegame",
            "1 0\n2 0",
            &[1, 0, 2, 0],
            Cells::FromZero,
            &[2, 1, 3, 1],
        ),
    ] {
        assert_eq!(read(spec, text).unwrap().board.cells(), likely);
        let decided = read_board(text, &spec.parse().unwrap(), Some(other));
        assert_eq!(decided.unwrap().board.cells(), cells);
    }
    let tiles = read_board("1 1", &"samegame".parse().unwrap(), Some(Cells::Tiles));
    assert_refused(tiles, ErrorKind::Spec, "in samegame, cells cannot be tiles");
}

#[test]
fn a_spec_with_the_size_keeps_what_looks_like_labels() {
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
fn two_likely_readings_are_refused_with_the_choice() {
    for (spec, text, choice) in [
        ("samegame", "TEST\nAABC\nBBCA", "start a title with #"),
        ("2048", "0 1 2 3\n1 1 1 1\n3 3 3 3", "give rows=3,cols=4"),
        ("2048", &"1357\n".repeat(8), "give rows=8"),
        ("samegame", "0 .\n1 1", "--cells from-0 or from-1"),
        (
            "2048",
            "2 2 4 8  0 0 16 23  0 0 0 0  0 0 0 2",
            "not 23. If it is no slip: decide with --cells exponents",
        ),
        ("2048", "2 2 4 8  0 0 16 6  0 0 0 0  0 0 0 2", "not 6"),
        (
            GUIDELINE,
            "v115@vhDxOJTtB1wBAAA",
            "4 pages: choose one with --page",
        ),
    ] {
        assert_refused(read(spec, text), ErrorKind::Board, choice);
    }
}

#[test]
fn a_top_row_is_never_lost_as_a_title_or_a_comment() {
    for (spec, text) in [
        ("samegame", "CA**\nCCAB\nABCA"),
        ("samegame", "DEDED\nCCAB\nABCA"),
        ("tetris", "XX********\nXXXXXX____"),
        ("tetris", "XX  XXXXXX\nXXXXXXXXX_"),
        ("tetris", "#########?\n#########."),
        ("2048", "nil nil 2 4\n8 2 2 4\n2 4 8 32\n2 4 8 64"),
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
        ("2048", "? 0\n2 2\n2 2", "line 1"),
        (
            "2048",
            "0 0 2\n0 0 2 2\n2 2 2 2",
            "line 1: expected 4 cells",
        ),
        ("2048", "2 2 2\n2 2 2\n2 2 2 too", "line 3"),
        (
            "2048",
            "2 2\n3 2048",
            "line 2: expected a tile, or exponents that play could reach, not 3",
        ),
        ("2048", "2 2 2\n2 2 2\n2 2 1,024", "line 3"),
        ("2048", "2 2 2\n2 2 2\n2 2 2 Score: 4", "line 3"),
        ("2048", r#"[["n/a", 2], [2, 2]]"#, "not \"n/a\""),
        ("samegame", r#"{"positions": [["1"], [{}]]}"#, "position 2"),
        ("2048", "2 2 2\n2 2 2\n2 2 2 Next:", "line 3"),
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
        ("samegame", "3 4\n1 1 1 1\n2 2 2 2", "line 1"),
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

fn position(spec: &str, text: &str, page: Option<usize>) -> Result<AnyGame> {
    read_game(text, &spec.parse()?, None, page)
}

/// The preset, the queue, the hold and the number of blocks.
fn summary(game: &AnyGame) -> String {
    let (spec, board) = (game.spec(), game.board());
    let [preset, queue, hold] =
        ["preset", "queue", "hold"].map(|name| spec.options.get(name).unwrap_or("-"));
    let blocks = board.cells().iter().filter(|&&cell| cell > 0).count();
    format!("{preset} {queue} {hold} {blocks}")
}

#[test]
fn a_text_names_its_pieces() {
    let empty = "[null,null,null,null,null,null,null,null,null,null]";
    let floor = r#"["G","G",null,null,null,null,null,null,null,"L"]"#;
    let rows = format!("[{floor}{}]", format!(",{empty}").repeat(39));
    let start = format!(
        r#"{{"type":"start","hold":"O","queue":["I","S"],"combo":2,"back_to_back":true,"board":{rows}}}"#
    );
    let map = "_".repeat(390) + "@@@@___ss#?tio?z";
    for (text, expected) in [
        ("XX________", "basic - - 2"),
        ("Next: T\nXX________", "basic t - 2"),
        ("XX________\nNext Pieces: T,S,L\nLines: 4", "basic tsl - 2"),
        (
            "Current piece: I\nHold: [Z]\nXX________\nQueue: s, o",
            "guideline iso z 2",
        ),
        (
            "XX........  Next: T\nXX........  Hold: I",
            "guideline t i 4",
        ),
        ("Next: T  Hold: I\nXX........", "guideline t i 2"),
        ("Hold: none\nNext:\nT S\n\nXX________", "guideline ts - 2"),
        (
            "The next piece is to come. Hold it!\nXX________",
            "basic - - 2",
        ),
        (
            "The current piece is an L-piece, and the next is J.\nXX________",
            "basic lj - 2",
        ),
        (
            "|XX........|  Next: T\n|XX........|  Hold: I",
            "guideline t i 4",
        ),
        (
            "....T.....\n...TTT....\n..........\nXX........\nNext: S",
            "basic ts - 2",
        ),
        (
            "0001100000\n0000110000\n0000000000\n1100000000",
            "basic z - 2",
        ),
        (
            "....TT....\n...TTT....\n..........\nXX........",
            "basic - - 7",
        ),
        ("X...@@....\nX...@@....", "basic o - 2"),
        ("X...@@@...\nX...@@....", "basic - - 7"),
        (
            "{'board': ['XX........', 'XX........'], 'next_pieces': ['T', 'I'], 'hold': None}",
            "guideline ti - 4",
        ),
        (&rows, "basic - - 3"),
        (&start, "guideline is o 3"),
        (&map, "guideline tio z 7"),
        ("#_________#########_?t", "basic t - 10"),
        ("__________\n#########_?t", "basic t - 9"),
        (
            "v115@bhB8CeE8JeAgWZAFLDmClcJSAVTXSAVG88AYe88A5s?rgCpAAAA",
            "guideline tszoi j 7",
        ),
        (
            "See [this](https://example.org/?v115@RhC8 CeH8\nAeE8Je\tFLJ) one",
            "basic t - 16",
        ),
        ("v115@RhC8Ce\nH8AeE8JeFLJ\nWhat now", "basic t - 16"),
    ] {
        let game = position("tetris", text, None).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(summary(&game), expected, "{text}");
    }
    let game = position("tetris", &start, None).unwrap();
    assert!(
        game.spec()
            .to_string()
            .contains("combo=2,back_to_back=true")
    );
    assert_eq!(game.board().cells()[390..], [9, 9, 0, 0, 0, 0, 0, 0, 0, 2]);
    for (spec, expected) in [
        ("tetris(preset=guideline,queue=j,hold=l)", "guideline j l 7"),
        (RESEARCH, "research tio - 7"),
    ] {
        assert_eq!(summary(&position(spec, &map, None).unwrap()), expected);
    }
}

#[test]
fn a_row_keeps_its_place_beside_a_label_or_a_list_mark() {
    let rows = ["2 4 0 0", "0 0 0 0", "0 0 2 0", "0 0 0 8"];
    let marked = |marks: [&str; 4]| {
        Vec::from_iter((0..4).map(|at| marks[at].to_owned() + rows[at])).join("\n")
    };
    let mut texts = Vec::from(
        [
            ["Board: ", "", "", ""],
            ["board = ", "", "", ""],
            ["Observation: ", "", "", ""],
            ["Top row: ", "", "", "Bottom row: "],
            ["Moves: 0 1 2 3\n", "", "", ""],
            ["1. ", "2. ", "3. ", "4. "],
            ["1) ", "2) ", "3) ", "4) "],
            ["4 ", "3 ", "2 ", "1 "],
            ["3 ", "2 ", "1 ", "0 "],
            ["- "; 4],
        ]
        .map(marked),
    );
    texts.push(rows.join("\n") + "\n1 2 3 4");
    let expected = board("2048", &[[1, 2, 0, 0], [0; 4], [0, 0, 1, 0], [0, 0, 0, 3]]);
    assert_all_read(
        "2048",
        &expected,
        &Vec::from_iter(texts.iter().map(String::as_str)),
    );
    for (spec, text, same) in [
        ("samegame", "Board: ABCA\nABCA\nBBCA", "ABCA\nABCA\nBBCA"),
        (
            "tetris",
            "Board: XX........\nXXXX..XXXX",
            "XX........\nXXXX..XXXX",
        ),
        (
            "tetris",
            "Stack: ##........\n####..####",
            "XX........\nXXXX..XXXX",
        ),
        ("tetris", "Board: XX........", "XX........"),
        (
            "samegame",
            "Board: hard\nABCA\nABCA\nBBCA",
            "ABCA\nABCA\nBBCA",
        ),
        (
            "samegame",
            "Score: 1234\n1231\n1231\n2231",
            "1231\n1231\n2231",
        ),
        ("tetris", "# XX........\n## TST\n####..####", "XXXX..XXXX"),
        (
            "tetris",
            "##........  Next: T\n####..####",
            "XX........\nXXXX..XXXX",
        ),
    ] {
        assert_all_read(spec, &read(spec, same).unwrap().board, &[text]);
    }
}

#[test]
fn no_row_column_or_second_board_is_lost() {
    for (spec, text, cause) in [
        ("tetris", "XX........\n#### #####\n####.#####", "line 2"),
        ("tetris", "..........\n#### #####", "line 2"),
        ("tetris", "## ## ###\n####.#####", "line 1"),
        ("tetris", "Mine: XX........\nXXXX..XXXX", "a note or a row"),
        (
            "2048",
            "Mine: 2 4 0 0\n0 0 0 0\n0 0 2 0\n0 0 0 8",
            "a note or a row",
        ),
        ("tetris", "..## #####\n####.#####", "line 1"),
        ("tetris", "##........\n####.##### <- bottom", "line 2"),
        (
            "tetris",
            "Current: T\nHold: I\nXXXX..XXXX  <- bottom",
            "line 3",
        ),
        (
            "tetris",
            "v115@vhAAgH v115@RhC8CeH8AeE8JeFLJ",
            "another follows",
        ),
        ("samegame", "2x1c3s1:1,1 2x1c3s1:2,2", "one game ID"),
        ("2048", "old: 0x12, new: 0x21", "one hexadecimal number"),
        ("2048", "Board: 2 4 0\n0 0 0 0\n0 0 2 0\n0 0 0 8", "line 1"),
        (
            "2048",
            "My board is 2 4 0 0\n0 0 0 0\n0 0 2 0\n0 0 0 8",
            "line 1",
        ),
        ("2048", "2 4 0 0\n0 0 0 0\n0 0 2 0\n8", "line 4"),
        (
            "2048",
            "2,4,0,\n0,0,0,\n0,0,2,\n0,0,0,",
            "edge is all blank",
        ),
        (
            "2048",
            "1 0 0 0\n0 0 0 0\n0 0 5 0\n0 0 0 3\n4 3 2 1",
            "labels or cells",
        ),
    ] {
        assert_refused(read(spec, text), ErrorKind::Board, cause);
    }
}

#[test]
fn fields_beat_prose_and_keep_every_piece() {
    for (notes, expected) in [
        ("Current: T\nNext: I\nPrevious piece: S", "basic ti -"),
        ("Next: T\nLast piece: I", "basic t -"),
        ("Current: T\nWhat should I do next? I am stuck", "basic t -"),
        ("Current: T\nThis is the last piece I placed.", "basic t -"),
        (
            "Current: T\nThe current piece is S. Should I hold T?",
            "basic t -",
        ),
        (
            "Current: T (rotation 0)\nNext move: left\nNext level: 5",
            "basic t -",
        ),
        (
            "Current: T\nNext 1: I\nNext 2: O\nNext 3: S",
            "basic tios -",
        ),
        ("Current: T\nNext:\n- I\n- O", "basic tio -"),
        ("Current: T\nNext:\n1. I\n2. O", "basic tio -"),
        ("Current: T\nNext:\n.S.\n.SS\n..S", "basic ts -"),
        ("Current: T, Next: I, O, Hold: S", "guideline tio s"),
        ("Next (in order): T-piece, then I", "basic ti -"),
        ("Current: O\nHold: none", "guideline o -"),
        ("Next1: O\nNext2: I\nHold: N/A", "guideline oi -"),
        ("Current: O\nCan hold: true", "guideline o -"),
    ] {
        let game = position("tetris", &format!("XXXX..XXXX\n{notes}"), None).expect(notes);
        assert_eq!(summary(&game), format!("{expected} 8"), "{notes}");
    }
    for (notes, cause) in [
        ("Current: T\nCurrent: S", "line 3: this disagrees"),
        ("Next 1: T\nNext 3: S", "line 3: this disagrees"),
        (
            "Current: square\nNext: I",
            "line 2: expected a piece's letter",
        ),
        ("Next: T, X, O", "not \"X\""),
        ("Next:\n- T\n- square", "not \"square\""),
        ("Hold: T, I", "expected one piece"),
        (
            "Current: T\nCan hold: false",
            "line 3: a game cannot start with hold used",
        ),
        ("Hold used: yes", "hold used"),
        (
            "I have a T piece and the next is I",
            "the falling piece is in doubt",
        ),
    ] {
        assert_refused(
            position("tetris", &format!("XXXX..XXXX\n{notes}"), None),
            ErrorKind::Board,
            cause,
        );
    }
    let game = position("tetris", "XXXX..XXXX\nCombo: -1", None).unwrap();
    assert_eq!(game.spec().options.get("combo").unwrap_or("0"), "0");
}

#[test]
fn a_programs_keys_and_messages_keep_their_order() {
    let with = |keys| format!(r#"{{"board":["XX........","XX........"],{keys}}}"#);
    let start = r#"{"type":"start","queue":["T","I"],"board":[["G",null,null,null,null,null,null,null,null,null]]}"#;
    for (text, expected) in [
        (
            with(r#""piece":{"type":"T","x":3},"next":"I""#),
            "basic ti - 4",
        ),
        (
            format!("{start}\n{}", r#"{"type":"new_piece","piece":"S"}"#),
            "basic tis - 1",
        ),
    ] {
        assert_eq!(summary(&position("tetris", &text, None).unwrap()), expected);
    }
    for (text, cause) in [
        (with(r#""current":2,"next":"I""#), "not \"2\""),
        (with(r#""can_hold":false"#), "hold used"),
        (
            format!("{start}\n{}", r#"{"type": "play"}"#),
            "line 2: moves are not played",
        ),
    ] {
        assert_refused(position("tetris", &text, None), ErrorKind::Board, cause);
    }
}

#[test]
fn garbage_may_float() {
    for (sign, expected) in [
        ("X", "basic - - 12"),
        ("9", "basic - - 12"),
        ("#", "basic t - 8"),
    ] {
        let text = "...XXX....\n....X.....\n..........\nXXXX..XXXX".replace('X', sign);
        assert_eq!(summary(&position("tetris", &text, None).unwrap()), expected);
    }
}

#[test]
fn a_page_has_what_the_pages_before_it_leave() {
    let fumen = "v115@vhDxOJTtB1wBAAA";
    for (page, expected) in [(1, "basic i - 0"), (2, "basic o - 4"), (4, "basic - - 12")] {
        assert_eq!(
            summary(&position("tetris", fumen, Some(page)).unwrap()),
            expected
        );
    }
    assert_refused(
        position("tetris", fumen, Some(5)),
        ErrorKind::Board,
        "ends with page 4",
    );
    assert_refused(
        position("tetris", fumen, Some(0)),
        ErrorKind::Spec,
        "from 1",
    );
    assert_refused(
        position("2048", "22\n22", Some(2)),
        ErrorKind::Board,
        "no page 2",
    );
}

#[test]
fn garbage_under_a_fumens_floor_rises_for_the_next_page() {
    let floor = |page| {
        position("tetris", "v115@lhC8AeF8AYJvhAAAA", Some(page))
            .unwrap()
            .board()
            .cells()[190..]
            .to_vec()
    };
    assert_eq!(floor(1), [0; 10]);
    assert_eq!(floor(2), [9, 9, 9, 0, 9, 9, 9, 9, 9, 9]);
}

#[test]
fn a_fumen_can_leave_pieces_out() {
    let game = make("tetris(preset=guideline,queue=tio,hold=z)");
    for (pieces, expected) in [(0, "guideline - z 0"), (2, "guideline ti z 0")] {
        let fumen = notation::fumen_with_pieces(&game, pieces).unwrap();
        assert_eq!(
            summary(&position("tetris", &fumen, None).unwrap()),
            expected
        );
    }
}

#[test]
fn a_picture_shows_a_stack_that_reaches_the_hidden_rows() {
    let tower = given(GUIDELINE, &[[9, 0, 0, 0, 0, 0, 0, 0, 0, 0]; 24]);
    assert_eq!(
        read(GUIDELINE, &tower.to_string()).unwrap().board,
        tower.board()
    );
}

#[test]
fn a_game_id_carries_its_scoring_both_ways() {
    for (id, points) in [("4x1c3s1:1,1,1,1", 9), ("4x1c3s2:1,1,1,1", 4)] {
        let mut game = position("samegame", id, None).unwrap();
        assert_eq!(notation::game_id(&game).unwrap(), id);
        assert_eq!(game.step(0).unwrap().reward, points);
        let named = position("samegame(preset=standard)", id, None).unwrap();
        assert_eq!(named.spec().options.get("preset"), Some("standard"));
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
        ("tetris", tetris::ROTATE, "rotate anticlockwise"),
        (RESEARCH, 13, "1 turn anticlockwise, column 4"),
        (RESEARCH, 23, "2 turns, column 4"),
        (
            "tetris(preset=placements)",
            (5 * 24 + 37 - 16) * 10 + 8,
            "hold, 1 turn clockwise, row 3, column 9",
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
            // Play can leave what a given board may not hold.
            if AnyGame::new(&with_board(spec, board.clone())).is_err() {
                continue;
            }
            let (plain, colored) = (format!("{game}"), format!("{game:#}"));
            let mut texts = vec![plain, without_codes(&colored), colored];
            let listed = serde_json::to_string(&board).unwrap();
            let exact = (game.name() == "2048").then_some(Cells::Exponents);
            prop_assert_eq!(&read_board(&listed, &game.spec(), exact).unwrap().board, &board);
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
    fn our_pictures_and_fumens_keep_their_pieces(seed: u64) {
        for preset in ["basic", "research", "guideline", "placements"] {
            let spec = format!("tetris(preset={preset})");
            let game = played(&spec, seed);
            if game.is_over() {
                continue;
            }
            let pieces = |game: &AnyGame| {
                let mut values = game.values();
                values.retain(|(name, _)| ["piece", "next_piece", "piece_queue", "held_piece"].contains(name));
                (game.board(), values)
            };
            let colored = format!("{game:#}");
            for text in [game.to_string(), without_codes(&colored), colored, notation::fumen(&game).unwrap()] {
                let spec = if ["basic", "guideline"].contains(&preset) { "tetris" } else { &spec };
                prop_assert_eq!(pieces(&position(spec, &text, None).unwrap()), pieces(&game), "{}", text);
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
                    let exact = spec.starts_with("2048").then_some(Cells::Exponents);
                    let reading = read_board(&text, &spec.parse().unwrap(), exact).map(|reading| reading.board);
                    prop_assert_eq!(reading, Ok(board.clone()), "{} {:?}", spec, text);
                }
            }
        }
    }
}
