//! The results of a run, with their statistics.

use std::collections::BTreeMap;

use gridrules::{AnyGame, Game};
use serde::{Serialize, Serializer};

use super::{Best, Run};
use crate::interval;

/// What [`Run::play`] gives. It serialises as `gridrules run --json` prints it, without the figures that
/// its game lacks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The first game's spec.
    pub game: String,
    /// That of its bot.
    pub bot: String,
    /// How many were played.
    pub games: usize,
    /// Their scores. A game that was cut short counts with its score so far.
    pub score: Spread,
    /// Their moves.
    pub moves: Spread,
    /// How many met a limit.
    pub cut_short: usize,
    /// The wall time.
    pub seconds: f64,
    /// From the games' summed times, which more threads than cores inflate.
    pub seconds_per_move: Option<f64>,
    /// The rows that Tetris cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Spread>,
    /// Any limit on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rows: Option<u64>,
    /// How many games reached it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached_max_rows: Option<usize>,
    /// How many were won, except in Tetris.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wins: Option<usize>,
    /// How many games of 2048 reached each tile, from the highest that all did.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reached_tile: BTreeMap<u64, usize>,
    /// The scores on each of the run's boards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<Vec<i64>>,
    /// Each game, board by board.
    pub results: Vec<Played>,
    #[serde(skip)]
    pub(super) best: Best,
}

/// How one game went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// It serialises as text, as in a save, since many readers of JSON would round it.
    #[serde(serialize_with = "as_text")]
    pub episode: u64,
    /// Its score.
    pub score: i64,
    /// Its moves.
    pub moves: u64,
    /// Whether it was won.
    pub won: bool,
    /// Whether it met a limit.
    pub cut_short: bool,
    /// The time that it took.
    pub seconds: f64,
    /// In 2048, the number on its highest tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_tile: Option<u64>,
    /// In Tetris, the rows that it cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u64>,
}

/// One figure over all games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named for its statistic")]
pub struct Spread {
    pub mean: f64,
    /// See [`interval::of_mean`].
    pub interval95: Option<(f64, f64)>,
    pub min: i64,
    pub median: f64,
    pub max: i64,
    pub total: i128,
}

fn as_text<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl Played {
    pub(super) fn new(game: &AnyGame, seconds: f64) -> Self {
        let top_tile = || {
            1 << game
                .board()
                .cells()
                .iter()
                .fold(0, |top, &cell| top.max(cell))
        };
        Self {
            episode: game.episode(),
            score: game.score(),
            moves: game.moves(),
            won: game.is_won(),
            cut_short: !game.is_over(),
            seconds,
            top_tile: matches!(game, AnyGame::Game2048(_)).then(top_tile),
            rows: game.rows_cleared(),
        }
    }
}

impl Spread {
    fn of(values: impl Iterator<Item = i64>) -> Option<Self> {
        let mut sorted = Vec::from_iter(values);
        sorted.sort_unstable();
        let (&min, &max, count) = (sorted.first()?, sorted.last()?, sorted.len());
        let total = sorted.iter().copied().map(i128::from).sum();
        let reals = Vec::from_iter(sorted.iter().map(|&value| value as f64));
        Some(Self {
            mean: total as f64 / count as f64,
            interval95: interval::of_mean(&reals),
            min,
            median: reals[(count - 1) / 2].midpoint(reals[count / 2]),
            max,
            total,
        })
    }
}

impl Report {
    pub(super) fn new(
        run: &Run,
        first: &AnyGame,
        max_rows: Option<u64>,
        results: Vec<Played>,
        seconds: f64,
        best: Best,
    ) -> Self {
        let count =
            |holds: &dyn Fn(&Played) -> bool| results.iter().filter(|&one| holds(one)).count();
        let spread =
            |figure: fn(&Played) -> Option<i64>| Spread::of(results.iter().filter_map(figure));
        let moves = spread(|one| Some(one.moves.cast_signed())).expect("there is a game");
        let rows = spread(|one| Some(one.rows?.cast_signed()));
        let tops = spread(|one| Some(one.top_tile?.ilog2().into()));
        let tiles = tops
            .into_iter()
            .flat_map(|tops| tops.min..=tops.max)
            .map(|exponent| 1 << exponent);
        let by_board = results.chunks(run.games).take(run.boards.len());
        let thought: f64 = results.iter().map(|one| one.seconds).sum();
        Self {
            game: first.spec().to_string(),
            bot: run.bot.spec().to_string(),
            games: results.len(),
            score: spread(|one| Some(one.score)).expect("there is a game"),
            cut_short: count(&|one| one.cut_short),
            seconds,
            seconds_per_move: (moves.total > 0).then(|| thought / moves.total as f64),
            moves,
            max_rows,
            reached_max_rows: max_rows.map(|_| count(&|one| one.rows >= max_rows)),
            wins: rows.is_none().then(|| count(&|one| one.won)),
            rows,
            reached_tile: tiles
                .map(|tile| (tile, count(&|one| one.top_tile >= Some(tile))))
                .collect(),
            positions: by_board
                .map(|own| own.iter().map(|one| one.score).collect())
                .collect(),
            results,
            best,
        }
    }
}
