//! What the attacker weighs, and by how much.

use gridrules::tetris::RuleSet;

/// Lists the features. Each has the weight that training starts from, and those that it found for
/// playing alone, for matches and for the league's matches. Stored weights follow this order, so a
/// new feature goes last.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident: $first:literal => $alone:literal, $versus:literal, $league:literal;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Feature {
            $($(#[$doc])* $name,)*
        }

        pub(super) const FEATURES: usize = [$($first),*].len();

        // `docs/bots.md` has the commands that make the last three.
        impl Taste {
            /// A guess.
            pub(super) const FIRST: Self = Self([$($first),*]);
            const ALONE: Self = Self([$($alone),*]);
            const VERSUS: Self = Self([$($versus),*]);
            const LEAGUE: Self = Self([$($league),*]);
        }
    };
}

features! {
    Holes: -0.27 => -0.26563808, -0.27, -0.27;
    RowsWithHoles: -0.63 => -0.62591267, -0.63, -0.63;
    /// The cells above each column's highest hole, up to six.
    Cover: -0.57 => -0.56511045, -0.57, -0.57;
    RowTransitions: -0.68 => -0.6841997, -0.68, -0.68;
    /// The steps between neighbouring columns, without the lowest.
    Steps: -0.16 => -0.16305606, -0.16, -0.16;
    SquaredSteps: -0.026 => -0.026078004, -0.026, -0.026;
    Height: -0.34 => -0.3378032, -0.34, -0.34;
    HeightOverTen: -1.05 => -1.0499405, -1.05, -1.05;
    HeightOverFifteen: -4.17 => -4.1712055, -4.17, -4.17;
    /// The rows that lack only the lowest column's cell, up to four.
    WellRows: 0.32 => 0.31563112, 0.32, 0.32;
    FurtherWellRows: 0.24 => 0.24075308, 0.24, 0.24;
    WellAtWall: -0.55 => -0.5521287, -0.55, -0.55;
    WellBesideWall: -0.87 => -0.87210274, -0.87, -0.87;
    /// A T slot that would clear no row, one, two or three.
    EmptySlot: 1.19 => 1.185266, 1.19, 1.19;
    SingleSlot: 1.09 => 1.088842, 1.09, 1.09;
    DoubleSlot: 3.01 => 3.0131967, 3.01, 3.01;
    TripleSlot: 2.37 => 2.374581, 2.37, 2.37;
    UprightSlot: 0.27 => 0.27347448, 0.27, 0.27;
    /// A slot, and a T in hold or among the previews.
    SlotWithT: 1.09 => 1.0909468, 1.09, 1.09;
    BackToBack: 1.06 => 1.0642585, 1.06, 1.06;
    SpareT: 0.82 => 0.82062155, 0.82, 0.82;
    SpareI: 0.57 => 0.5742877, 0.57, 0.57;
    Attack: 1.54 => 1.5359627, 1.54, 1.54;
    Single: -1.29 => -1.2897655, -1.29, -1.29;
    Double: -2.07 => -2.0661094, -2.07, -2.07;
    Triple: -2.82 => -2.8210106, -2.82, -2.82;
    FourRows: 0.1 => 0.10496473, 0.1, 0.1;
    MiniSpin: -1.65 => -1.6484956, -1.65, -1.65;
    SpinSingle: -0.74 => -0.7410382, -0.74, -0.74;
    SpinDouble: 0.38 => 0.3764024, 0.38, 0.38;
    SpinTriple: 0.62 => 0.6220574, 0.62, 0.62;
    /// A T that clears no row by a spin.
    WastedT: -0.91 => -0.9085985, -0.91, -0.91;
    /// A clear that follows another.
    Combo: 0.43 => 0.4342173, 0.43, 0.43;
    /// A hole with open sky beside it.
    Overhangs: 0.2 => 0.0, 0.2, 0.2;
    /// The rows with any other hole.
    RowsWithCavities: -0.3 => 0.0, -0.3, -0.3;
    /// The rows with an overhang, no other hole and at most three empty cells, which a spin may clear.
    RowsToSpin: 0.15 => 0.0, 0.15, 0.15;
    /// The filled cells that lie directly on a hole.
    Roofs: -0.3 => 0.0, -0.3, -0.3;
    /// The cells on the highest row with a cavity, in that cavity's column.
    TopCover: -0.15 => 0.0, -0.15, -0.15;
    /// How far each column but the lowest lies under both neighbours, past one row.
    Pits: -0.2 => 0.0, -0.2, -0.2;
    /// The sum of the columns' heights, in rows.
    MeanHeight: -0.05 => 0.0, -0.05, -0.05;
    /// The square of the height past six, in tens.
    SquaredHeight: -0.15 => 0.0, -0.15, -0.15;
    /// The height past twelve of the columns where pieces spawn.
    SpawnHeight: -0.3 => 0.0, -0.3, -0.3;
    /// The clears of a chain past its first, until it has a surge.
    Chain: 0.7 => 0.0, 0.7, 0.7;
    /// The rows that breaking the chain would send.
    Surge: 1.25 => 0.0, 1.25, 1.25;
    /// A clear that extends a chain which the rules count.
    Link: 0.9 => 0.0, 0.9, 0.9;
    /// A clear by the spin of a piece other than T.
    OtherSpin: 0.3 => 0.0, 0.3, 0.3;
    /// The clears of the combo that a line ends in, up to six.
    OpenCombo: 0.1 => 0.0, 0.1, 0.1;
    PerfectClear: 0.0 => 0.0, 0.0, 0.0;
    /// The rows of garbage that a lock clears.
    Dug: 0.4 => 0.0, 0.4, 0.4;
    /// The attack, for each piece that comes before it.
    Delay: -0.03 => 0.0, -0.03, -0.03;
    /// The rows that an attack cancels.
    Cancelled: 0.0 => 0.0, 0.0, 0.0;
    /// The rows that rise.
    Risen: -0.2 => 0.0, -0.2, -0.2;
    /// The rows that still wait at a line's end.
    Waiting: -0.2 => 0.0, -0.2, -0.2;
    /// A lock that sends rows, which have a hole of their own.
    Sending: 0.1 => 0.0, 0.1, 0.1;
    /// How much nearer to the top the rows sent bring the other player: the growth of a square.
    Pressure: 0.4 => 0.0, 0.4, 0.4;
    /// The share of the other player's forecast attack that the search expects.
    Foresight: 0.7 => 0.0, 0.7, 0.7;
}

/// How many features release 0.2.0 had. Its weights give the others none.
pub(super) const FIRST_FEATURES: usize = 33;

/// A weight for each feature.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Taste(pub(super) [f32; FEATURES]);

impl Taste {
    pub(super) fn built_in(rules: RuleSet, is_match: bool) -> &'static Self {
        match rules {
            RuleSet::League => &Self::LEAGUE,
            _ if is_match => &Self::VERSUS,
            _ => &Self::ALONE,
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, feature: Feature, count: impl Into<i32>) -> f32 {
        self.0[feature as usize] * count.into() as f32
    }
}
