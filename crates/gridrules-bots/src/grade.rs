//! Grades of moves, on scales that make them fit to be rewards.

use std::cell::LazyCell;
use std::fmt;

use gridrules::tetris::Placement;
use gridrules::{AnyPosition, bail};

use crate::Result;
use crate::strategy::{AnyStrategy, Knowledge, best};

/// On a bot's own scale no regret is higher, since the value of a move that loses is only a marker.
const MOST_UNITS: f64 = 100.0;
/// What a key costs that brings the lock no nearer. Otherwise stalling would earn full marks.
const WASTED_KEY: f64 = 1.0;

/// How a move compares with a bot's own. See [`Bot::grade`](crate::Bot::grade).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grade {
    /// The bot's own action. For a placement that takes several keys, it is the first.
    pub best: usize,
    /// In Tetris, the bot's own placement.
    pub best_placement: Option<Placement>,
    /// The move's place among the distinct moves, from 1. It is 1 exactly when there is no regret.
    pub rank: usize,
    /// What the move loses beside the bot's own. It is 0 for one that proves as good or better.
    pub regret: f64,
    /// From 0 to 1, and 1 for no regret. For one bot and game, equal regrets have equal qualities.
    pub quality: f64,
    /// What the regret counts.
    pub unit: Unit,
}

/// What a regret counts. It is displayed as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The game's points, to its end. Among 2048's largest tiles, those of a like board that the bot knows.
    Points,
    /// The clicks that it takes to win.
    Clicks,
    /// The tiles left at the end.
    Tiles,
    /// The bot's own scale, on which 1 is an ordinary slip, and 100 a move that loses.
    Own,
}

impl Unit {
    /// `points`, `clicks`, `tiles` or `units`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Clicks => "clicks",
            Self::Tiles => "tiles",
            Self::Own => "units",
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a strategy's regrets are counted in one game.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) unit: Unit,
    /// The regret that halves the quality.
    pub(crate) slip: f64,
}

impl Scale {
    pub(crate) const OWN: Self = Self {
        unit: Unit::Own,
        slip: 1.0,
    };

    /// The regret of a move that is worth so much less than the best.
    pub(crate) fn regret(self, shortfall: f64) -> f64 {
        match self.unit {
            _ if shortfall <= 0.0 => 0.0,
            Unit::Own => shortfall.min(MOST_UNITS),
            _ => shortfall,
        }
    }

    pub(crate) fn quality(self, regret: f64) -> f64 {
        self.slip / (self.slip + regret)
    }
}

/// What a key falls short by, beyond its lock, if that then needs so many keys and the bot's own so many.
pub(crate) fn key_cost(keys: usize, own_keys: usize) -> f64 {
    WASTED_KEY * keys.saturating_sub(own_keys) as f64
}

/// What a strategy makes of the moves that it was asked about, which are actions or placements.
pub(crate) struct Appraisal<M> {
    /// The one that it would play.
    pub(crate) best: M,
    /// Where that is a key, the placement that it leads to.
    pub(crate) aim: Option<Placement>,
    /// How much less each asked move is worth, after as full a search as the best had.
    pub(crate) shortfalls: Vec<f64>,
    /// Every move with a value that serves to rank it. It may be empty where nothing falls short.
    pub(crate) quick: Vec<(M, f64)>,
}

impl Appraisal<usize> {
    /// That of a strategy whose values are all searched in full. It plays the first of the highest.
    pub(crate) fn of_values(values: &[f64], asked: &[usize], worth: impl Fn(f64) -> f64) -> Self {
        let quick = legal(values);
        let best = best(quick.iter().copied());
        let shortfall = |&action: &usize| worth(values[best]) - worth(values[action]);
        Self {
            best,
            aim: None,
            shortfalls: asked.iter().map(shortfall).collect(),
            quick,
        }
    }
}

/// Each legal action with its value.
pub(crate) fn legal(values: &[f64]) -> Vec<(usize, f64)> {
    let mut legal = Vec::with_capacity(values.len().min(64));
    legal.extend((values.iter().copied().enumerate()).filter(|(_, value)| value.is_finite()));
    legal
}

