//! Clearable deals.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::Grid;
use crate::rng::Rng;

type Board = Grid<1024>;

/// What differs between the games. Cells are indices.
pub(crate) trait Puzzle {
    fn ordinary(&self, rng: &mut Rng) -> Board;
    fn last_resort(&self) -> Board;
    fn is_won(tiles_left: usize, tiles_at_start: usize) -> bool;
    fn is_legal(board: &Board, action: usize) -> bool;
    /// Each is a cell, and the one whose colour it would take.
    fn offers(board: &Board, action: usize) -> Vec<(usize, usize)>;
    /// Plays a move, in which each cell's entry of `tiles` moves with its tile. Gives the pairs of
    /// entries that met.
    fn play(board: &mut Board, action: usize, tiles: &mut [usize]) -> Vec<(usize, usize)>;
}

/// The board and its clearing line.
pub(crate) fn deal<P: Puzzle>(puzzle: &P, rng: &mut Rng) -> (Board, Vec<usize>) {
    for _ in 0..1000 {
        let mut deal = puzzle.ordinary(rng);
        if let Some(line) = attempt::<P>(&mut deal, rng) {
            return (deal, line);
        }
    }
    let deal = puzzle.last_resort();
    let line = legal::<P>(&deal)[..1].to_vec();
    (deal, line)
}

fn attempt<P: Puzzle>(deal: &mut Board, rng: &mut Rng) -> Option<Vec<usize>> {
    let count = |board: &Board| board.cells().iter().filter(|&&cell| cell != 0).count();
    let (mut board, cells) = (deal.clone(), deal.cells().len());
    let mut tiles = Vec::from_iter(0..cells);
    let (mut met, mut line) = (vec![Vec::new(); cells], Vec::new());
    // For each tile, the colours of those that it met as they were removed.
    let mut bars = vec![BTreeSet::new(); cells];
    if count(deal) == 0 {
        return None;
    }
    while !P::is_won(count(&board), count(deal)) {
        let actions = legal::<P>(&board);
        if !actions.is_empty() {
            let action = actions[rng.below(actions.len())];
            let pairs = P::play(&mut board, action, &mut tiles);
            let stays =
                |tile| (0..cells).any(|cell| tiles[cell] == tile && board.cells()[cell] != 0);
            for (tile, other) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                met[tile].push(other);
                if !stays(other) {
                    bars[tile].insert(deal.cells()[other]);
                }
            }
            line.push(action);
            continue;
        }
        let start = rng.below(cells);
        let offers = (0..cells).flat_map(|step| P::offers(&board, (start + step) % cells));
        let lack = |tiles: &[usize], color| tiles.iter().all(|&tile| deal.cells()[tile] != color);
        let allowed = offers
            .take(256)
            .filter(|&(cell, like)| lack(&met[tiles[cell]], board.cells()[like]));
        let (cell, like) = allowed.min_by_key(|&(cell, like)| {
            let is_hidden = lack(&neighbors(deal, tiles[cell]), board.cells()[like]);
            Reverse(bars[tiles[cell]].len() + bars[tiles[like]].len() + 2 * usize::from(is_hidden))
        })?;
        let color = board.cells()[like];
        board.cells_mut()[cell] = color;
        deal.cells_mut()[tiles[cell]] = color;
    }
    Some(line)
}

fn legal<P: Puzzle>(board: &Board) -> Vec<usize> {
    let actions = 0..board.cells().len();
    actions
        .filter(|&action| P::is_legal(board, action))
        .collect()
}

/// The cells that share an edge with one, in index order.
pub(crate) fn neighbors(board: &Board, cell: usize) -> Vec<usize> {
    let (row, col) = board.row_and_col(cell);
    let around = [
        (row.wrapping_sub(1), col),
        (row, col.wrapping_sub(1)),
        (row, col + 1),
        (row + 1, col),
    ];
    (around.into_iter())
        .filter(|&(row, col)| row < board.rows() && col < board.cols())
        .map(|(row, col)| row * board.cols() + col)
        .collect()
}
