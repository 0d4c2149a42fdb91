//! Follows each tile of SameGame as it falls, so that a move can be repeated after other moves.

use std::ops::Range;

use gridrules::samegame::SameGamePosition;
use gridrules::{ActionSet, Position};

use crate::plan::after;

/// The actions that remove the same tiles as these do, but for the groups that touch some of the root's
/// columns after so many moves, and those that are then no longer the same. They do not end the game.
pub(super) fn without(
    root: &SameGamePosition,
    actions: &[usize],
    columns: Range<usize>,
    moves: usize,
) -> Vec<usize> {
    let mut old = Tracked::new(root);
    let (mut new, mut kept) = (old.clone(), Vec::new());
    for (index, &action) in actions.iter().enumerate() {
        let tiles = old.group(action);
        old.remove(action, &tiles);
        if index >= moves && (tiles.iter()).any(|tile| columns.contains(&(tile % root.cols()))) {
            continue;
        }
        if let Some(action) = tiles.iter().next().and_then(|tile| new.cell_of(tile))
            && new.group(action) == tiles
        {
            new.remove(action, &tiles);
            if new.position.is_over() {
                break;
            }
            kept.push(action);
        }
    }
    kept
}

/// A position whose tiles are named by their cells in the root.
#[derive(Clone)]
struct Tracked {
    position: SameGamePosition,
    /// Those that are not empty, each from the floor up.
    columns: Vec<Vec<usize>>,
}

impl Tracked {
    fn new(root: &SameGamePosition) -> Self {
        let (board, cols) = (root.board(), root.cols());
        let column = |col| {
            let cells = (0..root.rows()).rev().map(|row| row * cols + col);
            Vec::from_iter(cells.filter(|&cell| board.cells()[cell] != 0))
        };
        Self {
            position: *root,
            columns: ((0..cols).map(column).take_while(|tiles| !tiles.is_empty())).collect(),
        }
    }

    /// The tiles that an action would remove.
    fn group(&self, action: usize) -> ActionSet {
        let (rows, cols) = (self.position.rows(), self.position.cols());
        let cells = self.position.would_remove(action).into_iter();
        (cells.map(|cell| self.columns[cell % cols][rows - 1 - cell / cols])).collect()
    }

    fn cell_of(&self, tile: usize) -> Option<usize> {
        let (rows, cols) = (self.position.rows(), self.position.cols());
        let col = (self.columns.iter()).position(|column| column[0] % cols == tile % cols)?;
        let height = self.columns[col].iter().position(|&own| own == tile)?;
        Some((rows - 1 - height) * cols + col)
    }

    /// Plays an action, whose group has these tiles.
    fn remove(&mut self, action: usize, tiles: &ActionSet) {
        self.position = after(&self.position, action);
        self.columns.retain_mut(|column| {
            column.retain(|&tile| !tiles.contains(tile));
            !column.is_empty()
        });
    }
}

#[cfg(test)]
mod tests {
    use gridrules::{Board, Options, SameGame};

    use super::*;

    #[test]
    fn the_other_groups_are_found_where_they_now_lie() {
        let board = Board::from_rows([[1, 3, 0, 5, 6], [1, 2, 3, 5, 6], [1, 2, 4, 4, 6]]).unwrap();
        let root = *SameGame::new(&Options::new().board(board))
            .unwrap()
            .position();
        // Colour 1 closes its column, then 4 and 2 bring the 3s together, and 5 has moved twice.
        let actions = [0, 11, 10, 10, 10];
        assert_eq!(without(&root, &actions, 0..5, 5).len(), 5);
        assert_eq!(without(&root, &actions, 0..1, 0), [12, 6, 11, 6]);
        // Without colour 2, the 3s never meet.
        assert_eq!(without(&root, &actions[..3], 1..2, 0), [0, 11]);
        assert_eq!(without(&root, &actions, 1..2, 1), [0, 11, 7]);
    }
}
