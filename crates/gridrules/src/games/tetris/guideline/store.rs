//! The preset's fields in a save.

use super::GuidelineRules;
use super::attack::Clear;
use super::bag::Bag;
use super::clock::{Clocks, GRAVITY_MS, MAX_RESETS, Timer};
use super::field::{COLS, ROWS};
use super::position::GuidelinePosition;
use super::rules::PREVIEWS;
use super::scoring::{LEAST_ROW_POINTS, Tally};
use super::srs::{Arrival, Pose};
use crate::base::error::{bail, ensure};
use crate::base::{Board, Fields, Result, Value};
use crate::games::tetris::queue::Given;
use crate::games::tetris::{Piece, Spin};
use crate::traits::{Rules, Store};

impl Store for GuidelineRules {
    fn save(position: &GuidelinePosition) -> Fields {
        let pose = position.play.falling();
        let hidden = [
            ("piece", Value::optional(pose.map(|pose| pose.piece))),
            ("turns", Value::optional(pose.map(|pose| pose.turns))),
            ("row", Value::optional(pose.map(|pose| pose.row))),
            ("col", Value::optional(pose.map(|pose| pose.col))),
            (
                "arrival",
                Value::optional(pose.map(|pose| pose.arrival as u8)),
            ),
            ("bag", list(position.play.bag.pieces())),
            ("has_held", Value::number(position.play.has_held)),
        ];
        // These are left out where they have their defaults.
        let optional = [
            position.given.field(),
            (position.attack() > 0).then(|| ("attack", Value::number(position.attack()))),
        ];
        let last_attack = position.last_lock().map(|lock| lock.attack);
        let chained = position.rule_set().counts_chain().then(|| {
            [
                ("chain", Value::number(position.chain())),
                ("last_lock_attack", Value::optional(last_attack)),
            ]
        });
        let fields = hidden.into_iter().chain(shown_fields(position));
        (fields.chain(optional.into_iter().flatten()))
            .chain(chained.into_iter().flatten())
            .collect()
    }

    fn load(&self, board: &Board, fields: &mut Fields) -> Result<GuidelinePosition> {
        let mut position = self.read_board(board)?;
        match load_pose(fields)? {
            Some(pose) => {
                ensure!(
                    pose.fits(&position.matrix),
                    Save,
                    "the falling piece does not fit"
                );
                ensure!(
                    pose.piece == Piece::T || pose.arrival == Arrival::Moved,
                    Save,
                    "arrival must be 0 for any piece but T"
                );
                position.play.pose = pose;
            }
            None => position.play.end(),
        }

        let Ok(queue) = <[usize; PREVIEWS]>::try_from(fields.list("piece_queue", 0..=6)?) else {
            bail!(Save, "piece_queue must have {PREVIEWS} pieces");
        };
        position.play.queue = queue.map(|number| Piece::ALL[number]);
        let bag: Vec<u8> = fields.list("bag", 0..=6)?;
        ensure!(
            !bag.is_empty() && bag.is_sorted_by(|a, b| a < b),
            Save,
            "bag must list 1 to 7 different pieces, in order"
        );
        position.play.bag = Bag(bag.iter().map(|number| 1 << number).sum());
        let from_this_bag = &queue[(bag.len() + PREVIEWS).saturating_sub(7)..];
        // Given pieces, and a given bag, leave no telling where a preview came from.
        let is_given = self.queue != Given::NONE || self.bag != Bag::FULL;
        ensure!(
            is_given
                || from_this_bag
                    .iter()
                    .all(|&number| !bag.contains(&(number as u8))),
            Save,
            "a preview is still in the bag that it came from"
        );

        position.given = self.queue.load(1 + PREVIEWS, fields)?;
        position.play.held = fields
            .optional("held_piece", 0..=6)?
            .map(|number: usize| Piece::ALL[number]);
        position.play.has_held =
            fields.number("has_held", 0..=u8::from(position.play.held.is_some()))? == 1;
        let tally = &mut position.play.tally;
        tally.lines = fields.number("lines", 0..=u32::MAX)?;
        let most = tally.lines.saturating_add(self.streak.combo);
        tally.streak.combo = fields.number("combo", 0..=most)?;
        let most = tally.lines.saturating_add(self.streak.chain);
        tally.streak.chain = fields.number("back_to_back", 0..=most.min(1))?;
        let mut most_attack = u32::MAX;
        if self.rule_set.counts_chain() {
            let is_begun = tally.streak.chain;
            tally.streak.chain = fields.number("chain", is_begun..=is_begun * most)?;
        } else {
            // With no surge or multiplier, no lock sends more than this for each of its rows.
            most_attack = tally.lines.saturating_mul(10);
        }
        if fields.contains("attack") {
            tally.attack = fields.number("attack", 0..=most_attack)?;
        }
        load_lock(fields, tally)?;
        Ok(position)
    }

