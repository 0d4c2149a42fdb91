//! What can be reviewed.

use std::sync::Arc;

use gridrules::notation::{FumenPage, fumen_pages};
use gridrules::tetris::Versus;
use gridrules::{AnyGame, Document, DocumentKind, Replay, Spec, bail, ensure};

use super::report::{Counting, Moment};
use super::turn::{Chair, Found, Played, Turn, Walk};
use super::{fumen, replay};
use crate::Result;

const WANTED: &str = "a review takes a replay, a match or a fumen of several pages";
const FOR_ONE: &str = "for one position, ask for a hint";

/// Moves that were played. A [`Replay`] or a [`Versus`] converts to it.
#[derive(Clone, Debug)]
pub struct Record(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Replay(Arc<Replay>),
    Match(Arc<Versus>),
    Fumen(Arc<[FumenPage]>, Spec),
}

impl From<Replay> for Record {
    fn from(replay: Replay) -> Self {
        Self(Kind::Replay(replay.into()))
    }
}

impl From<Versus> for Record {
    fn from(versus: Versus) -> Self {
        Self(Kind::Match(versus.into()))
    }
}

impl Record {
    /// Opens a replay, a match, or a fumen of several pages, alone or in a link.
    ///
    /// `game` is the Tetris that a fumen was played in, whose preset is `guideline` unless it names one.
    pub fn open(text: &str, game: Option<&Spec>) -> Result<Self> {
        if DocumentKind::of(text).is_some() {
            let record = match Document::open(text, None)? {
                Document::Replay(replay) => replay.into(),
                Document::Match(versus) => versus.into(),
                Document::Game(_) => bail!(Save, "a save has no moves: {WANTED}; {FOR_ONE}"),
            };
            ensure!(
                game.is_none(),
                Spec,
                "a game is named only for a fumen, since a replay or a match has its own"
            );
            return Ok(record);
        }
        let pages = fumen_pages(text)?;
        match pages.len() {
            0 => bail!(Save, "this has no moves: {WANTED}; {FOR_ONE}"),
            1 => bail!(Save, "this fumen has one page: {WANTED}; {FOR_ONE}"),
            _ => Ok(Self(Kind::Fumen(pages.into(), fumen::spec(game)?))),
        }
    }

    pub(super) fn players(&self) -> usize {
        1 + usize::from(matches!(self.0, Kind::Match(_)))
    }

    pub(super) fn start(&self) -> Result<AnyGame> {
        match &self.0 {
            Kind::Replay(replay) => AnyGame::new(replay.spec()),
            Kind::Match(versus) => AnyGame::new(&versus.games()[0].spec()),
            Kind::Fumen(_, spec) => AnyGame::new(spec),
        }
    }

    pub(super) fn walk(&self) -> Result<Walk> {
        match self.0.clone() {
            Kind::Replay(own) => {
                let mut player = replay::Follower::new(self.start()?);
                let count = own.inputs().len();
                Ok(walk(count, move |at| player.take(at, own.inputs()[at])))
            }
            Kind::Match(own) => {
                let mut versus = Versus::new(own.options())?;
                Ok(walk(own.turns().len(), move |at| {
                    let turn = own.turns()[at];
                    let found = Vec::from([0, 1].map(|player| {
                        Found::Turn(Turn {
                            at: Moment::of(Counting::Turns, at),
                            game: versus.games()[player].clone().into(),
                            played: Played::InMatch(
                                turn[player],
                                Chair::new(&versus, player).into(),
                            ),
                        })
                    }));
                    versus.play(turn).map(|_| found)
                }))
            }
            Kind::Fumen(pages, spec) => {
                let mut player = fumen::Follower::new(spec);
                Ok(walk(pages.len(), move |at| Ok(player.take(at, &pages))))
            }
        }
    }
}

/// All that `take` finds in `0..count`.
fn walk(
    count: usize,
    mut take: impl FnMut(usize) -> Result<Vec<Found>> + Send + Sync + 'static,
) -> Walk {
    Box::new((0..count).flat_map(move |index| match take(index) {
        Ok(found) => found.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }))
}
