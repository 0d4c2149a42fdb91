//! The strongest bot that is quick enough, for each game. Every interface gets its hints from here.

use gridrules::{AnyPosition, Spec};

use crate::method::Method;
use crate::{Result, Weights};

type Suits = fn(&AnyPosition) -> bool;

/// The first of these that plays the game and suits its board is chosen. A move costs more on a
/// larger board, so the effort falls.
const STRONGEST: [(&str, Suits); 13] = [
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
    let board = position.board();
    board.rows().max(board.cols()) <= SIDE
}

/// A longer side does not fit the vector kernels.
fn is_small_samegame(position: &AnyPosition) -> bool {
    matches!(position, AnyPosition::SameGame(_)) && is_within::<16>(position)
}

/// The bots of [`STRONGEST`]. With weights, that is only the one that plays by them.
#[derive(Clone)]
pub(crate) struct Hint(Vec<Candidate>);

#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) method: Method,
    pub(crate) spec: Spec,
    suits: Suits,
}

impl Hint {
    pub(crate) fn new(seed: u64, weights: Option<&Weights>) -> Result<Self> {
        let mut candidates = Vec::new();
        for (text, suits) in STRONGEST {
            let Spec { name, options, .. } = text.parse()?;
            // `linear` alone has no weights of its own.
            if weights.map_or(name != "linear", |weights| name == weights.bot()) {
                let (method, spec) = Method::new(&Spec::new(&name, options.seed(seed)), weights)?;
                candidates.push(Candidate {
                    method,
                    spec,
                    suits,
                });
            }
        }
        Ok(Self(candidates))
    }

    /// Fails with the games that it does play.
    pub(crate) fn plays(&self, position: &AnyPosition) -> Result<(), &'static str> {
        let answers = self.0.iter().map(|it| it.method.plays(position));
        answers.reduce(Result::or).expect("all weights have a bot")
    }

    /// The bot for a position that it plays.
    pub(crate) fn choose(&mut self, position: &AnyPosition) -> &mut Candidate {
        let fits = |it: &&mut Candidate| it.method.plays(position).is_ok() && (it.suits)(position);
        (self.0.iter_mut().find(fits)).expect("each game has a bot for any board")
    }
}
