//! What the model takes and gives: flat arrays, one board after another.

/// The shapes of one board's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// A board's height.
    pub rows: usize,
    /// A board's width.
    pub cols: usize,
    /// The actions are `0..num_actions`.
    pub num_actions: usize,
    /// The outcomes of chance are `0..num_outcomes`.
    pub num_outcomes: usize,
    /// The name of each entry of a state. 2048 and SameGame have none.
    pub state_names: &'static [&'static str],
    /// The name of each feature of an action. Tetris has them where an action places a piece.
    pub feature_names: &'static [&'static str],
}

impl Shape {
    #[inline(always)]
    pub(crate) fn cells(&self) -> usize {
        self.rows * self.cols
    }
}

/// Any number of boards, with their states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boards<'a> {
    /// Each board's cells, row after row.
    pub cells: &'a [u8],
    /// Each board's [state](Shape::state_names), or nothing at all.
    pub states: &'a [u32],
}

impl<'a> Boards<'a> {
    /// Boards with no states. In Cross Clear, each counts as the start of a level.
    pub fn new(cells: &'a [u8]) -> Self {
        Self::with_states(cells, &[])
    }

    /// Boards with a state each.
    pub fn with_states(cells: &'a [u8], states: &'a [u32]) -> Self {
        Self { cells, states }
    }
}

/// Defines records that begin with boards and states, and that lend those as [`Boards`].
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// The cells of each board, row after row.
            pub boards: Vec<u8>,
            /// The [state](Shape::state_names) of each.
            pub states: Vec<u32>,
            $($(#[$field_doc])* pub $field: Vec<$type>,)*
        }

        impl<'a> From<&'a $name> for Boards<'a> {
            fn from(record: &'a $name) -> Self {
                Self::with_states(&record.boards, &record.states)
            }
        }
    )*};
}

records! {
    /// The position of each slot of a batch.
    Positions {}

    /// An entry for each board and action. Those of an action that is not legal are 0.
    Afterstates {
        /// The action's points.
        rewards: f64,
        /// Whether the action is legal.
        legal: bool,
        /// The rows that it clears. This and the features are empty, except in a batch's
        /// [`rated_afterstates`](crate::engine::Batch::rated_afterstates).
        rows_cleared: i64,
        /// Its [features](Shape::feature_names).
        features: f32,
    }

    /// An afterstate for each distinct legal action, in the order of their parents and actions.
    Children {
        /// The index of the board that each comes from.
        parents: usize,
        /// The action that leads to it.
        actions: usize,
        /// That action's points.
        rewards: f64,
        /// The rows that it clears, in a game that has features.
        rows_cleared: i64,
        /// Its [features](Shape::feature_names).
        features: f32,
    }

    /// The position that each board has come to.
    Transitions {
        /// The points on the way, which are 0 for chance alone.
        rewards: f64,
        /// Whether the game is over.
        terminated: bool,
        /// For each, whether each action is legal. None is in a game that is over.
        masks: bool,
    }
}
