//! The model's step on ragged Tetris boards, which dealt games seldom reach.

use gridrules::model::Boards;
use gridrules::tetris::GARBAGE;
use gridrules::{ErrorKind, Model, Rng};
use gridrules_reference::Game as _;
use gridrules_reference::tetris::research;

use crate::common::{assert_refused, below, on_each_kernel, rough_board, with_board};

fn research_spec(rows: usize, cols: usize) -> String {
    format!("tetris(preset=research,rows={rows},cols={cols})")
}

#[test]
fn research_steps_as_the_reference_at_every_size() {
    on_each_kernel(|| {
        let (rng, mut cleared) = (&mut Rng::new(0, 0), 0.0);
        for (rows, cols) in (4..=32).flat_map(|rows| (4..=16).map(move |cols| (rows, cols))) {
            let board = rough_board(rows, cols, 3 + below(rng, rows - 3), rng);
            let model = Model::new(&with_board(&research_spec(rows, cols), board.clone())).unwrap();
            let (seed, count) = (rng.below(99).into(), 4 * cols);
            let start = model.deal(&vec![seed; count]).unwrap();
            let actions: Vec<_> = (0..count).collect();
            let next = model.step(&start, &actions, &vec![0; count]).unwrap();
            let game = research::Tetris::from_board(
                research::Options { rows, cols },
                board.cells(),
                seed,
                0,
            );
            for action in actions {
                let mut played = game.clone();
                let reward = played.step(action).unwrap_or(0) as f64;
                let cells = &next.boards[action * rows * cols..][..rows * cols];
                assert_eq!((cells, next.rewards[action]), (played.board(), reward));
                cleared += reward;
            }
            assert_eq!(model.action_masks(&next).unwrap(), next.masks);
        }
        assert!(cleared > 100.0);
    });
}

#[test]
fn a_full_row_or_a_falling_cell_is_refused_wherever_it_is() {
    let sizes = [(4, 4), (5, 7), (20, 10), (9, 11), (32, 16)];
    let mut specs = sizes.map(|(rows, cols)| research_spec(rows, cols)).to_vec();
    specs.extend(["tetris", "tetris(preset=guideline)"].map(String::from));
    on_each_kernel(|| {
        for spec in &specs {
            let model: Model = spec.parse().unwrap();
            let (start, cols) = (model.deal(&[1; 9]).unwrap(), model.shape().cols);
            let length = start.boards.len() / 9;
            let step = |cells: std::ops::Range<usize>, value: u8| {
                let mut boards = start.boards.clone();
                boards[length..][cells].fill(value);
                model.step(
                    Boards::with_states(&boards, &start.states),
                    &[0; 9],
                    &[0; 9],
                )
            };
            for row in 0..length / cols {
                let cause = format!("board 1: the board's row {row} is full");
                assert_refused(
                    step(row * cols..(row + 1) * cols, GARBAGE),
                    ErrorKind::Board,
                    &cause,
                );
            }
            for cell in 0..length {
                let cause = format!("holds 8 at row {}, column {}", cell / cols, cell % cols);
                assert_refused(step(cell..cell + 1, 8), ErrorKind::Board, &cause);
            }
        }
    });
}