impl<M: Copy + PartialEq> Appraisal<M> {
    /// One more than the distinct moves that rank above this one. The bot's own always does.
    fn rank(&self, given: M, is_distinct: impl Fn(M) -> bool) -> usize {
        let listed = self.quick.iter().find(|(own, _)| *own == given);
        let value = listed.map_or(f64::NEG_INFINITY, |&(_, value)| value);
        let is_above =
            |&&(other, more): &&(M, f64)| more > value && other != self.best && is_distinct(other);
        2 + self.quick.iter().filter(is_above).count()
    }

    /// `own` is the grade of the bot's own move.
    fn grades(
        &self,
        asked: &[M],
        (own, scale): (Grade, Scale),
        is_distinct: impl Fn(M) -> bool,
    ) -> Vec<Grade> {
        let grade = |(&given, &shortfall): (&M, &f64)| match scale.regret(shortfall) {
            regret if regret > 0.0 && given != self.best => Grade {
                rank: self.rank(given, &is_distinct),
                regret,
                quality: scale.quality(regret),
                ..own
            },
            _ => own,
        };
        asked.iter().zip(&self.shortfalls).map(grade).collect()
    }
}

impl Grade {
    /// That of the bot's own move.
    pub(crate) fn full(best: usize, best_placement: Option<Placement>, unit: Unit) -> Self {
        Self {
            best,
            best_placement,
            rank: 1,
            regret: 0.0,
            quality: 1.0,
            unit,
        }
    }
}

/// The grades of legal actions.
pub(crate) fn of_actions(
    strategy: &mut dyn AnyStrategy,
    position: &AnyPosition,
    asked: &[usize],
) -> Result<Vec<Grade>> {
    if let AnyPosition::PlacementTetris(own) = position {
        let placement = |&action: &usize| own.placement(action).expect("the action is legal");
        let asked = Vec::from_iter(asked.iter().map(placement));
        return of_placements(strategy, position, Knowledge::ALONE, &asked);
    }
    let (scale, found) = (
        scale(strategy, position)?,
        strategy.appraise(position, asked)?,
    );
    let aim = match position {
        AnyPosition::ResearchTetris(own) => own.placement(found.best),
        _ => found.aim,
    };
    let (own, distinct) = (
        Grade::full(found.best, aim, scale.unit),
        LazyCell::new(|| position.distinct_actions()),
    );
    Ok(found.grades(asked, (own, scale), |action| distinct.contains(action)))
}

/// The grades of a position's own placements.
pub(crate) fn of_placements(
    strategy: &mut dyn AnyStrategy,
    position: &AnyPosition,
    knowledge: Knowledge,
    asked: &[Placement],
) -> Result<Vec<Grade>> {
    let (tetris, scale) = (position.tetris()?, scale(strategy, position)?);
    let Some(mut found) = strategy.appraise_placements(position, knowledge, asked)? else {
        let action = |placement| tetris.action(placement).expect("research numbers them all");
        return of_actions(
            strategy,
            position,
            &Vec::from_iter(asked.iter().map(action)),
        );
    };
    let best = match position {
        AnyPosition::PlacementTetris(own) => {
            // Only a placement that loses has no action, and then any other is as good.
            let best = found.best.action().or(position.legal_actions().first());
            let best = best.expect("the game is not over");
            found.best = own.placement(best).expect("the action is legal");
            best
        }
        _ => tetris.keys(&found.best).expect("the placement is its own")[0],
    };
    let own = Grade::full(best, Some(found.best), scale.unit);
    Ok(found.grades(asked, (own, scale), |it| {
        as_played(position, it) == Some(it)
    }))
}

/// The placement that the preset plays for this one. In `placements` a place has only its best spin.
pub(crate) fn as_played(position: &AnyPosition, placement: Placement) -> Option<Placement> {
    match position {
        AnyPosition::PlacementTetris(own) => own.placement(placement.action()?),
        _ => Some(placement),
    }
}

pub(crate) fn scale(strategy: &dyn AnyStrategy, position: &AnyPosition) -> Result<Scale> {
    match strategy.scale(position) {
        Some(scale) => Ok(scale),
        None => bail!(
            Game,
            "random likes every move alike, so it cannot grade: use hint"
        ),
    }
}
