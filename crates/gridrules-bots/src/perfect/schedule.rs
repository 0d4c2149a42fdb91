//! Cuts off the tilings that one queue cannot build, long before they are whole.
//!
//! With hold, each turn plays either the new piece or the spare one, so ten turns have 1,024 orders.
//! Each tile gets its place in the queue, and rules out the orders in which it could not lock.

use std::array::from_fn;
use std::sync::LazyLock;

use gridrules::tetris::Piece;

use super::field::{Cells, Rows, Tile};
use super::set::Set;
use super::tiling::Limits;

/// The turns whose orders are followed. The pieces of any later ones may come at any time.
const TURNS: usize = 10;
/// A piece that comes more often than this has no place, or the same tiling would be met too often.
const MOST_COPIES: u32 = 2;
/// The place of a piece that may come at any time.
const ANY: u8 = TURNS as u8 + 1;
const MOST_TILES: usize = 12;

/// Order `i` plays the spare piece in turn `t`, from 0, if it has bit `t`.
type Orders = Set<{ (1 << TURNS) / 64 }>;

struct Tables {
    /// The orders in which one place of the queue is played before another.
    before: [[Orders; TURNS + 2]; TURNS + 2],
    /// Those in which a place is played in time.
    played: [Orders; TURNS + 1],
    /// Those that play the spare piece in each turn.
    swaps: [Orders; TURNS],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    // The first piece starts as the spare, and place `t + 1` arrives in turn `t`.
    let turn = |order: usize, place: usize| match place.checked_sub(1) {
        Some(arrival) if order >> arrival & 1 == 0 => arrival,
        _ => place + (order >> place | 1 << (TURNS - place)).trailing_zeros() as usize,
    };
    let before = |a: usize, b: usize| {
        Orders::of(|order| a.max(b) == usize::from(ANY) || turn(order, a) < turn(order, b))
    };
    Tables {
        before: from_fn(|a| from_fn(|b| before(a, b))),
        played: from_fn(|place| Orders::of(|order| turn(order, place) < TURNS)),
        swaps: from_fn(|turn| Orders::of(|order| order >> turn & 1 == 1)),
    }
});

/// What is left of a queue, and the orders that the tiles so far allow.
#[derive(Clone)]
pub(super) struct Schedule {
    /// Before the first tile, and after each.
    stages: Vec<Stage>,
    /// For each piece, a bit for each of its places.
    places_of: [u32; 7],
    /// A bit for each place whose turn is followed.
    followed: u32,
    /// Each tile's place.
    places: [u8; MOST_TILES],
    /// Those of each tile that waits for one.
    props: [Cells; MOST_TILES],
    /// Whether every tile must be played within the turns that are followed.
    is_short: bool,
    /// The cells that were empty at the start.
    field: Cells,
    tables: &'static Tables,
}

#[derive(Clone, Copy)]
struct Stage {
    orders: Orders,
    /// A bit for each place that a tile has.
    taken: u32,
    /// A bit for each tile whose props are not all covered yet.
    unpropped: u32,
    /// The rows that tiles skip.
    skipped: Rows,
}

impl Schedule {
    /// For a queue that has a piece for each four of these cells, and with hold at most one more.
    pub(super) fn new(queue: &[Piece], hold: bool, field: Cells) -> Self {
        let (tables, tiles) = (&*TABLES, field.count_ones() as usize / 4);
        let mut orders = Orders::first(Orders::CAPACITY);
        for (turn, &swaps) in tables.swaps.iter().enumerate() {
            if turn >= tiles {
                orders = orders.without(&swaps);
            } else if !hold || turn + 1 == queue.len() {
                orders &= &swaps;
            }
        }
        let mut free = [0_u32; 7];
        for (place, &piece) in queue.iter().enumerate() {
            free[piece as usize] |= 1 << place;
        }
        let is_followed = |places: &&u32| (**places & ((1 << ANY) - 1)).count_ones() <= MOST_COPIES;
        Self {
            stages: vec![
                Stage {
                    orders,
                    taken: 0,
                    unpropped: 0,
                    skipped: 0
                };
                tiles + 1
            ],
            props: [0; _],
            followed: free.iter().filter(is_followed).sum::<u32>() & ((1 << ANY) - 1),
            places_of: free,
            places: [ANY; _],
            is_short: tiles <= TURNS,
            field,
            tables,
        }
    }
}

impl Limits for Schedule {
    #[inline(always)]
    fn ways(&self, piece: Piece, depth: usize) -> u32 {
        let free = self.places_of[piece as usize] & !self.stages[depth].taken;
        // Of the places that are not followed, any serves.
        let unfollowed = free & !self.followed;
        free & self.followed | unfollowed & unfollowed.wrapping_neg()
    }

    #[inline(always)]
    fn admits(&mut self, place: u32, tiles: &[Tile], empty: Cells) -> bool {
        let depth = tiles.len() - 1;
        let (mut next, new) = (self.stages[depth], &tiles[depth]);
        next.taken |= 1 << place;
        let own = if self.followed >> place & 1 == 1 {
            place as u8
        } else {
            ANY
        };
        self.places[depth] = own;
        if self.is_short && own != ANY {
            next.orders &= &self.tables.played[usize::from(own)];
        }
        let before = |a: usize, b: usize| {
            &self.tables.before[usize::from(self.places[a])][usize::from(self.places[b])]
        };
        if new.shape.skipped | new.shape.rows & next.skipped != 0 {
            for (at, tile) in tiles[..depth].iter().enumerate() {
                if tile.shape.rows & new.shape.skipped != 0 {
                    next.orders &= before(at, depth);
                }
                if new.shape.rows & tile.shape.skipped != 0 {
                    next.orders &= before(depth, at);
                }
            }
            next.skipped |= new.shape.skipped;
        }
        if let Some(props) = new.props(0).filter(|props| props & !self.field == 0) {
            self.props[depth] = props;
            next.unpropped |= 1 << depth;
        }
        // A tile needs a prop before it, which can be asked once all of them have a tile.
        let mut waiting = next.unpropped;
        while waiting != 0 {
            let at = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            if self.props[at] & empty == 0 {
                let mut propped = Orders::NONE;
                for (under, tile) in tiles.iter().enumerate() {
                    if tile.cells & self.props[at] != 0 {
                        propped |= before(under, at);
                    }
                }
                next.orders &= &propped;
                next.unpropped ^= 1 << at;
            }
        }
        self.stages[depth + 1] = next;
        !next.orders.is_empty()
    }
}
