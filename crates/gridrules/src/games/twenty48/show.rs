//! What agents and people see.

use super::moves;
use super::position::Position2048;
use super::rules::{DOWN, LEFT, MAX_EXPONENT, RIGHT, Rules2048, UP};
use crate::base::words::sides;
use crate::base::{LastStep, Tile, Words};
use crate::traits::{Rules, Show};

const NAMES: [(&str, usize); 4] = [("left", LEFT), ("up", UP), ("right", RIGHT), ("down", DOWN)];

impl Show for Rules2048 {
    const TITLE: &'static str = "2048";
    const CELL_WIDTH: usize = 6;

    fn max_cell(&self, highest_given: u8) -> u8 {
        let (rows, cols) = self.size;
        // The longest chain of merges has a tile in each cell.
        MAX_EXPONENT.min(highest_given.max(2) + rows * cols - 1)
    }

    fn highest_ahead(position: &Position2048) -> u8 {
        // The sum grows by 2 or 4. Just below 2^k it takes k - 2 tiles or more, all different, so
        // it cannot pass a power at which those fill the board.
        let by_size = position.cells().len() as u32 + 1;
        let by_sum = position.sum_of_tiles().max(1).ilog2();
        MAX_EXPONENT.min(by_size.max(by_sum) as u8)
    }

    fn tile(exponent: u8) -> Tile {
        // From the tile 2 up; the last ones repeat.
        const FILLS: [u32; 16] = [
            0xe9edf5, 0xc9dcf5, 0x8ec5f2, 0x4fa3e8, 0x2f7fd6, 0x5a5fd8, 0x8b55d6, 0xc04fc0,
            0xe8508c, 0xf5783c, 0xf9c537, 0x4cc96f, 0x18a38f, 0xb92d3a, 0x75429e, 0x0f6a86,
        ];
        match usize::from(exponent) {
            0 => Tile::empty(),
            small @ 1..=16 => Tile::new(1_u64 << exponent, FILLS[small - 1]),
            large => Tile::new(1_u64 << exponent, FILLS[11 + (large - 17) % 5]),
        }
    }

    fn action_name(_: &Position2048, action: usize) -> String {
        NAMES[action].0.to_owned()
    }

    fn rules_text(&self, position: &Position2048) -> String {
        let new_tile = match position.four_percent() {
            0 => "always a 2".into(),
            1 => "a 2, or one time in 100 a 4".into(),
            10 => "a 2, or one time in ten a 4".into(),
            100 => "always a 4".into(),
            times => format!("a 2, or {times} times in 100 a 4"),
        };
        format!(
            "The game is 2048, on a board of {}. A dot is an empty cell.\n\
            A move slides all tiles as far as they go to one side, and is legal if that changes the board. \
            Working from that side, two equal tiles that meet merge into their sum, which is added to the \
            score. A tile merges only once in a move: 2 2 2 2 moved left gives 4 4.\n\
            After each move a new tile appears on a random empty cell: {new_tile}.\n\
            The tile 2048 wins, but play goes on. The game is over when no move is legal.",
            sides(Self::size(position))
        )
    }

    fn action_reader(_: &Position2048) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        |words| words.name(&NAMES)
    }

    fn why_illegal(_: &Position2048, action: usize) -> String {
        let side = NAMES[action].0;
        format!("Moving {side} changes nothing: no tile can slide or merge that way.")
    }

    fn describe(position: &Position2048, after: Option<&Position2048>, step: &mut LastStep) {
        let mut slid = *position;
        moves::slide(&mut slid, step.action, |from, to, merged| {
            step.moved.extend((from != to).then_some((from, to)));
            if merged {
                let place = step.merged.partition_point(|&cell| cell < to);
                step.merged.insert(place, to);
            }
        });
        if let Some(after) = after {
            let is_new = |&cell: &usize| slid.cells[cell] == 0 && after.cells[cell] != 0;
            step.spawned.extend((0..slid.cells().len()).filter(is_new));
        }
    }
}
