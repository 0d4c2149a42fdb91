//! The preset's options, and the start that they give.

use super::attack::Streak;
use super::bag::Bag;
use super::field::{COLS, ROWS};
use super::kicks::{Kicks, Rotation};
use super::rule_set::RuleSet;
use crate::base::error::ensure;
use crate::base::{OptionReader, Result};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::{Given, Letters};

const MAX_COMBO: u32 = 1000;
const MAX_CHAIN: u32 = 1000;
const LONGEST_PIECE_MS: u32 = 3_600_000;

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuidelineRules {
    pub(super) rule_set: RuleSet,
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
        let rule_set = RuleSet::read(options)?;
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
        let chain = read_chain(options, rule_set)?;
        Ok(Self {
            rule_set,
            first_level,
            queue,
            bag,
            held: held.map(|held| held.0[0]),
            streak: Streak { combo, chain },
            rotation: Rotation::read(options, rule_set)?,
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

fn read_chain(options: &mut OptionReader<'_>, rules: RuleSet) -> Result<u32> {
    let is_begun = (options.about("Whether the first difficult clear is back-to-back."))
        .flag("back_to_back")?;
    options.about(
        "The difficult clears in a row to start with. Only the rules `league` count past 1.",
    );
    let Some(chain) = options.optional("chain", 0..=MAX_CHAIN)? else {
        return Ok(is_begun.unwrap_or(false).into());
    };
    ensure!(
        chain <= 1 || rules.counts_chain(),
        Spec,
        "chain={chain} needs rules=league, since the rules {rules} count it only up to 1"
    );
    ensure!(
        is_begun.is_none_or(|is_begun| is_begun == (chain > 0)),
        Spec,
        "back_to_back is whether the chain is over 0, so it cannot be {} with chain={chain}",
        chain == 0
    );
    Ok(chain)
}

impl RuleSet {
    /// Declares the option `rules`, as the game does, for a trainer or the like that takes it too.
    pub fn read(options: &mut OptionReader<'_>) -> Result<Self> {
        options
            .about("Whose rules decide spins, attack and the end.")
            .only_if_given();
        let name = options.choice("rules", &Self::ALL.map(Self::name))?;
        Ok((Self::ALL.into_iter().find(|own| own.name() == name)).unwrap_or_default())
    }
}

impl Rotation {
    /// Declares the options `kicks` and `half_turns`, whose defaults follow the rules.
    pub fn read(options: &mut OptionReader<'_>, rules: RuleSet) -> Result<Self> {
        let (usual, mut names) = (rules.rotation(), Kicks::NAMES);
        names.swap(0, usual.kicks as usize);
        options
            .about("Where a blocked turn may move the piece. The rules `league` default to srs+.");
        let is_plain = options.only_if_given().choice("kicks", &names)? == Kicks::NAMES[0];
        options.about("Whether a key turns the piece by half. The rules `league` default to true.");
        let half_turns = options.flag_or("half_turns", usual.half_turns)?;
        Ok(Self::new(
            if is_plain { Kicks::Srs } else { Kicks::SrsPlus },
            half_turns,
        ))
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
