//! The list of bots: what each plays, how it chooses, and what it makes of each action.

use gridrules::plumbing::quote::quoted;
use gridrules::tetris::{BasicPlacement, BasicPosition, GuidelinePlacement, GuidelinePosition};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position, Rng, Spec};

use crate::beam::Beam;
use crate::error::bail;
use crate::hint::Hint;
use crate::options::{self, read_seed};
use crate::tetris::{Attacker, BCTS, Contour, DELLACHERIE, Keyed, Linear, Stacker};
use crate::twenty48::{Expectimax, NTuple};
use crate::weights::Learnt;
use crate::{Bot, KeepGoing, Result, Values, Weights};

#[derive(Clone)]
pub(crate) enum Method {
    Random(Box<Rng>),
    Expectimax(Expectimax),
    NTuple(NTuple),
    Linear(Linear),
    Contour(Contour),
    Stacker(Stacker),
    Attacker(Attacker),
    Beam(Beam),
    Hint(Hint),
}

/// What a method decides.
pub(crate) enum Choice {
    Action(usize),
    /// Actions to follow for as long as the game does.
    Line(Vec<usize>),
}

impl Method {
    pub(crate) fn new(spec: &Spec, weights: Option<&Weights>) -> Result<(Self, Spec)> {
        options::read(spec, |options| Self::named(&spec.name, options, weights))
    }

    fn named(name: &str, options: &mut OptionReader, weights: Option<&Weights>) -> Result<Self> {
        let seed = read_seed(options)?;
        Ok(match (name, weights.map(|weights| &weights.0)) {
            ("random", None) => Self::Random(Rng::new(seed, 0).into()),
            ("expectimax", None) => Self::Expectimax(Expectimax::new(options)?),
            ("ntuple", Some(Learnt::NTuple(trained))) => {
                Self::NTuple(NTuple::new(options, Some(trained))?)
            }
            ("ntuple", None) => Self::NTuple(NTuple::new(options, None)?),
            ("dellacherie", None) => Self::Linear(DELLACHERIE),
            ("bcts", None) => Self::Linear(BCTS),
            ("linear", Some(Learnt::Linear(linear))) => Self::Linear(*linear),
            ("contour", None) => Self::Contour(Contour::built_in()),
            ("contour", Some(Learnt::Contour(contour))) => Self::Contour(contour.clone()),
            ("stacker", None) => Self::Stacker(Stacker::new(options)?),
            ("attacker", None) => Self::Attacker(Attacker::new(options, None)?),
            ("attacker", Some(Learnt::Attacker(taste))) => {
                Self::Attacker(Attacker::new(options, Some(*taste))?)
            }
            ("beam", None) => Self::Beam(Beam::new(options, seed)?),
            ("hint", _) => Self::Hint(Hint::new(seed, weights)?),
            ("linear", None) => bail!(
                Weights,
                "{name} needs weights: `gridrules train {name}` or a Trainer makes them"
            ),
            (_, Some(learnt)) if Bot::NAMES.contains(&name) => bail!(
                Weights,
                "these weights are for {}, not {name}",
                learnt.bot()
            ),
            _ => bail!(
                Spec,
                "there is no bot {}: the bots are {}",
                quoted(name),
                Bot::NAMES.join(", ")
            ),
        })
    }

    /// Fails with the games that it does play.
    pub(crate) fn plays(&self, position: &AnyPosition) -> Result<(), &'static str> {
        use AnyPosition::*;