    fn save_clock(clock: &Clocks) -> Fields {
        let timer = [
            ("timer_ms", Value::number(clock.timer.timer_ms)),
            ("resets", Value::number(clock.timer.resets)),
            ("lowest_row", Value::number(clock.timer.lowest_row)),
        ];
        let limited = clock
            .max_piece_ms
            .map(|_| ("piece_ms", Value::number(clock.piece_ms)));
        timer.into_iter().chain(limited).collect()
    }

    fn load_clock(&self, position: &GuidelinePosition, fields: &mut Fields) -> Result<Clocks> {
        let timer = Timer {
            timer_ms: fields.number("timer_ms", 0..=GRAVITY_MS[0] - 1)?,
            resets: fields.number("resets", 0..=MAX_RESETS + 1)?,
            lowest_row: fields.number("lowest_row", position.play.pose.row..=ROWS as i8)?,
        };
        let piece_ms = self
            .max_piece_ms
            .map(|limit| fields.number("piece_ms", 0..=limit - 1));
        Ok(Clocks {
            timer,
            piece_ms: piece_ms.transpose()?.unwrap_or(0),
            ..Clocks::new(self, position.play.pose)
        })
    }

    fn check_totals(position: &GuidelinePosition, score: i64, _moves: u64) -> Result<()> {
        let lines = position.lines();
        ensure!(
            score >= LEAST_ROW_POINTS * i64::from(lines),
            Save,
            "{lines} lines cannot give a score of only {score}"
        );
        Ok(())
    }
}

fn list(pieces: &[Piece]) -> Value {
    Value::List(pieces.iter().copied().map(i64::from).collect())
}

/// The fields that a front end shows too.
pub(super) fn shown_fields(position: &GuidelinePosition) -> [(&'static str, Value); 9] {
    let lock = position.last_lock();
    [
        ("piece_queue", list(&position.play.queue)),
        ("held_piece", Value::optional(position.play.held)),
        ("lines", Value::number(position.lines())),
        ("combo", Value::number(position.combo())),
        ("back_to_back", Value::number(position.back_to_back())),
        (
            "last_lock_rows",
            Value::optional(lock.map(|lock| lock.rows)),
        ),
        (
            "last_lock_spin",
            Value::optional(lock.map(|lock| lock.spin as u8)),
        ),
        (
            "last_lock_back_to_back",
            Value::optional(lock.map(|lock| lock.back_to_back)),
        ),
        (
            "last_lock_perfect",
            Value::optional(lock.map(|lock| lock.perfect)),
        ),
    ]
}

fn load_pose(fields: &mut Fields) -> Result<Option<Pose>> {
    let piece: Option<usize> = fields.optional("piece", 0..=6)?;
    let turns = fields.optional("turns", 0..=3)?;
    let row = fields.optional("row", -2..=ROWS as i8)?;
    let col = fields.optional("col", -2..=COLS as i8)?;
    let arrival: Option<usize> = fields.optional("arrival", 0..=2)?;
    match (piece, turns, row, col, arrival) {
        (Some(piece), Some(turns), Some(row), Some(col), Some(arrival)) => Ok(Some(Pose {
            piece: Piece::ALL[piece],
            turns,
            row,
            col,
            arrival: Arrival::ALL[arrival],
        })),
        (None, None, None, None, None) => Ok(None),
        _ => bail!(
            Save,
            "piece, turns, row, col and arrival must be all numbers or all null"
        ),
    }
}

fn load_lock(fields: &mut Fields, tally: &mut Tally) -> Result<()> {
    let rows = fields.optional("last_lock_rows", 0..=4)?;
    let spin: Option<usize> = fields.optional("last_lock_spin", 0..=2)?;
    let back_to_back = fields.optional("last_lock_back_to_back", 0..=1)?;
    let perfect = fields.optional("last_lock_perfect", 0..=1)?;
    let has_attack = tally.rules.counts_chain();
    let attack = has_attack
        .then(|| fields.optional("last_lock_attack", 0..=tally.attack))
        .transpose()?
        .flatten();
    match (rows, spin, back_to_back, perfect) {
        (Some(rows), Some(spin), Some(back_to_back), Some(perfect))
            if attack.is_some() == has_attack =>
        {
            let clear = Clear {
                perfect: perfect == 1,
                ..Clear::new(rows, Spin::ALL[spin])
            };
            tally.recall(clear, back_to_back == 1, attack);
        }
        (None, None, None, None) if attack.is_none() => {}
        _ => bail!(Save, "the last_lock fields must be all numbers or all null"),
    }
    Ok(())
}
