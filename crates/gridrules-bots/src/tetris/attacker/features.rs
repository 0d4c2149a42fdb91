//! What the attacker weighs.

use gridrules::tetris::{Lock, Piece, Spin, Streak};

use super::stack::Stack;

/// Lists the features, each with the weight that training starts from and the one that it found.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $first:literal => $tuned:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Feature {
            $($(#[$doc])* $name,)*
        }

        pub(crate) const FEATURES: usize = [$($first),*].len();

        impl Taste {
            /// A guess.
            pub(super) const FIRST: Self = Self([$($first),*]);
            /// `docs/bots.md` has the command that makes these.
            pub(super) const TUNED: Self = Self([$($tuned),*]);
        }
    };
}

features! {
    Holes: -1.5 => -0.26563808,
    RowsWithHoles: -1.5 => -0.62591267,
    /// The cells above each column's highest hole, up to six.
    Cover: -0.3 => -0.56511045,
    RowTransitions: -0.25 => -0.6841997,
    /// The steps between neighbouring columns, without the lowest.
    Steps: -0.15 => -0.16305606,
    SquaredSteps: -0.04 => -0.026078004,
    Height: -0.15 => -0.3378032,
    HeightOverTen: -0.8 => -1.0499405,
    HeightOverFifteen: -3.0 => -4.1712055,
    /// The rows that lack only the lowest column's cell, up to four.
    WellRows: 0.4 => 0.31563112,
    FurtherWellRows: 0.1 => 0.24075308,
    WellAtWall: -0.3 => -0.5521287,
    WellBesideWall: -0.5 => -0.87210274,
    /// A T slot that would clear no row, one, two or three.
    EmptySlot: 0.8 => 1.185266,
    SingleSlot: 1.8 => 1.088842,
    DoubleSlot: 2.5 => 3.0131967,
    TripleSlot: 4.0 => 2.374581,
    UprightSlot: 0.2 => 0.27347448,
    /// A slot, and a T in hold or among the previews.
    SlotWithT: 0.5 => 1.0909468,
    BackToBack: 1.5 => 1.0642585,
    SpareT: 0.8 => 0.82062155,
    SpareI: 0.3 => 0.5742877,
    Attack: 1.0 => 1.5359627,
    Single: -2.0 => -1.2897655,
    Double: -2.5 => -2.0661094,
    Triple: -2.5 => -2.8210106,
    FourRows: -0.5 => 0.10496473,
    MiniSpin: -1.5 => -1.6484956,
    SpinSingle: -1.0 => -0.7410382,
    SpinDouble: 0.3 => 0.3764024,
    SpinTriple: 0.3 => 0.6220574,
    /// A T that clears no row by a spin.
    WastedT: -1.5 => -0.9085985,
    /// A clear that follows another.
    Combo: 0.2 => 0.4342173,
}

/// A weight for each feature.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Taste(pub(crate) [f32; FEATURES]);

impl Taste {
    #[inline(always)]
    fn of(&self, feature: Feature, count: impl Into<i32>) -> f32 {
        self.0[feature as usize] * count.into() as f32
    }

    #[inline(always)]
    pub(super) fn of_lock(&self, lock: Lock, piece: Piece, before: Streak) -> f32 {
        use Feature::*;

        let wasted = self.of(
            WastedT,
            piece == Piece::T && (lock.spin == Spin::None || lock.rows == 0),
        );
        let kind = match (lock.spin, lock.rows) {
            (_, 0) => return wasted,
            (Spin::None, 1) => Single,
            (Spin::None, 2) => Double,
            (Spin::None, 3) => Triple,
            (Spin::None, _) => FourRows,
            (Spin::Mini, _) => MiniSpin,
            (Spin::Full, 1) => SpinSingle,
            (Spin::Full, 2) => SpinDouble,
            (Spin::Full, _) => SpinTriple,
        };
        wasted
            + self.of(kind, 1)
            + self.of(Attack, lock.attack as i32)
            + self.of(Combo, before.combo > 0)
    }

    #[inline(always)]
    pub(super) fn of_hand(&self, streak: Streak, spare: Option<Piece>) -> f32 {
        self.of(Feature::BackToBack, streak.chain > 0)
            + self.of(Feature::SpareT, spare == Some(Piece::T))
            + self.of(Feature::SpareI, spare == Some(Piece::I))
    }

    #[inline(always)]
    pub(super) fn of_stack(&self, columns: &[u64; 10], expects_t: bool) -> f32 {
        use Feature::*;

        let mut stack = Stack::new(columns);
        // Only the rows that are really there can end the game.
        let height = stack.heights.into_iter().fold(0, i32::max);
        let mut value = self.of(Height, height)
            + self.of(HeightOverTen, (height - 10).max(0))
            + self.of(HeightOverFifteen, (height - 15).max(0));
        for _ in 0..1 + usize::from(expects_t) {
            let Some(slot) = stack.slot() else { break };
            let (rows, left) = stack.spun(&slot);
            value += self.of([EmptySlot, SingleSlot, DoubleSlot, TripleSlot][rows], 1)
                + self.of(UprightSlot, slot.is_upright)
                + self.of(SlotWithT, expects_t);
            if rows < 2 {
                break;
            }
            stack = left;
        }
        value + self.of_holes(&stack) + self.of_surface(&stack)
    }

    #[inline(always)]
    fn of_holes(&self, stack: &Stack) -> f32 {
        let (mut count, mut rows, mut cover, mut transitions) = (0, 0, 0, 0);
        for col in 0..10 {
            let holes = stack.holes(col);
            let above_holes = stack.heights[col] - (u64::BITS - holes.leading_zeros()) as i32;
            cover += above_holes.min(6) * i32::from(holes != 0);
            (count, rows) = (count + holes.count_ones(), rows | holes);
        }
        for pair in stack.columns.windows(2) {
            transitions += (pair[0] ^ pair[1]).count_ones() as i32;
        }
        // An empty cell at a wall is a transition too.
        transitions -= (stack.columns[0].count_ones() + stack.columns[9].count_ones()) as i32;
        self.of(Feature::Holes, count as i32)
            + self.of(Feature::RowsWithHoles, rows.count_ones() as i32)
            + self.of(Feature::Cover, cover)
            + self.of(Feature::RowTransitions, transitions)
    }

    #[inline(always)]
    fn of_surface(&self, Stack { columns, heights }: &Stack) -> f32 {
        let mut lowest = i32::MAX;
        for (col, height) in (0..).zip(heights) {
            lowest = lowest.min(height << 4 | col);
        }
        let (well, floor) = ((lowest & 15) as usize, lowest >> 4);
        let (mut others, mut steps, mut squares) = (!0, 0, 0);
        let mut before = heights[usize::from(well == 0)];
        for col in 0..10 {
            let (column, height) = if col == well {
                (!0, before)
            } else {
                (columns[col], heights[col])
            };
            let step = (height - before).abs();
            (others, before) = (others & column, height);
            (steps, squares) = (steps + step, squares + step * step);
        }
        let rows = (others >> floor).trailing_ones() as i32;
        self.of(Feature::Steps, steps)
            + self.of(Feature::SquaredSteps, squares)
            + self.of(Feature::WellRows, rows.min(4))
            + self.of(Feature::FurtherWellRows, (rows - 4).clamp(0, 8))
            + self.of(Feature::WellAtWall, well == 0 || well == 9)
            + self.of(Feature::WellBesideWall, well == 1 || well == 8)
    }
}
