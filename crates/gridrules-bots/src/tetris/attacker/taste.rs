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
    Holes: -0.5 => -0.26563808, -0.71721995, -0.46119523;
    RowsWithHoles: -0.9 => -0.62591267, -0.9771974, -1.1011568;
    /// The cells above each column's highest hole, up to six.
    Cover: -0.8 => -0.56511045, -1.26298, -0.64290476;
    RowTransitions: -1.7 => -0.6841997, -2.439869, -2.7933068;
    /// The steps between neighbouring columns, without the lowest.
    Steps: -0.17 => -0.16305606, -0.1966319, -0.1355645;
    SquaredSteps: -0.03 => -0.026078004, -0.026246646, -0.023737669;
    Height: -0.4 => -0.3378032, -0.6345093, -0.655902;
    HeightOverTen: -1.1 => -1.0499405, -1.3389913, -1.0433841;
    HeightOverFifteen: -3.9 => -4.1712055, -4.342301, -3.7406867;
    /// The rows that lack only the lowest column's cell, up to four.
    WellRows: 0.5 => 0.31563112, 0.48793352, 0.62084633;
    FurtherWellRows: 0.15 => 0.24075308, 0.13343099, 0.213666;
    WellAtWall: -0.8 => -0.5521287, -0.55849755, -1.0145068;
    WellBesideWall: -0.9 => -0.87210274, -0.5727445, -0.8615189;
    /// A T slot that would clear no row, one, two or three.
    EmptySlot: 1.2 => 1.185266, 1.3380378, 0.79425573;
    SingleSlot: 1.2 => 1.088842, 1.3565718, 1.6316879;
    DoubleSlot: 2.5 => 3.0131967, 2.3205569, 2.611057;
    TripleSlot: 1.7 => 2.374581, 2.0025313, 2.2266278;
    UprightSlot: 0.26 => 0.27347448, 0.15009397, 0.18202366;
    /// A slot, and a T in hold or among the previews.
    SlotWithT: 1.0 => 1.0909468, 1.1116465, 1.122949;
    BackToBack: 1.6 => 1.0642585, 1.3671561, 2.407058;
    SpareT: 1.1 => 0.82062155, 1.1725011, 1.1068568;
    SpareI: 0.9 => 0.5742877, 1.0139872, 0.9491048;
    Attack: 2.0 => 1.5359627, 2.653607, 2.9348216;
    Single: -0.9 => -1.2897655, -0.6464033, -1.0138484;
    Double: -1.4 => -2.0661094, -1.0362986, -1.121756;
    Triple: -2.6 => -2.8210106, -1.9318848, -2.416386;
    FourRows: 0.13 => 0.10496473, 0.16560958, 0.13711834;
    MiniSpin: -1.4 => -1.6484956, -1.0826677, -1.1204258;
    SpinSingle: -0.8 => -0.7410382, -0.6903573, -0.90686446;
    SpinDouble: 0.4 => 0.3764024, 0.4297103, 0.35563794;
    SpinTriple: 0.6 => 0.6220574, 0.57116485, 0.6853596;
    /// A T that clears no row by a spin.
    WastedT: -0.9 => -0.9085985, -0.94017094, -1.0530107;
    /// A clear that follows another.
    Combo: 0.5 => 0.4342173, 0.5337815, 0.5724085;
    /// A hole with open sky beside it.
    Overhangs: 0.25 => 0.0, 0.20260766, 0.35716888;
    /// The rows with any other hole.
    RowsWithCavities: -0.7 => 0.0, -0.8106946, -1.0464618;
    /// The rows with an overhang, no other hole and at most three empty cells, which a spin may clear.
    RowsToSpin: 0.17 => 0.0, 0.1826758, 0.19847476;
    /// The filled cells that lie directly on a hole.
    Roofs: -0.5 => 0.0, -0.9551765, -0.75107014;
    /// The cells on the highest row with a cavity, in that cavity's column.
    TopCover: -0.16 => 0.0, -0.14543223, -0.18125072;
    /// How far each column but the lowest lies under both neighbours, past one row.
    Pits: -0.21 => 0.0, -0.24663982, -0.24644883;
    /// The sum of the columns' heights, in rows.
    MeanHeight: -0.05 => 0.0, -0.04716049, -0.04070446;
    /// The square of the height past six, in tens.
    SquaredHeight: -0.18 => 0.0, -0.21407002, -0.17451437;
    /// The height past twelve of the columns where pieces spawn.
    SpawnHeight: -0.29 => 0.0, -0.2805974, -0.27609617;
    /// The clears of a chain past its first, until it has a surge.
    Chain: 1.2 => 0.0, 1.466443, 1.605048;
    /// The rows that breaking the chain would send.
    Surge: 1.7 => 0.0, 1.8641068, 1.8342346;
    /// A clear that extends a chain which the rules count.
    Link: 1.3 => 0.0, 0.94987273, 1.5733784;
    /// A clear by the spin of a piece other than T.
    OtherSpin: 1.3 => 0.0, 1.583667, 1.6784058;
    /// The clears of the combo that a line ends in, up to six.
    OpenCombo: 0.1 => 0.0, 0.11585327, 0.12952739;
    PerfectClear: 0.0 => 0.0, -0.05994229, 0.10086381;
    /// The rows of garbage that a lock clears.
    Dug: 0.5 => 0.0, 0.5579699, 0.43332544;
    /// The attack, for each piece that comes before it.
    Delay: -0.02 => 0.0, -0.021307075, -0.016784012;
    /// The rows that an attack cancels.
    Cancelled: -1.2 => 0.0, -0.97808874, -1.9044921;
    /// The rows that rise.
    Risen: 0.2 => 0.0, 0.18233207, 0.26318222;
    /// The rows that still wait at a line's end.
    Waiting: -0.24 => 0.0, -0.2152608, -0.24751668;
    /// A lock that sends rows, which have a hole of their own.
    Sending: 0.15 => 0.0, 0.18635863, 0.10752632;
    /// How much nearer to the top the rows sent bring the other player: the growth of a square.
    Pressure: 0.7 => 0.0, 0.80187047, 1.0596064;
    /// The share of the other player's forecast attack that the search expects.
    Foresight: 0.6 => 0.0, 0.74674445, 0.53580123;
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
