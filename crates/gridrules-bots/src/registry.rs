//! The list of bots. A new one is a file with its [`Strategy`], and a row here.

use gridrules::quote::quoted;
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, OptionRow, Spec, bail};

use crate::beam::Beam;
use crate::hint::{self, Team};
use crate::strategy::Strategy;
use crate::tetris::{AttackTraining, Attacker, Bcts, Contour, CrossEntropy, Dellacherie, Linear};
use crate::tetris::{Stacker, ValueIteration};
use crate::train::TrainerRow;
use crate::twenty48::{ByGames, Coherence, Expectimax, NTuple};
use crate::weights::{Form, Learnt};
use crate::{Random, Result, Weights};

pub(crate) const BOTS: &[Row] = &[
    Row::of::<Random<AnyPosition>>("random"),
    Row::of::<Expectimax>("expectimax"),
    Row::of::<NTuple>("ntuple").taking(Takes::Own(Form::Table)),
    Row::of::<Dellacherie>("dellacherie"),
    Row::of::<Bcts>("bcts"),
    Row::of::<Linear>("linear").taking(Takes::Needed(Linear::FORM)),
    Row::of::<Stacker>("stacker"),
    Row::of::<Beam>("beam"),
    Row::new("hint", hint::team).taking(Takes::Any),
    Row::of::<Attacker>("attacker").taking(Takes::Own(Attacker::FORM)),
    Row::of::<Contour>("contour").taking(Takes::Own(Contour::FORM)),
];

/// Each with its name, its bot's and its usual steps. They stand apart, so that a program that only plays links none.
pub(crate) const TRAINERS: &[TrainerRow] = &[
    TrainerRow::of::<Coherence>("coherence", "ntuple", 2000),
    TrainerRow::of::<ByGames>("ntuple", "ntuple", 100_000),
    TrainerRow::of::<CrossEntropy>("linear", "linear", 40),
    TrainerRow::of::<AttackTraining>("attacker", "attacker", 60),
    TrainerRow::of::<ValueIteration>("contour", "contour", 100),
];

pub(crate) const NAMES: [&str; BOTS.len()] = {
    let (mut names, mut index) = ([""; BOTS.len()], 0);
    while index < names.len() {
        names[index] = BOTS[index].name;
        index += 1;
    }
    names
};

type Make = fn(&mut OptionReader, u64, Option<&Weights>) -> Result<Team>;

pub(crate) struct Row {
    pub(crate) name: &'static str,
    make: Make,
    takes: Takes,
}

/// Which weights a bot takes.
#[derive(Clone, Copy)]
enum Takes {
    None,
    /// Those of its trainer, in place of built-in ones.
    Own(Form),
    Needed(Form),
    Any,
}

impl Row {
    const fn new(name: &'static str, make: Make) -> Self {
        Self {
            name,
            make,
            takes: Takes::None,
        }
    }

    const fn of<S: Strategy>(name: &'static str) -> Self {
        Self::new(name, |options, seed, weights| {
            let learnt: Option<&Learnt> = weights.map(|weights| &weights.learnt);
            S::new(options, seed, learnt).map(Team::alone)
        })
    }

    const fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    pub(crate) fn needs_weights(&self) -> bool {
        matches!(self.takes, Takes::Needed(_))
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        match BOTS.iter().find(|row| row.name == name) {
            Some(row) => Ok(row),
            None => bail!(
                Spec,
                "there is no bot {}: the bots are {}",
                quoted(name),
                NAMES.join(", ")
            ),
        }
    }

    /// The form of its weights, if it learns.
    pub(crate) fn form(&self) -> Option<Form> {
        match self.takes {
            Takes::Own(form) | Takes::Needed(form) => Some(form),
            Takes::None | Takes::Any => None,
        }
    }

    /// The bot, and its spec with every option.
    pub(crate) fn make(&self, spec: &Spec, weights: Option<&Weights>) -> Result<(Team, Spec)> {
        let name = self.name;
        if let Some(other) = weights.map(Weights::bot).filter(|&bot| bot != name)
            && !matches!(self.takes, Takes::Any)
        {
            bail!(Weights, "these weights are for {other}, not {name}");
        }
        let (team, options) = spec
            .options
            .read(name, |options| self.declare(options, weights))?;
        if self.needs_weights() && weights.is_none() {
            bail!(
                Weights,
                "{name} needs weights: `gridrules train {name}` or a Trainer makes them"
            );
        }
        Ok((team, Spec::new(name, options)))
    }

    pub(crate) fn describe(&self, spec: &Spec) -> Result<Vec<OptionRow>> {
        spec.options
            .describe(self.name, |options| self.declare(options, None))
    }

    fn declare(&self, options: &mut OptionReader, weights: Option<&Weights>) -> Result<Team> {
        let seed = read_seed(options)?;
        let team = (self.make)(options, seed, weights)?;
        if !matches!(self.takes, Takes::None) {
            options
                .about("What a trainer has learnt.")
                .beside("weights", "a file or its contents")?;
        }
        Ok(team)
    }
}

pub(crate) fn read_seed(options: &mut OptionReader) -> Result<u64> {
    options
        .about("The key of its own generator.")
        .number("seed", 0, 0..=u64::MAX)
}
