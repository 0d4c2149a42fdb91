//! Boards and states as the model takes them.

use super::attack::{Clear, Streak};
use super::bag::Bag;
use super::field::{COLS, ROWS};
use super::lanes::GuidelineSlots;
use super::options::GuidelineRules;
use super::position::GuidelinePosition;
use super::rule_set::RuleSet;
use super::rules::{PREVIEWS, Play};
use super::scoring::Tally;
use super::show::pose_entries;
use super::srs::{Arrival, Pose};
use crate::base::error::ensure;
use crate::base::{Options, Result};
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::NO_PIECE;
use crate::games::tetris::stepping::step_boards;
use crate::games::tetris::{Piece, Spin};
use crate::traits::{Lanes, Moves, Plan, Slots, Stage, check_entry, check_state};

const NONE: u32 = NO_PIECE as u32;
/// The value of `last_lock_rows` before any lock.
const NO_LOCK: u32 = 5;

/// Each entry's name and highest value.
macro_rules! entries {
    ($($name:ident: $highest:expr,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        const NAMES_WITH_CHAIN: &[&str] = &[$(stringify!($name),)* "chain"];
        const HIGHEST: [u32; NAMES.len()] = [$($highest),*];
    };
}

entries! {
    piece: NONE,
    turns: 3,
    row: ROWS as u32,
    col: COLS as u32,
    arrival: 2,
    preview_1: 6,
    preview_2: 6,
    preview_3: 6,
    preview_4: NONE,
    preview_5: NONE,
    held_piece: NONE,
    has_held: 1,
    bag: Bag::FULL.0 as u32,
    combo: u32::MAX,
    back_to_back: 1,
    lines: u32::MAX,
    last_lock_rows: NO_LOCK,
    last_lock_spin: 2,
    last_lock_back_to_back: 1,
    last_lock_perfect: 1,
    attack: u32::MAX,
    given_1: Given::HIGHEST_ENTRY,
    given_2: (1 << 15) - 1,
}

impl Lanes for GuidelineRules {
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(GuidelineSlots::new(self, plan)?))
    }

    #[inline(always)]
    fn state_names(&self) -> &'static [&'static str] {
        if self.rule_set.counts_chain() {
            NAMES_WITH_CHAIN
        } else {
            NAMES
        }
    }

    fn options_of(position: &GuidelinePosition) -> Options {
        let (level, rotation) = (position.play.tally.first_level, position.rotation);
        let mut options = Options::new().level(level.into());
        if position.rule_set() != RuleSet::default() {
            options = options.set("rules", position.rule_set());
        }
        if rotation != position.rule_set().rotation() {
            options = options
                .set("kicks", rotation.kicks)
                .set("half_turns", rotation.half_turns);
        }
        options.preset("guideline")
    }

    #[inline(always)]
    fn read_position(
        &self,
        cells: &[u8],
        state: &[u32],
        _: Stage,
        position: &mut GuidelinePosition,
    ) -> Result<()> {
        self.read_awaiting(1, cells, state, position)
    }

    #[inline(always)]
    fn write_state(position: &GuidelinePosition, state: &mut [u32]) {
        position.play.write_entries(position.given, state);
    }

    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        step_boards(self, moves)
    }

    fn num_outcomes(&self) -> usize {
        Piece::ALL.len()
    }
}