        match (self, position) {
            (Self::NTuple(_), Game2048(board)) if (board.rows(), board.cols()) == (4, 4) => Ok(()),
            (Self::Contour(_), ResearchTetris(own)) if Contour::fits(own) => Ok(()),
            (Self::Hint(hint), _) => hint.plays(position),
            (Self::Random(_), _)
            | (Self::Expectimax(_), Game2048(_))
            | (Self::Linear(_), ResearchTetris(_))
            | (Self::Stacker(_), Tetris(_) | GuidelineTetris(_) | PlacementTetris(_))
            | (Self::Attacker(_), GuidelineTetris(_) | PlacementTetris(_))
            | (Self::Beam(_), SameGame(_) | CrossClear(_)) => Ok(()),
            (Self::Expectimax(_), _) => Err("2048"),
            (Self::NTuple(_), _) => Err("2048 on a 4 x 4 board"),
            (Self::Contour(_), _) => Err("Tetris with the preset research on a 10 x 10 board"),
            (Self::Linear(_), _) => Err("Tetris with the preset research"),
            (Self::Stacker(_), _) => Err("Tetris with the presets basic, guideline and placements"),
            (Self::Attacker(_), _) => Err("Tetris with the presets guideline and placements"),
            (Self::Beam(_), _) => Err("SameGame and Cross Clear"),
        }
    }

    /// The method that does the work in a position that this one plays.
    fn in_charge(&mut self, position: &AnyPosition) -> &mut Self {
        match self {
            Self::Hint(hint) => &mut hint.choose(position).method,
            own => own,
        }
    }

    /// The beam that does the work in a position that this one plays, if any does.
    pub(crate) fn beam(&mut self, position: &AnyPosition) -> Option<Beam> {
        match self.in_charge(position) {
            Self::Beam(beam) => Some(*beam),
            _ => None,
        }
    }

    /// Decides in a position that it plays and that is not over, unless it is stopped.
    pub(crate) fn choose(
        &mut self,
        position: &AnyPosition,
        keep_going: KeepGoing,
    ) -> Result<Option<Choice>> {
        use AnyPosition::*;
        use Choice::{Action, Line};

        Ok(match (self.in_charge(position), position) {
            (Self::Random(rng), _) => position.legal_actions().choose(rng).map(Action),
            (Self::Expectimax(bot), Game2048(own)) => {
                bot.values(own, keep_going).map(best).map(Action)
            }
            (Self::NTuple(bot), Game2048(own)) => {
                bot.values(own, keep_going)?.map(best).map(Action)
            }
            (Self::Linear(bot), ResearchTetris(own)) => bot.act(own).map(Action),
            (Self::Contour(bot), ResearchTetris(own)) => bot.act(own).map(Action),
            (Self::Stacker(bot), Tetris(own)) => bot.keys(own).map(Line),
            (Self::Stacker(bot), GuidelineTetris(own)) => bot.keys(own).map(Line),
            (Self::Attacker(bot), GuidelineTetris(own)) => {
                let placement = bot.place(own, keep_going);
                placement
                    .and_then(|placement| own.keys_for(&placement))
                    .map(Line)
            }
            (method, PlacementTetris(own)) => {
                // Only a placement that loses has no action, and then any other is as good.
                let action = |placement: GuidelinePlacement| {
                    placement.action().or(own.legal_actions().first())
                };
                method
                    .place(own.guideline(), keep_going)
                    .and_then(action)
                    .map(Action)
            }
            (Self::Beam(bot), _) => bot
                .solve(position, keep_going)?
                .map(|found| Line(found.actions)),
            _ => None,
        })
    }

    /// Like [`Self::choose`], for a whole placement.
    pub(crate) fn place(
        &mut self,
        position: &GuidelinePosition,
        keep_going: KeepGoing,
    ) -> Option<GuidelinePlacement> {
        match self.in_charge(&(*position).into()) {
            Self::Random(rng) => {
                let (own, held) = (position.placements(), position.hold_placements());
                let index = rng.below((own.len() + held.len()) as u32);
                own.iter().chain(held.iter()).nth(index as usize)
            }
            Self::Stacker(bot) => bot.place(position),
            Self::Attacker(bot) => bot.place(position, keep_going),
            _ => None,
        }
    }

    /// Each placement with its value, judged by no more than so many previews.
    pub(crate) fn rate_basic(
        &self,
        position: &BasicPosition,
        previews: usize,
    ) -> Vec<(BasicPlacement, f32)> {
        match self {
            Self::Stacker(bot) => bot.rate_moves(position, previews),
            _ => unrated(position, previews),
        }
    }

    /// Like [`Self::rate_basic`], with hold. Gives `None` if it is stopped.
    pub(crate) fn rate_modern(
        &self,
        position: &GuidelinePosition,
        previews: usize,
        keep_going: KeepGoing,
    ) -> Option<Vec<(GuidelinePlacement, f32)>> {
        match self {
            Self::Attacker(bot) => bot.seeing(previews).rate_moves(position, keep_going),
            Self::Stacker(bot) => Some(bot.rate_moves(position, previews)),
            _ => Some(unrated(position, previews)),
        }
    }

    /// Sets the value of each legal action, in such a position. Gives `None` if it is stopped.
    pub(crate) fn evaluate(
        &mut self,
        position: &AnyPosition,
        values: Values,
        keep_going: KeepGoing,
    ) -> Result<Option<()>> {
        use AnyPosition::*;

        let mut widen = |four: [f32; 4]| values.copy_from_slice(&four.map(f64::from));
        Ok(match (self.in_charge(position), position) {
            (Self::Expectimax(bot), Game2048(own)) => bot.values(own, keep_going).map(&mut widen),
            (Self::NTuple(bot), Game2048(own)) => bot.values(own, keep_going)?.map(&mut widen),
            (Self::Beam(bot), _) => bot.write_values(position, values, keep_going)?,
            (Self::Attacker(bot), GuidelineTetris(own)) => {
                bot.write_key_values(own, values, keep_going)
            }
            (Self::Attacker(bot), PlacementTetris(own)) => {
                bot.write_values(own, values, keep_going)
            }
            (method, _) => {
                match (method, position) {
                    (Self::Linear(bot), ResearchTetris(own)) => bot.write_values(own, values),
                    (Self::Contour(bot), ResearchTetris(own)) => bot.write_values(own, values),
                    (Self::Stacker(bot), Tetris(own)) => bot.write_values(own, values),
                    (Self::Stacker(bot), GuidelineTetris(own)) => bot.write_values(own, values),
                    (Self::Stacker(bot), PlacementTetris(own)) => {
                        bot.write_placement_values(own, values)
                    }
                    _ => position
                        .legal_actions()
                        .iter()
                        .for_each(|action| values[action] = 0.0),
                }
                Some(())
            }
        })
    }

    /// The generator that it draws from as it plays.
    pub(crate) fn rng(&mut self) -> Option<&mut Rng> {
        match self {
            Self::Random(rng) => Some(rng),
            _ => None,
        }
    }
}

fn unrated<P: Keyed>(position: &P, previews: usize) -> Vec<(P::Move, f32)> {
    let moves = position.known_moves(previews).into_iter();
    moves.map(|(_, own)| (own, 0.0)).collect()
}

/// The lowest action among those of the highest value.
fn best(values: [f32; 4]) -> usize {
    (1..4).fold(0, |best, action| {
        if values[action] > values[best] {
            action
        } else {
            best
        }
    })
}
