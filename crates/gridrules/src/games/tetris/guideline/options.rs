//! The preset's options, and the start that they give.

use super::bag::Bag;
use super::field::{COLS, ROWS};
use super::kicks::{Kicks, Rotation};
use super::scoring::Streak;
use crate::base::error::ensure;
use crate::base::{OptionReader, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::{Given, Letters};

const MAX_COMBO: u32 = 1000;
const LONGEST_PIECE_MS: u32 = 3_600_000;

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuidelineRules {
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
        let first_level = options
            .about("The level to start at.")
            .number("level", 1, 1..=20)?;
        let queue = Given::read(options)?;
        let bag =
            read_bag(options.about("What is left of the first bag, which follows any queue."))?;
        let held = Letters::read(options.about("The piece that starts in hold."), "hold", 1)?;
        let combo = (options.about("The combo to start with.").only_if_given()).number(
            "combo",
            0,
            0..=MAX_COMBO,
        )?;
        let back_to_back = (options.about("Whether the first difficult clear is back-to-back."))
            .flag("back_to_back")?;
        let kicks = (options
            .about("Where a blocked turn may move the piece.")
            .only_if_given())
        .choice("kicks", &Kicks::NAMES)?;
        let kicks = if kicks == Kicks::NAMES[0] {
            Kicks::Srs
        } else {
            Kicks::SrsPlus
        };
        let half_turns = options
            .about("Whether a key turns the piece by half.")
            .flag("half_turns")?;
        Ok(Self {
            first_level,
            queue,
            bag,
            held: held.map(|held| held.0[0]),
            streak: Streak {
                combo,
                back_to_back: back_to_back.unwrap_or(false),
            },
            rotation: Rotation::new(kicks, half_turns.unwrap_or(false)),
            max_piece_ms: None,
        })
    }

    pub(super) fn timed(options: &mut OptionReader<'_>) -> Result<Self> {
        let mut rules = Self::untimed(options)?;
        options.about("A limit on the time between locks, at which the piece is dropped.");
        rules.max_piece_ms = options.optional("max_piece_ms", 1..=LONGEST_PIECE_MS)?;
        Ok(rules)
    }
}

fn read_bag(options: &mut OptionReader<'_>) -> Result<Bag> {
    let Some(Letters(pieces)) = Letters::read(options, "bag", Piece::ALL.len())? else {
        return Ok(Bag::FULL);
    };
    let mut bag = 0;
    for &piece in &pieces {
        ensure!(
            bag >> piece as u8 & 1 == 0,
            Spec,
            "a bag has only one {}",
            piece.letter()
        );
        bag |= 1 << piece as u8;
    }
    options.respell("bag", Letters::of(Bag(bag).pieces()));
    Ok(Bag(bag))
}
