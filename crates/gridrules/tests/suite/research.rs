//! Tetris `research`: play and features, against the reference and against the definitions.

use gridrules::tetris::{Piece, ResearchTetris};
use gridrules::{Input, Options, Rng};
use gridrules_reference::Game as _;
use gridrules_reference::tetris::research;
use proptest::prelude::{any, proptest};

use crate::common::{below, on_each_kernel, rough_board, seeded, stack};
use crate::pair::Pair;

type ResearchPair = Pair<gridrules::tetris::ResearchRules, research::Tetris>;

fn check_placements(game: &ResearchTetris, reference: &research::Tetris) {
    assert_eq!(game.position().piece() as u8, reference.piece());
    let placements = game.position().placements();
    assert_eq!(placements.len(), reference.placements().count());
    for (found, (action, plain)) in placements.iter().zip(reference.placements()) {
        assert_eq!(
            (found.action, found.rows_cleared.into(), found.features),
            (action, plain.rows_cleared, plain.features),
            "in\n{game}"
        );
        let after = found.afterstate();
        assert_eq!(after.board().cells(), plain.board.cells());
        assert_eq!(after.reward(), plain.rows_cleared as i64);
        let board = after.board();
        let above = |col| {
            board
                .iter_rows()
                .take_while(|row| row.get(col) == Some(&0))
                .count()
        };
        assert_eq!(
            found.headroom().map(usize::from),
            std::array::from_fn(above)
        );
    }
}

/// Keeps the stack low, so that rows clear as they seldom do in random play.
fn play_well(pair: &mut ResearchPair, pieces: usize) {
    for _ in 0..pieces {
        let cost =
            |[height, eroded, rows, cols, ..]: [f32; 8]| (height - eroded + rows + cols) as i32;
        let placements = pair.reference.placements();
        let Some((action, _)) = placements.min_by_key(|(_, plain)| cost(plain.features)) else {
            return;
        };
        pair.apply(Input::Step(action));
        check_placements(&pair.game, &pair.reference);
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn play_and_features_match_the_reference_at_every_size(seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            for (rows, cols) in (4..=32).flat_map(|rows| (4..=16).map(move |cols| (rows, cols))) {
                let rough = rough_board(rows, cols, below(rng, rows), rng);
                for board in [None, Some(rough)] {
                    let options = Options::new().rows(rows).cols(cols);
                    let mut pair = Pair::new(options, research::Options { rows, cols }, board, rng);
                    play_well(&mut pair, 6);
                    pair.play_checking(15, rng, check_placements);
                }
            }
        });
    }
}

/// Checks one placement on a pictured board, here and in the reference.
#[track_caller]
fn assert_features(picture: &[&str], piece: Piece, turns: usize, col: usize, expected: [f32; 8]) {
    let (rows, cols) = (picture.len(), picture[0].len());
    let (board, action) = (stack(rows, picture), turns * cols + col);
    let game = (0..200)
        .map(|seed| ResearchTetris::new(&Options::new().seed(seed).board(board.clone())).unwrap())
        .find(|game| game.position().piece() == piece)
        .expect("some seed starts with each piece");
    let placements = game.position().placements();
    let found = placements.iter().find(|found| found.action == action);
    assert_eq!(found.unwrap().features, expected);

    let options = research::Options { rows, cols };
    let plain = research::Tetris::from_board(options, board.cells(), game.seed(), 0);
    let found = plain.placements().find(|&(found, _)| found == action);
    assert_eq!(found.unwrap().1.features, expected);
}

#[test]
fn empty_rows_and_columns_have_transitions_at_the_walls_and_the_floor() {
    let expected = [0.5, 0.0, 8.0, 5.0, 0.0, 0.0, 0.0, 0.0];
    assert_features(&["....."; 4], Piece::O, 0, 0, expected);
}

#[test]
fn a_well_beside_a_wall_adds_up_its_depths() {
    let expected = [1.5, 0.0, 16.0, 4.0, 0.0, 4.0 + 3.0 + 2.0 + 1.0, 0.0, 0.0];
    assert_features(&["...."; 4], Piece::I, 1, 1, expected);
}

#[test]
fn a_cell_in_the_top_row_has_a_transition_above_it() {
    let expected = [2.5, 0.0, 8.0, 1.0 + 3.0 + 1.0 + 1.0, 2.0, 0.0, 2.0, 2.0];
    assert_features(&["....", "....", "X...", "X..."], Piece::O, 0, 0, expected);
}

#[test]
fn holes_and_wells_in_a_ragged_stack() {
    #[rustfmt::skip]
    let picture = [
        ".....",
        "X....",
        "X.X..",
        "..X..",
        "...X.",
        "X.X..",
    ];
    // The I fills the last column's four lowest cells.
    let row_transitions = 2.0 + 2.0 + 4.0 + 4.0 + 2.0 + 4.0;
    let column_transitions = 3.0 + 1.0 + 3.0 + 3.0 + 1.0;
    // A run goes on down past cells that have an open side, and a covered cell can start one.
    let wells = (4.0 + 1.0) + (2.0 + 1.0 + 1.0);
    // The first column's lower hole has no filled cell right above it.
    let hole_depth = 2.0 + 0.0 + 2.0 + 1.0;
    let expected = [
        1.5,
        0.0,
        row_transitions,
        column_transitions,
        4.0,
        wells,
        hole_depth,
        3.0,
    ];
    assert_features(&picture, Piece::I, 1, 4, expected);
}

#[test]
fn only_landing_height_and_eroded_cells_are_taken_before_rows_clear() {
    #[rustfmt::skip]
    let picture = [
        "....",
        "X...",
        "XX..",
        "X.X.",
        "XXX.",
    ];
    // Three of the L's cells go with two rows, which uncovers the hole and leaves it a well.
    let expected = [1.0, 2.0 * 3.0, 10.0, 4.0, 0.0, 1.0, 0.0, 0.0];
    assert_features(&picture, Piece::L, 1, 2, expected);
}
