//! What agents and people see.

use super::GuidelineRules;
use super::bag::Bag;
use super::clock::Clocks;
use super::field::{COLS, ROWS};
use super::position::GuidelinePosition;
use super::rules::Play;
use super::srs::Pose;
use super::store;
use crate::base::answer::NO_ACTION;
use crate::base::{Board, LastStep, Tile, Value, Words};
use crate::games::tetris::shown::{self, FALLING_CELL, NO_PIECE};
use crate::games::tetris::{self, Piece, text};
use crate::traits::{Rules, Show};

/// The last is the chain, which only some rules have.
const STATE_MAX: &[u8] = &[
    NO_PIECE,
    3,
    ROWS,
    COLS,
    2,
    6,
    6,
    6,
    6,
    6,
    NO_PIECE,
    1,
    Bag::FULL.0,
    255,
    1,
    255,
    9,
    255,
];
const STATE_LENGTH: usize = STATE_MAX.len() - 1;

/// Where the captions of the panel stand.
pub(super) const NEXT_ROW: usize = 3;
pub(super) const HOLD_ROW: usize = 18;

impl Show for GuidelineRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = STATE_MAX.split_at(STATE_LENGTH).0;
    /// Pictures keep the two rows in which pieces spawn.
    const HIDDEN_ROWS: usize = 18;
    const COUNTS_FROM_FLOOR: bool = true;
    const DRAWS_LABELS: bool = false;
    const PANEL: &'static [(usize, &'static str)] = &[(NEXT_ROW, "NEXT"), (HOLD_ROW, "HOLD")];

    fn state_max(&self) -> &'static [u8] {
        &STATE_MAX[..STATE_LENGTH + usize::from(self.rule_set.counts_chain())]
    }

    // The default would first clear what it then fills.
    fn board(position: &GuidelinePosition) -> Board {
        let cells = position.matrix.padded_cells();
        Board::new(ROWS.into(), COLS.into(), cells).expect("the matrix has one size")
    }

    #[inline]
    fn observe(position: &GuidelinePosition, cells: &mut [u8], state: &mut [u8]) {
        position.matrix.write(cells);
        if let Some(pose) = position.play.falling() {
            for index in position.matrix.indices(pose.placed()) {
                cells[index] = FALLING_CELL;
            }
        }
        write_state(&position.play, state);
    }

    fn max_cell(&self, highest_given: u8) -> u8 {
        shown::max_cell(highest_given)
    }

    #[inline]
    fn write_looks(position: &GuidelinePosition, looks: &mut [u8]) {
        position.matrix.write(looks);
        shown::overlay(position.falling(), COLS.into(), looks);
    }

    fn paint_panel(position: &GuidelinePosition, paint: impl FnMut(usize, usize, u8)) {
        shown::paint_pieces(trays(position), paint);
    }

    fn tile(look: u8) -> Tile {
        shown::tile(look)
    }

    fn values(&self, position: &GuidelinePosition, _: &Clocks) -> Vec<(&'static str, Value)> {
        values(position)
    }

    fn spell(name: &str, number: i64) -> Option<String> {
        let is_detail = name.starts_with("last_lock")
            || ["next_piece", "can_hold", "back_to_back", "attack"].contains(&name);
        shown::word(name, number).filter(|_| !is_detail)
    }

    fn action_name(_: &GuidelinePosition, action: usize) -> String {
        text::key_name(action)
    }

    fn rules_text(&self, _: &GuidelinePosition) -> String {
        self.keyed_text()
    }

    fn action_reader(_: &GuidelinePosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        |words| text::read_key(words, NO_ACTION)
    }

    fn why_illegal(position: &GuidelinePosition, action: usize) -> String {
        text::why_blocked(position.falling(), Self::size(position), action)
    }

    fn write_legend(position: &GuidelinePosition, lines: &mut String) {
        super::text::write_state(position, lines);
    }

    fn describe(
        position: &GuidelinePosition,
        _after: Option<&GuidelinePosition>,
        step: &mut LastStep,
    ) {
        let GuidelinePosition { play, matrix, .. } = position;
        if play.locks(matrix, step.action) {
            matrix.describe_lock(play.pose.piece, play.pose.dropped(matrix).placed(), step);
        }
    }
}

/// The previews and the held piece, each with its row in the panel.
pub(super) fn trays(position: &GuidelinePosition) -> impl Iterator<Item = (usize, Piece)> {
    let held = position.held().map(|piece| (HOLD_ROW + 1, piece));
    (NEXT_ROW + 1..)
        .step_by(3)
        .zip(position.queue())
        .chain(held)
}

pub(super) fn values(position: &GuidelinePosition) -> Vec<(&'static str, Value)> {
    let next = position.play.queue[0];
    let mut values = shown::values(position.falling());
    values.extend([
        ("next_piece", Value::number(next)),
        (
            "next_piece_cells",
            shown::preview(Pose::spawn(next).placed().cells()),
        ),
        ("can_hold", Value::number(position.can_hold())),
        ("level", Value::number(position.level())),
    ]);
    values.extend(store::shown_fields(position));
    let last_attack = position.last_lock().map(|lock| lock.attack);
    values.push(("last_lock_attack", Value::optional(last_attack)));
    values.push(("attack", Value::number(position.attack())));
    if position.rule_set().counts_chain() {
        values.push(("chain", Value::number(position.chain())));
    }
    values
}

#[inline(always)]
pub(super) fn pose_entries(pose: &Pose) -> [u8; 4] {
    let (row, col) = ((pose.row + 2) as u8, (pose.col + 2) as u8);
    [pose.turns, row, col, pose.arrival as u8]
}

#[inline(always)]
pub(super) fn write_state(play: &Play, all: &mut [u8]) {
    let capped = |count: u32| count.min(255) as u8;
    let (mut state, tally) = ([0; STATE_LENGTH], &play.tally);
    state[0] = Piece::number_or_none(play.falling().map(|pose| pose.piece));
    state[1..5].copy_from_slice(&pose_entries(&play.pose));
    state[5..10].copy_from_slice(&play.queue.map(|piece| piece as u8));
    state[10..].copy_from_slice(&[
        Piece::number_or_none(play.held),
        play.can_hold().into(),
        play.bag.0,
        capped(tally.streak.combo),
        (tally.streak.chain > 0).into(),
        capped(tally.level()),
        (tally.lines % 10) as u8,
    ]);
    all[..STATE_LENGTH].copy_from_slice(&state);
    if let Some(chain) = all.get_mut(STATE_LENGTH) {
        *chain = capped(tally.streak.chain);
    }
}
