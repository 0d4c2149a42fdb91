//! The endgame: a board that is cramped by large tiles.
//!
//! Nearly every game is lost there, yet spends few moves there. So it has a network of its own, as in
//! the multi-stage learning of Wu, Yeh, Liang, Chang and Chiang (2014). That one knows a single
//! task, to make 32768 from 16384, 8192, 4096 and 2048, and is shown every endgame as a part of it.

use gridrules::twenty48::Position2048;

use super::network::{Summed, Symmetries};
use super::packed::Packed;
use super::search::Evaluator;
use super::view;

/// The least exponent of a large tile.
const LARGE: u8 = 10;
pub(super) const HIGHEST: u8 = 14;
/// The points that stand for the rest of the game, once 32768 is made.
pub(super) const PRIZE: f32 = 250_000.0;
/// The network expects little of a layout that it has not learnt, and plays it far worse than the main one.
const LEAST_TRUSTED: f32 = 0.4 * PRIZE;

/// The position with its large tiles renumbered from [`HIGHEST`] down, if it is an endgame.
pub(super) fn shown(position: &Position2048) -> Option<Position2048> {
    let sizes = (position.cells().iter()).fold(0_u64, |sizes, cell| sizes | 1 << cell);
    let shown = match (sizes >> LARGE).count_ones() {
        ..4 => return None,
        4 => {
            let cells: [u8; 16] = std::array::from_fn(|at| match position.cells()[at] {
                cell @ ..LARGE => cell,
                cell => HIGHEST + 1 - (sizes >> cell).count_ones() as u8,
            });
            view::with_cells(position, &cells)
        }
        5.. => view::downgraded(position, HIGHEST),
    };
    // With two alike it would seem about to win, and merge them with no care for the rest.
    let above_1024 = shown.cells().iter().filter(|&&cell| cell > LARGE);
    (above_1024.count() == 4 && !is_won(Packed::of_cells(shown.cells()))).then_some(shown)
}

#[inline(always)]
pub(super) fn is_won(grid: Packed) -> bool {
    grid.holds(HIGHEST + 1)
}

/// The layout that it has learnt best: the four largest along an edge, and any fifth beside the fourth.
fn is_in_order(grid: Packed) -> bool {
    let [.., next_row, edge] = grid.upright().rows();
    edge == 0xedcb && (!grid.holds(LARGE) || next_row as u8 & 15 == LARGE)
}

/// Four large tiles and five are two stages.
#[inline(always)]
pub(super) fn symmetries(grid: Packed) -> Symmetries {
    Symmetries::apart(grid, grid.holds(LARGE).into())
}

/// The endgame's network.
pub(super) struct Endgame<'a, N>(pub(super) &'a N);

impl<N: Summed> Endgame<'_, N> {
    /// Whether it should play a position that is [`shown`].
    pub(super) fn knows(&self, shown: &Position2048) -> bool {
        let board = Packed::of_cells(shown.cells());
        let is_promising = |(slid, _)| slid != board && self.evaluate(slid) >= LEAST_TRUSTED;
        is_in_order(board) || board.slides().into_iter().any(is_promising)
    }
}

impl<N: Summed> Evaluator<Packed> for Endgame<'_, N> {
    const POINT: f32 = 1.0;
    const GUIDES: bool = true;

    #[inline]
    fn evaluate(&self, grid: Packed) -> f32 {
        if is_won(grid) {
            PRIZE
        } else {
            self.0.sum(&symmetries(grid).all_places())
        }
    }

    fn loss(&self) -> f32 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use gridrules::{Board, Game2048, Options};

    use super::*;

    /// The first cells of the board that is shown for these.
    fn shown_cells(first: &[u8]) -> Option<Vec<u8>> {
        let mut cells = first.to_vec();
        cells.resize(16, 0);
        let game = Game2048::new(&Options::new().board(Board::new(4, 4, &cells).unwrap())).unwrap();
        shown(game.position()).map(|shown| shown.cells()[..first.len()].to_vec())
    }

    #[test]
    fn large_tiles_are_numbered_down_from_16384() {
        for (real, wanted) in [
            ([13, 12, 11, 10, 9, 1, 0, 0], [14, 13, 12, 11, 9, 1, 0, 0]),
            ([10, 12, 15, 17, 9, 9, 0, 0], [11, 12, 13, 14, 9, 9, 0, 0]),
            (
                [15, 13, 12, 11, 0, 0, 10, 10],
                [14, 13, 12, 11, 0, 0, 10, 10],
            ),
            (
                [15, 14, 13, 12, 0, 0, 10, 11],
                [14, 13, 12, 11, 0, 0, 9, 10],
            ),
        ] {
            assert_eq!(shown_cells(&real), Some(wanted.to_vec()));
        }
    }

    #[test]
    fn a_roomy_board_is_no_endgame_and_none_seems_already_won() {
        assert_eq!(shown_cells(&[15, 14, 13, 9, 8]), None);
        assert_eq!(shown_cells(&[13, 12, 11, 10, 10]), None);
        assert_eq!(shown_cells(&Vec::from_iter(3..=15)), None);
        assert_eq!(shown_cells(&[15, 15, 13, 12, 0, 0, 10, 11]), None);
        assert_eq!(shown_cells(&[14, 13, 12, 11, 0, 0, 11, 10]), None);
    }

    #[test]
    fn only_the_turns_of_one_board_share_weights() {
        let places = |grid| symmetries(grid).all_places();
        let board = Packed(0xedcb_1239_0021_0001);
        for turned in [board.transposed(), board.mirrored(), board.flipped()] {
            assert_eq!(places(turned), places(board));
        }
        let next_stage = places(Packed(0xedcb_123a_0021_0001));
        assert!(places(board).iter().all(|own| !next_stage.contains(own)));
    }
}
