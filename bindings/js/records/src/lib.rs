//! The plain data that crosses to JavaScript as JSON. The glue writes their TypeScript types, with
//! these docs. This crate leaves out the core, so that the glue need not build it.

macro_rules! records {
    ($($(#[$doc:meta])* pub struct $name:ident $fields:tt)*) => {
        $(
            $(#[$doc])*
            #[derive(serde::Serialize)]
            #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            pub struct $name $fields
        )*

        /// The text of `records.d.ts`.
        #[cfg(feature = "typescript")]
        pub fn declarations() -> String {
            use ts_rs::{Config, TS};
            let config = Config::new().with_large_int("number").with_array_tuple_limit(0);
            [$(format!("{}export {}\n", $name::docs().unwrap_or_default(), $name::decl(&config))),*]
                .join("\n")
        }
    };
}

records! {
    /// What a step did, for animation. A cell is its index, `row * cols + col`.
    pub struct LastStep {
        pub action: usize,
        pub points: i64,
        /// Each tile of 2048 or SameGame that changed cells, as [from, to].
        pub moved: Vec<(usize, usize)>,
        pub merged: Vec<usize>,
        pub spawned: Vec<usize>,
        /// Where a piece locked, before any row cleared.
        pub locked: Vec<usize>,
        /// Where they stood before anything fell.
        pub cleared_cells: Vec<usize>,
        pub cleared_rows: Vec<usize>,
    }

    /// How a cell looks.
    pub struct Tile {
        /// Tells it apart without colour. In Tetris, `@` is the falling piece and `:` where it would land.
        pub label: String,
        /// A CSS colour.
        pub fill: String,
        /// That of the label.
        pub ink: String,
    }

    /// Where a Tetris piece can lock.
    pub struct Placement {
        /// The piece's number, in the order I, L, J, T, Z, S, O.
        pub piece: u8,
        /// As [row, column], before any row clears. A row above the board is negative.
        pub cells: [(i32, i32); 4],
        #[cfg_attr(feature = "typescript", ts(type = r#""none" | "mini" | "full""#))]
        pub spin: &'static str,
        /// Whether hold comes first.
        pub hold: bool,
        /// The steps that play it, if no time passes between them.
        pub actions: Vec<usize>,
        pub rows_cleared: u8,
        /// In the order of `FEATURE_NAMES`.
        pub features: [f64; 8],
    }

    /// A move as a person is shown it. In Tetris it is all that is done with one piece.
    pub struct Hint {
        /// The actions that make it, if no time passes between them.
        pub actions: Vec<usize>,
        /// In the labels of the controls, where those are the actions.
        pub words: String,
        /// Those that it removes, or where its piece locks, as `row * cols + col`.
        pub cells: Vec<usize>,
        /// In Tetris, where the piece goes.
        pub placement: Option<Placement>,
    }

    /// An attack that waits to rise in a match.
    pub struct Garbage {
        /// How many rows are left of it.
        pub rows: u32,
        /// The column that they leave empty.
        pub hole: u32,
    }

    /// What chance can do to an afterstate.
    pub struct Outcome {
        /// Where a tile of 2048 spawns.
        pub cell: Option<usize>,
        /// Its exponent, or the piece that is drawn.
        pub value: Option<u8>,
        pub probability: f64,
    }

    /// An option of a game or a bot.
    pub struct OptionRow {
        /// In camel case.
        pub name: String,
        /// What it can be, in words.
        pub values: String,
        /// What it is unless given.
        #[cfg_attr(feature = "typescript", ts(type = "number | string | boolean | null"))]
        pub default: serde_json::Value,
        /// What it means, in a line.
        pub help: &'static str,
    }

    /// A board that was read from text.
    pub struct Reading {
        /// Ready for the option `board`.
        pub board: Vec<Vec<u8>>,
        /// Always empty: a text that has two likely readings throws.
        pub warnings: Vec<String>,
    }

    /// A whole game that `beam` found.
    pub struct Solution {
        pub actions: Vec<usize>,
        /// Whether no line does better by the bot's goal.
        pub is_proved: bool,
    }

    /// A way to empty a Tetris board.
    pub struct PerfectClear {
        /// For `place`, in turn.
        pub placements: Vec<Placement>,
        /// The rows that clear, with each piece's cells in place.
        pub board: Vec<Vec<u8>>,
    }

    /// How many queues of a pattern can empty a Tetris board.
    pub struct Chance {
        pub solved: usize,
        pub total: usize,
        /// The others, as letters.
        pub failures: Vec<String>,
    }

    /// A bot's ranking of the moves.
    pub struct Advice {
        /// The spec of the bot that judged. For `hint`, it is the one chosen for this game.
        pub bot: String,
        /// The best first. A game that is over has none.
        pub moves: Vec<Move>,
    }

    /// An action, or in Tetris all that is done with one piece.
    pub struct Move {
        /// The action that it starts with.
        pub action: usize,
        /// All the actions that make it, as a session's `suggest` takes them.
        pub actions: Vec<usize>,
        pub value: f64,
        /// What people call it.
        pub words: String,
        /// Those that it removes, or where its piece locks, as `row * cols + col`.
        pub cells: Vec<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub landing: Option<Landing>,
    }

    /// How a move compares with a bot's own.
    pub struct Grade {
        /// The bot's own action. For a placement that takes several keys, it is the first.
        pub best: usize,
        /// In Tetris, the bot's own placement.
        pub best_placement: Option<Placement>,
        /// The move's place among the distinct moves, from 1.
        pub rank: usize,
        /// What it loses beside the bot's own: 0 if it proves as good or better.
        pub regret: f64,
        /// From 0 to 1, and 1 for no regret.
        pub quality: f64,
        /// What the regret counts, as a plural.
        pub unit: &'static str,
    }

    /// A bot's grades for the moves of a replay, a match or a fumen.
    pub struct Review {
        /// The spec of the game at the start.
        pub game: String,
        pub bot: String,
        /// Only a match has two.
        pub players: Vec<Side>,
        pub skipped: Vec<Skipped>,
    }

    /// One player's part of a review.
    pub struct Side {
        pub mean_quality: Option<f64>,
        /// The share of the moves that have rank 1.
        pub best_share: Option<f64>,
        /// Of those with any regret, the lowest quality first.
        pub worst: Vec<Reviewed>,
        /// In the order of play.
        pub moves: Vec<Reviewed>,
    }

    /// A move with its grade. In Tetris it is all that was done with one piece.
    pub struct Reviewed {
        /// The turn or the page, from 1. In a replay it is one more than the game's `moves` before it.
        pub number: u64,
        /// The same in words, such as "move 40 (piece 7)".
        pub label: String,
        /// How many inputs, turns or pages come before its position.
        pub input: usize,
        /// How much of the next input's time does too, where gravity locked the piece before.
        pub wait_ms: u64,
        pub played: ShownMove,
        /// What the bot would have played.
        pub best: ShownMove,
        pub rank: usize,
        pub regret: f64,
        pub unit: &'static str,
        pub quality: f64,
    }

    /// A move of a review, as a person is shown it.
    pub struct ShownMove {
        /// The fewest actions that make it, if no time passes between them.
        pub actions: Vec<usize>,
        pub words: String,
        /// Those that it removes, or where its piece locks, as `row * cols + col`.
        pub cells: Vec<usize>,
    }

    /// A place in a record that has no grade.
    pub struct Skipped {
        pub number: u64,
        pub label: String,
        pub reason: String,
    }

    /// Where an advised Tetris piece locks.
    pub struct Landing {
        /// The piece's number.
        pub piece: u8,
        /// As [row, column], before any row clears. A row above the board is negative.
        pub cells: [(i32, i32); 4],
        /// The game's actions that put it there, if no time passes between them.
        pub keys: Vec<usize>,
        #[cfg_attr(feature = "typescript", ts(type = r#"Placement["spin"]"#))]
        pub spin: &'static str,
        /// Whether it is the piece that hold brings.
        pub hold: bool,
    }
}
