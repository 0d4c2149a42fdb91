//! What the learning bots play by.

use std::fmt;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use crate::twenty48::Trained;
use crate::{Error, Result, stored};
use gridrules::ensure;

/// No weight is larger than this, so that no sum of them is infinite.
const LARGEST: f32 = 1e12;

/// The weights of `ntuple`, `linear`, `contour` or `attacker`. A clone shares them.
///
/// ```
/// use gridrules::{AnyGame, Game};
/// use gridrules_bots::{Bot, Weights};
///
/// let weights = Weights::linear([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.0])?;
/// let mut game: AnyGame = "tetris(preset=research)".parse()?;
/// Bot::new(&"linear".parse()?, Some(&weights))?.play(&mut game, Some(100))?;
/// assert!(game.score() > 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Weights {
    bot: &'static str,
    pub(crate) learnt: Learnt,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Learnt {
    Table(Trained),
    List(Arc<[f32]>),
}

/// Which of those a bot learns.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Table,
    /// So many numbers.
    List(usize),
    /// A list that an earlier release had only the start of. The rest is then 0.
    Grown {
        from: usize,
        to: usize,
    },
}

impl Learnt {
    pub(crate) fn list(numbers: &[f32]) -> Self {
        Self::List(numbers.into())
    }

    /// The numbers of a bot whose form is a list of so many.
    pub(crate) fn numbers<const N: usize>(&self) -> [f32; N] {
        let numbers = self.as_list().and_then(|numbers| numbers.try_into().ok());
        numbers.expect("the weights have their bot's form")
    }

    pub(crate) fn as_list(&self) -> Option<&[f32]> {
        match self {
            Self::List(numbers) => Some(numbers),
            Self::Table(_) => None,
        }
    }

    pub(crate) fn as_table(&self) -> Option<&Trained> {
        match self {
            Self::Table(trained) => Some(trained),
            Self::List(_) => None,
        }
    }
}

impl Weights {
    pub(crate) fn new(bot: &'static str, learnt: Learnt) -> Self {
        Self { bot, learnt }
    }

    /// Weights for `linear`, one for each of [`gridrules::tetris::FEATURE_NAMES`].
    pub fn linear(weights: [f32; 8]) -> Result<Self> {
        weights.into_iter().try_for_each(check)?;
        Ok(Self::new("linear", Learnt::list(&weights)))
    }

    /// Reads and checks a file that [`Trainer::save`](crate::Trainer::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        stored::load(path.as_ref(), stored::read_weights)
    }

    /// Like [`Self::load`], for the bytes of such a file.
    pub fn read(mut bytes: impl BufRead) -> Result<Self> {
        stored::read_weights(&mut bytes)
    }

    /// Writes what [`Self::read`] reads, with nothing of the training.
    ///
    /// ```
    /// use gridrules_bots::Weights;
    ///
    /// let (weights, mut bytes) = (Weights::linear([-1.0; 8])?, Vec::new());
    /// weights.write(&mut bytes)?;
    /// assert_eq!(Weights::read(&bytes[..])?, weights);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(&self, to: impl Write) -> Result<()> {
        stored::write(to, self, None).map_err(Error::from)
    }

    /// The name of the bot that plays by them.
    pub fn bot(&self) -> &'static str {
        self.bot
    }

    /// The eight numbers, if they are for `linear`.
    pub fn as_linear(&self) -> Option<[f32; 8]> {
        (self.bot == "linear").then(|| self.learnt.numbers())
    }
}

pub(crate) fn check(weight: f32) -> Result<()> {
    ensure!(
        (-LARGEST..=LARGEST).contains(&weight),
        Weights,
        "a weight must be a number from -{LARGEST:e} to {LARGEST:e}, not {weight:e}"
    );
    Ok(())
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({})", self.bot())
    }
}
