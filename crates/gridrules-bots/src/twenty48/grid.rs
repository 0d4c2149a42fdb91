//! What the search needs of a board, and the plain board that serves at every size.

use gridrules::twenty48::Position2048;
use gridrules::{Afterstate, Position};

use super::Spawns;

/// A board between a slide and its spawn.
pub(super) trait Grid: Copy {
    /// The board after the spawn.
    type Spawned: Copy;

    fn new(after: &Afterstate<Position2048>) -> Self;
    /// Calls `visit` with each possible spawn and its probability. `spawns` are the game's own.
    fn for_each_spawn(self, spawns: Spawns, visit: impl FnMut(Self::Spawned, f32));
    /// Calls `visit` with each legal slide and its points.
    fn for_each_slide(spawned: Self::Spawned, visit: impl FnMut(Self, f32));
    /// Names the board in the cache.
    fn key(self) -> u64;
}

/// The rules' own afterstate.
#[derive(Clone, Copy)]
pub(super) struct Unpacked(pub(super) Afterstate<Position2048>);

impl Grid for Unpacked {
    type Spawned = Position2048;

    fn new(after: &Afterstate<Position2048>) -> Self {
        Self(*after)
    }

    fn for_each_spawn(self, _: Spawns, mut visit: impl FnMut(Position2048, f32)) {
        for outcome in self.0.outcomes() {
            let spawned = self.0.apply(outcome).expect("the outcome is its own");
            visit(spawned, outcome.probability as f32);
        }
    }

    fn for_each_slide(spawned: Position2048, mut visit: impl FnMut(Self, f32)) {
        for after in (0..4).filter_map(|action| spawned.afterstate(action)) {
            visit(Self(after), after.reward() as f32);
        }
    }

    fn key(self) -> u64 {
        // FNV-1a, since the standard hasher may change between compilers.
        let mix = |hash: u64, &cell| (hash ^ u64::from(cell)).wrapping_mul(0x100_0000_01b3);
        self.0
            .board()
            .cells()
            .iter()
            .fold(0xcbf2_9ce4_8422_2325, mix)
    }
}
