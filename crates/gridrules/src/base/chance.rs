//! Where an action ends and chance begins.

/// One way in which chance can answer an action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The cell of 2048's new tile.
    pub cell: Option<usize>,
    /// That tile's exponent, or the number of the piece that Tetris draws. With no draw, `None`.
    pub value: Option<u8>,
    /// How likely it is.
    pub probability: f64,
}

impl Outcome {
    /// The only outcome of an action that draws nothing.
    pub const CERTAIN: Self = Self::new(None, None, 1.0);

    /// An outcome of a game's own, which gives `cell` and `value` their meaning.
    pub const fn new(cell: Option<usize>, value: Option<u8>, probability: f64) -> Self {
        Self {
            cell,
            value,
            probability,
        }
    }
}

/// The state between an action and its draw. See [`Position`](crate::Position) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Afterstate<P> {
    pub(crate) position: P,
    pub(crate) reward: i64,
}
