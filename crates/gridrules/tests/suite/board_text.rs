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
    ] {
        assert_eq!(
            text.parse(),
            Board::from_rows([[1, 0, 2], [3, 4, 0]]),
            "{text:?}"
        );
    }
}

#[test]
fn parted_cells_may_have_several_digits() {
    assert_eq!("11 2\n0 13".parse(), Board::from_rows([[11, 2], [0, 13]]));
}

#[test]
fn what_is_no_board_is_refused_for_its_cause() {
    for (text, cause) in [
        ("", "1 to 64 rows, not 0"),
        ("12\n3", "row 1 has 1 cells, but row 0 has 2"),
        ("1 2\n34", "row 1 has 1 cells, but row 0 has 2"),
        ("1x", "\"x\" at row 0, column 1"),
        ("1,,2", "\"\" at row 0, column 1"),
        ("1 2.5", "\"2.5\" at row 0, column 1"),
        ("2 2048", "2048 at row 0, column 1"),
        (&"1\n".repeat(65), "at most 64 rows"),
        (&"1".repeat(2 << 20), "at most 1 MiB"),
    ] {
        assert_refused(text.parse::<Board>(), ErrorKind::Board, cause);
    }
}