impl Play {
    /// [`Lanes::write_state`].
    #[inline(always)]
    pub(super) fn write_entries(&self, given: Given, state: &mut [u32]) {
        let (tally, (state, more)) = (&self.tally, state.split_at_mut(NAMES.len()));
        if let [chain] = more {
            *chain = tally.streak.chain;
        }
        state[0] = Piece::number_or_none(self.falling().map(|pose| pose.piece));
        for (entry, own) in state[1..5].iter_mut().zip(pose_entries(&self.pose)) {
            *entry = own.into();
        }
        for (entry, piece) in state[5..10].iter_mut().zip(self.queue) {
            *entry = piece as u32;
        }
        if self.awaited > 0 {
            state[10 - usize::from(self.awaited)..10].fill(NONE);
        }
        state[10..16].copy_from_slice(&[
            Piece::number_or_none(self.held),
            self.has_held.into(),
            self.bag.0.into(),
            tally.streak.combo,
            (tally.streak.chain > 0).into(),
            tally.lines,
        ]);
        state[16..20].copy_from_slice(&tally.last_lock().map_or([NO_LOCK, 0, 0, 0], |lock| {
            let flags = [lock.back_to_back, lock.perfect].map(u32::from);
            [lock.rows.into(), lock.spin as u32, flags[0], flags[1]]
        }));
        let given = given.entries();
        state[20..].copy_from_slice(&[tally.attack, given[0], given[1]]);
    }
}

impl GuidelineRules {
    /// [`Lanes::read_position`], where an afterstate awaits up to `most` previews.
    #[inline(always)]
    pub(super) fn read_awaiting(
        &self,
        most: u8,
        cells: &[u8],
        state: &[u32],
        position: &mut GuidelinePosition,
    ) -> Result<()> {
        let (state, more) = state.split_at(NAMES.len());
        let [play @ .., low, high] = check_state(NAMES, state, HIGHEST)?;
        position.play = self.read_play(most, play, more.first().copied())?;
        position.given = Given::from_entries(&[low, high], Given::most_after(1 + PREVIEWS))?;
        position.matrix.read(cells)?;
        let fits = |pose: Pose| pose.fits(&position.matrix);
        ensure!(
            position.play.falling().is_none_or(fits),
            Board,
            "the falling piece does not fit"
        );
        Ok(())
    }

    #[inline(always)]
    fn read_play(
        &self,
        most_awaited: u8,
        state: [u32; NAMES.len() - 2],
        chain: Option<u32>,
    ) -> Result<Play> {
        let [piece, turns, row, col, arrival, rest @ ..] = state;
        let [rest @ .., rows, spin, back_to_back, perfect, attack] = rest;
        let [queue @ .., held, has_held, bag, combo, difficult, lines] = rest;
        let awaits_two = most_awaited > 1 && queue[PREVIEWS - 1] == NONE;
        check_entry(
            "preview_4",
            queue[PREVIEWS - 2],
            0..=if awaits_two { NONE } else { 6 },
        )?;
        let piece_of = Piece::numbered;
        let preview = |index: usize| piece_of(queue[index]).unwrap_or(Piece::I);
        check_entry("bag", bag, 1..=Bag::FULL.0.into())?;
        check_entry("has_held", has_held, 0..=u32::from(held != NONE))?;
        ensure!(
            arrival == 0 || piece_of(piece) == Some(Piece::T),
            Board,
            "arrival must be 0 for any piece but T"
        );
        let chain = chain.unwrap_or(difficult);
        ensure!(
            difficult == chain.min(1),
            Board,
            "back_to_back must be whether the chain is over 0"
        );
        let mut tally = Tally::new(self.rule_set, self.first_level, Streak { combo, chain });
        (tally.lines, tally.attack) = (lines, attack);
        if rows != NO_LOCK {
            let clear = Clear {
                perfect: perfect == 1,
                ..Clear::new(rows as u8, Spin::ALL[spin as usize])
            };
            tally.recall(clear, back_to_back == 1, None);
        }
        let mut play = Play {
            pose: Pose {
                piece: piece_of(piece).unwrap_or(Piece::I),
                turns: turns as u8,
                row: row as i8 - 2,
                col: col as i8 - 2,
                arrival: Arrival::ALL[arrival as usize],
            },
            queue: [preview(0), preview(1), preview(2), preview(3), preview(4)],
            bag: Bag(bag as u8),
            held: piece_of(held),
            has_held: has_held == 1,
            awaited: u8::from(queue[PREVIEWS - 2] == NONE) + u8::from(queue[PREVIEWS - 1] == NONE),
            is_over: false,
            tally,
        };
        if piece == NONE {
            play.end();
        }
        Ok(play)
    }
}
