//! The preset's options, and the start that they give.

use super::bag::Bag;
use super::field::{COLS, ROWS};
use super::kicks::{Kicks, Rotation};
use super::scoring::Streak;
use crate::base::error::bail;
use crate::base::{OptionReader, Options, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::{Given, Letters};

const MAX_COMBO: u32 = 1000;
const LONGEST_PIECE_MS: u32 = 3_600_000;

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GuidelineRules {
    pub(super) first_level: u8,
    pub(super) queue: Given,
    pub(super) bag: Bag,
    pub(super) held: Option<Piece>,
    pub(super) streak: Streak,
    pub(super) rotation: Rotation,
    pub(super) max_piece_ms: Option<u32>,
}

impl GuidelineRules {
    /// Reads the options that say nothing of time.
    pub(super) fn untimed(options: &mut OptionReader<'_>) -> Result<Self> {
        options.fixed_size(ROWS, COLS)?;
        let first_level = options.number("level", 1, 1..=20)?;
        let queue = Given::read(options)?;
        let bag = options.parsed("bag", read_bag)?;
        let held = options.parsed("hold", |text| Letters::read("hold", text, 1))?;
        let streak = Streak {
            combo: options.optional("combo", 0..=MAX_COMBO)?.unwrap_or(0),
            back_to_back: options.flag("back_to_back")?.unwrap_or(false),
        };
        let kicks = match options.optional_choice("kicks", &Kicks::NAMES)? {
            None | Some("srs") => Kicks::Srs,
            Some(_) => Kicks::SrsPlus,
        };
        Ok(Self {
            first_level,
            queue,
            bag: bag.map_or(Bag::FULL, |bag| {
                Bag(bag.0.iter().map(|&piece| 1 << piece as u8).sum())
            }),
            held: held.map(|held| held.0[0]),
            streak,
            rotation: Rotation::new(kicks, options.flag("half_turns")?.unwrap_or(false)),
            max_piece_ms: None,
        })
    }

    pub(super) fn timed(options: &mut OptionReader<'_>) -> Result<Self> {
        let mut rules = Self::untimed(options)?;
        rules.max_piece_ms = options.optional("max_piece_ms", 1..=LONGEST_PIECE_MS)?;
        Ok(rules)
    }
}

/// The options that a position goes on needing.
pub(super) fn lasting(first_level: u8, rotation: Rotation) -> Options {
    let options = Options::new().level(first_level.into());
    if rotation == Rotation::default() {
        return options;
    }
    options
        .set("kicks", rotation.kicks)
        .set("half_turns", rotation.half_turns)
}

fn read_bag(text: &str) -> Result<Letters> {
    let Letters(mut pieces) = Letters::read("bag", text, Piece::ALL.len())?;
    pieces.sort_unstable();
    match pieces.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => bail!(Spec, "a bag has only one {}", pair[0].letter()),
        None => Ok(Letters(pieces)),
    }
}
