//! Shows a network a board like one that it knows.

use gridrules::twenty48::Position2048;
use gridrules::{Board, Game2048, Position};

/// Halves the tiles above a value that the board lacks, until none passes `highest`. The same slides
/// stay legal.
///
/// A network thinks little of tiles that it has seldom seen, and would avoid making them. This is
/// the tile downgrading of Guei, Chen and Wu (2021).
pub(super) fn downgraded(position: &Position2048, highest: u8) -> Position2048 {
    if position.cells().iter().all(|&cell| cell <= highest) {
        return *position;
    }
    let mut cells = position.cells().to_vec();
    // Spawns bring the exponents 1 and 2, so those are never lacking for long.
    while let Some(&top) = cells.iter().max().filter(|&&top| top > highest)
        && let Some(lacking) = (3..top).rfind(|exponent| !cells.contains(exponent))
    {
        cells
            .iter_mut()
            .for_each(|cell| *cell -= u8::from(*cell > lacking));
    }
    with_cells(position, &cells)
}

/// The position with other exponents, which must keep their order.
pub(super) fn with_cells(position: &Position2048, cells: &[u8]) -> Position2048 {
    let options = position.model_spec().options;
    let game = Board::new(4, 4, cells).and_then(|board| Game2048::new(&options.board(board)));
    *game
        .expect("renumbering leaves no exponent above 18")
        .position()
}

#[cfg(test)]
mod tests {
    use gridrules::Options;

    use super::*;

    fn position(top_rows: [[u8; 4]; 2]) -> Position2048 {
        let board = Board::from_rows(top_rows.into_iter().chain([[0; 4]; 2])).unwrap();
        *Game2048::new(&Options::new().set("four_percent", 25).board(board))
            .unwrap()
            .position()
    }

    #[test]
    fn downgrading_closes_the_highest_gaps_and_changes_no_more() {
        let high = position([[15, 13, 13, 10], [8, 2, 1, 0]]);
        assert_eq!(downgraded(&high, 15), high);
        assert_eq!(
            downgraded(&high, 12),
            position([[12, 11, 11, 10], [8, 2, 1, 0]])
        );
        let no_gaps = position([[10, 9, 8, 7], [6, 5, 4, 3]]);
        assert_eq!(downgraded(&no_gaps, 8), no_gaps);
    }
}
