//! The strongest bot that is quick enough, for each game. Every interface gets its hints from here.

use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Spec};

use crate::registry::Row;
use crate::strategy::{AnyStrategy, Strategy};
use crate::{Result, Weights};

type Suits = fn(&AnyPosition) -> bool;

/// The first of these that plays the game and suits its board is chosen. A move costs more on a
/// larger board, so the effort falls.
const STRONGEST: [(&str, Suits); 14] = [
    ("ntuple(depth=5,cutoff=0.004)", has_three_from_512),
    ("ntuple(depth=3)", always),
    ("expectimax", is_within::<4>),
    ("expectimax(depth=3)", is_within::<5>),
    ("expectimax(depth=2)", always),
    ("contour", always),
    ("linear", always),
    ("bcts", always),
    ("attacker(width=100)", always),
    ("stacker", always),
    ("beam(nodes=1500000)", is_small_samegame),
    ("beam(nodes=500000)", is_within::<16>),
    ("beam(nodes=100000)", is_within::<24>),
    ("beam(nodes=1)", always),
];

fn always(_: &AnyPosition) -> bool {
    true
}

fn is_within<const SIDE: usize>(position: &AnyPosition) -> bool {
    position.rows().max(position.cols()) <= SIDE
}

/// Games of 2048 are hardly ever lost before such tiles take up room.
fn has_three_from_512(position: &AnyPosition) -> bool {
    let is_from_512 = |cell: &&u8| **cell >= 9;
    matches!(position, AnyPosition::Game2048(own) if own.cells().iter().filter(is_from_512).count() >= 3)
}

/// A longer side takes a slower kernel.
fn is_small_samegame(position: &AnyPosition) -> bool {
    matches!(position, AnyPosition::SameGame(_)) && is_within::<16>(position)
}

/// The bots of [`STRONGEST`]. With weights, that is only the one that plays by them.
pub(crate) fn team(_: &mut OptionReader, seed: u64, weights: Option<&Weights>) -> Result<Team> {
    let mut members = Vec::new();
    for (text, suits) in STRONGEST {
        let Spec { name, options, .. } = text.parse()?;
        let row = Row::named(&name)?;
        if weights.map_or(!row.needs_weights(), |weights| name == weights.bot()) {
            let (Team(own), spec) = row.make(&Spec::new(&name, options.seed(seed)), weights)?;
            members.extend(own.into_iter().map(|member| Member {
                spec: Some(spec.clone()),
                suits,
                ..member
            }));
        }
    }
    Ok(Team(members))
}

/// The strategies of one bot, of which only `hint` has several.
#[derive(Clone)]
pub(crate) struct Team(pub(crate) Vec<Member>);

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) strategy: Box<dyn AnyStrategy>,
    /// Where it is not the bot's own.
    pub(crate) spec: Option<Spec>,
    suits: Suits,
}

impl Team {
    pub(crate) fn alone(strategy: impl Strategy) -> Self {
        Self(vec![Member {
            strategy: Box::new(strategy),
            spec: None,
            suits: always,
        }])
    }

    /// The index of the member for a position, or else the games that it does play.
    pub(crate) fn in_charge(&self, position: &AnyPosition) -> Result<usize, &'static str> {
        let mut games = "";
        for (index, member) in self.0.iter().enumerate() {
            match member.strategy.plays(position) {
                Ok(()) if (member.suits)(position) => return Ok(index),
                Ok(()) => {}
                Err(own) => games = own,
            }
        }
        Err(games)
    }
}
