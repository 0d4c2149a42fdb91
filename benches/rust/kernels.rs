//! Single rules, on positions from seeded play.

use std::hint::black_box;

use gridrules::crossclear::CrossClearPosition;
use gridrules::internals::{self, TetrisMatrix};
use gridrules::samegame::SameGamePosition;
use gridrules::tetris::{self, BasicPosition};
use gridrules::twenty48::Position2048;
use gridrules::{Board, Options, Position, Rng, Tetris, engine};
use gridrules_reference as plain;

use crate::contest::{Contests, Work};

/// Enough cases that the branch predictor cannot learn them.
const CASES: usize = 4096;

/// Positions of random games, each with the action played in it.
fn random_play<P: Position>(options: Options) -> impl Iterator<Item = (P, usize)> {
    (0..).flat_map(move |episode| {
        let mut game = engine::Game::<P::Rules>::new(&options.clone().episode(episode)).unwrap();
        let mut rng = Rng::new(1, episode);
        std::iter::from_fn(move || {
            let (position, action) = (*game.position(), game.legal_actions().choose(&mut rng)?);
            game.step(action).unwrap();
            Some((position, action))
        })
    })
}

fn plain_board<const CELLS: usize>(position: &impl Position) -> plain::Grid<CELLS> {
    plain::Grid::from_cells(position.rows(), position.cols(), position.board().cells())
}

/// 2048 slides on a copy of the board: `move` merges nothing, and `merge` does.
pub fn slides(contests: &mut Contests) {
    for (group, merges) in [("move", false), ("merge", true)] {
        let cases: Vec<_> = random_play::<Position2048>(Options::new())
            .filter(|(position, action)| {
                (position.afterstate(*action).unwrap().reward() > 0) == merges
            })
            .take(CASES)
            .collect();
        let boards: Vec<_> = cases
            .iter()
            .map(|(position, action)| (plain_board(position), *action))
            .collect();
        let plain_slide = |(board, action): &(plain::twenty48::Board, usize)| {
            let mut board = board.clone();
            let points = plain::twenty48::slide(&mut board, *action);
            black_box(&board);
            points.unwrap()
        };
        let tuned_slide = |(position, action): &(Position2048, usize)| {
            black_box(&position.afterstate(*action))
                .as_ref()
                .unwrap()
                .reward()
        };
        contests.run(
            Work {
                group,
                case: "2048",
                unit: "slide",
                count: CASES,
            },
            || boards.iter().map(plain_slide).sum::<i64>(),
            || cases.iter().map(tuned_slide).sum(),
        );
    }
}

/// The size of a SameGame group. The plain fill erases what it visits, so it works on a copy.
pub fn flood_fill(contests: &mut Contests) {
    let cases: Vec<_> = random_play::<SameGamePosition>(Options::new().preset("standard"))
        .take(CASES)
        .collect();
    let boards: Vec<plain::samegame::Board> = cases
        .iter()
        .map(|(position, _)| plain_board(position))
        .collect();
    let plain_fill = |(board, (_, cell)): (&plain::samegame::Board, &(_, usize))| {
        plain::samegame::flood_fill(&mut board.clone(), cell / 15, cell % 15)
    };
    contests.run(
        Work {
            group: "flood_fill",
            case: "15x15",
            unit: "group",
            count: CASES,
        },
        || boards.iter().zip(&cases).map(plain_fill).sum::<usize>(),
        || {
            cases
                .iter()
                .map(|(position, cell)| position.group(*cell).unwrap().size)
                .sum()
        },
    );
}

/// Finding and removing the full rows.
pub fn line_clear(contests: &mut Contests) {
    let boards: Vec<Board> = (0..)
        .flat_map(boards_with_full_rows)
        .take(CASES / 4)
        .collect();
    let cells: Vec<[u8; 200]> = boards
        .iter()
        .map(|board| board.cells().try_into().unwrap())
        .collect();
    let matrices: Vec<_> = boards.iter().map(TetrisMatrix::new).collect();
    contests.run_in_place(
        Work {
            group: "line_clear",
            case: "20x10",
            unit: "clear",
            count: boards.len(),
        },
        (&cells, |boards| {
            boards
                .iter_mut()
                .map(|cells| plain::tetris::clear_lines(cells, 10))
                .sum::<usize>()
        }),
        (&matrices, |boards| {
            boards.iter_mut().map(TetrisMatrix::clear_full_rows).sum()
        }),
    );
}

/// The boards of one game just before each clear. Random play clears next to nothing, so each
/// piece goes where it lands lowest.
fn boards_with_full_rows(episode: u64) -> Vec<Board> {
    let mut game = Tetris::new(&Options::new().episode(episode)).unwrap();
    let mut boards = Vec::new();
    while !game.is_over() {
        let choices = (0..4).flat_map(|turns| (0..10).map(move |shifts| (turns, shifts)));
        let steered = choices.map(|(turns, shifts)| {
            let mut game = game.clone();
            for (key, count) in [
                (tetris::ROTATE, turns),
                (tetris::LEFT, 5),
                (tetris::RIGHT, shifts),
            ] {
                (0..count).for_each(|_| drop(game.step(key)));
            }
            game
        });
        let depth = |position: &BasicPosition| {
            position
                .falling()
                .unwrap()
                .landing
                .iter()
                .map(|cell| cell.0)
                .sum::<i32>()
        };
        game = steered.max_by_key(|game| depth(game.position())).unwrap();

        let (mut cells, piece) = (
            game.board().cells().to_vec(),
            game.position().falling().unwrap().piece,
        );
        if game.step(tetris::DROP).unwrap().reward > 0 {
            game.last_step()
                .unwrap()
                .locked
                .iter()
                .for_each(|&cell| cells[cell] = piece as u8 + 1);
            boards.push(Board::new(20, 10, &cells).unwrap());
        }
    }
    boards
}

/// Cross Clear's whole mask, as booleans.
pub fn cross_scan(contests: &mut Contests) {
    let mut positions: Vec<_> = random_play::<CrossClearPosition>(Options::new())
        .map(|(position, _)| position)
        .take(CASES / 4)
        .collect();
    let boards: Vec<plain::crossclear::Board> = positions.iter().map(plain_board).collect();
    contests.run(
        Work {
            group: "cross_scan",
            case: "12x21",
            unit: "mask",
            count: boards.len(),
        },
        || {
            let mut mask = [false; 252];
            boards
                .iter()
                .for_each(|board| plain::crossclear::scan(board, black_box(&mut mask)));
            mask
        },
        || {
            let mut mask = [false; 252];
            for position in &mut positions {
                internals::cross_scan(position);
                position.legal_actions().write_mask(black_box(&mut mask));
            }
            mask
        },
    );
}
