//! Boards as people type and save them.

use gridrules::{Board, ErrorKind};

use crate::common::assert_refused;

#[test]
fn every_usual_layout_gives_the_same_board() {
    for text in [
        "102\n340",
        "1.2\n34.\n",
        "\u{feff}102\r\n340\r\n\r\n",
        "102\r340",
        "\n  1 0   2 \n\n3\t4\t0",
        "1,0,2\n3, 4, 0",
        "1;0;2\n3;4;0",
        "# a title, with words\n102 # the top\n340",
        "\t102\n\t340",
        "1,\t0,\t2\n3\t4\t0\t# the bottom",
        "\"102\"\n\"340\"",
        "\"# a title, quoted\",,\n\"1\",\"0\",\"2\"\n\"3\",\"4\",\"\"",
        "1,,2\n3,4,",
        "1\t\t2\n3\t4\t",
        "1,0,2,\n3,4,0,",
        ",,,,\n,1,0,2,\n,3,4,0,\n,,,,",
        "1.0,0.0,2.0\n3.00,4.0,0.0",
        "1,0;0,0;2,0\n3,0;4,0;0,0",
        "1.000000000000000000e+00 0.000000000000000000e+00 2.0E0\n3e0 0.4e1 0",
        "\t102\n\t\n\t340",
        "102\t\n340\t",
        "102\t\t\n340",
        "\t\t102\n\t\t340",
    ] {
        assert_eq!(
            text.parse(),
            Board::from_rows([[1, 0, 2], [3, 4, 0]]),
            "{text:?}"
        );
    }
}

#[test]
fn a_blank_row_within_the_board_is_empty() {
    for text in ["1,\n,\n,2", "1\t3\n\t\n\t2"] {
        assert_eq!(text.parse::<Board>().unwrap().cells()[2..], [0, 0, 0, 2]);
    }
}

#[test]
fn tabs_place_cells_that_are_alone_in_their_rows() {
    let board = Board::from_rows([[11, 0, 0], [0, 0, 0], [0, 0, 2]]);
    assert_eq!("11\t\t\r\n\t\t\r\n  \r\n\t\t2\r\n".parse(), board);
}

#[test]
fn parted_cells_may_have_several_digits() {
    assert_eq!("11 2\n0 13".parse(), Board::from_rows([[11, 2], [0, 13]]));
}

#[test]
fn what_is_no_board_is_refused_for_its_cause() {
    for (text, cause) in [
        ("", "no row"),
        ("12\n3\n45", "line 2: expected 2 cells"),
        ("1 2\n34", "line 2: the cells are not parted as above"),
        ("1x", "not \"x\""),
        ("#N/A,2\n3,4", "not \"#N/A\""),
        (",", "edge is all blank"),
        ("1 2.5", "not \"2.5\""),
        ("1 inf", "not \"inf\""),
        ("1 1e30", "not \"1e30\""),
        ("\t11\t\t\n\t\t\t", "edge is all blank"),
        ("\t\t\t\n\t\t\t11\n\t\t\t10", "edge is all blank"),
        ("\t\t11\t\n\t\t10\t", "edge is all blank"),
        (
            "2 2048",
            "line 1: expected a whole number from 0 to 255, not 2048",
        ),
        (&"1\n".repeat(65), "1 to 64 rows"),
        (&"1".repeat(2 << 20), "at most 1 MiB"),
    ] {
        assert_refused(text.parse::<Board>(), ErrorKind::Board, cause);
    }
}
