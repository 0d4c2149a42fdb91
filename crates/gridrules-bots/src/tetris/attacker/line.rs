//! What a line of locks earns, and what it does to the garbage of a match.

use gridrules::tetris::{
    Bitboard, Clear, Defence, Garbage, GuidelinePosition, Lock, Piece, Placement, RuleSet, Spin,
    Streak,
};

use super::PREVIEWS;
use super::stacks::{SPAWN_COLS, Setting, TOPPED_OUT};
use super::taste::Feature::*;
use super::taste::Taste;

/// The most locks of a line.
const TURNS: usize = PREVIEWS + 1;
const VISIBLE_ROWS: i32 = 20;
/// How much higher a piece can be placed where it may spawn higher.
const SPARE_ROWS: i32 = 3;
/// More rows than these decide nothing, and sums of so many stay small.
const MOST_ROWS: u32 = 1000;

/// What a player does in each turn of a line.
pub(super) type Course = [Turn; TURNS];

#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    /// The rows that they send, after cancelling.
    sent: u8,
    /// How near to the top it leaves them: their height and the rows that wait, less those sent.
    exposure: i8,
}

/// A board after some locks.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Without the rows that rise during the search, whose holes nobody knows.
    pub(super) board: Bitboard,
    pub(super) tally: Tally,
    pub(super) course: Course,
    /// The index of the move that the line starts with.
    pub(super) first: u16,
}

/// All of a line but its board.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub(super) streak: Streak,
    /// The piece that can be played instead of the next. With hold empty, that is the falling one.
    pub(super) spare: Option<Piece>,
    /// The value of the locks so far.
    earned: f32,
    /// A bit for each of the board's rows that has garbage.
    garbage_rows: u64,
    turns: u8,
    pub(super) waiting: i32,
    pub(super) risen: i32,
    /// The rows sent in the whole match.
    sent: u32,
    /// Those of this line that the other player has not had time to dig out.
    pressing: i32,
}

/// Counts locks for one search.
pub(super) struct Judge<'a> {
    pub(super) taste: &'a Taste,
    rules: RuleSet,
    /// What the other player is expected to do, if there is one.
    rival: Option<Course>,
    placed: u32,
    /// Kept only so that cancelling allocates nothing.
    defence: Defence,
}

impl Node {
    pub(super) fn root(position: &GuidelinePosition, defence: &Defence) -> Self {
        Self {
            board: position.bitboard(),
            tally: Tally {
                streak: position.streak(),
                spare: None,
                earned: 0.0,
                garbage_rows: position.garbage_rows(),
                turns: 0,
                waiting: bounded(defence.waiting_rows()),
                risen: 0,
                sent: defence.sent,
                pressing: 0,
            },
            course: Course::default(),
            first: 0,
        }
    }

    /// A bit for each row that a placement fills.
    fn filled_by(&self, placement: &Placement) -> u64 {
        let mut columns = *self.board.columns();
        for (row, col) in placement.cells() {
            columns[col as usize] |= 1 << (39 - row);
        }
        columns.iter().fold(!0, |full, column| full & column)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        taste: &'a Taste,
        rules: RuleSet,
        defence: &Defence,
        rival: Option<Course>,
    ) -> Self {
        Self {
            taste,
            rules,
            rival,
            placed: defence.placed,
            defence: Defence::default(),
        }
    }

    /// Whether a line can go on after this placement, in a match too.
    #[inline(always)]
    pub(super) fn survives(&self, placement: &Placement) -> bool {
        match self.rules.locks_out() {
            true => !placement.is_out_of_sight(),
            false => placement.action().is_some(),
        }
    }

    pub(super) fn after(
        &mut self,
        node: &Node,
        placement: &Placement,
        spare: Option<Piece>,
    ) -> Node {
        let mut next = *node;
        next.tally = match next.board.place(placement) {
            0 => self.quiet(node, placement.piece(), spare),
            _ => self.clearing(node, placement, &next.board, spare),
        };
        let (tally, turn) = (&next.tally, usize::from(node.tally.turns));
        let sent = bounded(tally.sent - node.tally.sent);
        let exposure = next.board.height() as i32 + tally.risen + tally.waiting - sent;
        // The last turn stands for those past the line's end.
        next.course[turn..].fill(Turn {
            sent: 0,
            exposure: exposure.clamp(0, 40) as i8,
        });
        next.course[turn].sent = sent.min(40) as u8;
        next
    }

    /// The tally after any lock of this piece that clears nothing.
    #[inline]
    pub(super) fn quiet(&self, node: &Node, piece: Piece, spare: Option<Piece>) -> Tally {
        let mut tally = self.begin_turn(node, spare);
        tally.streak.count(self.rules, Clear::new(0, Spin::None));
        let rising = tally.waiting.min(Garbage::MOST_RISING as i32);
        (tally.waiting, tally.risen) = (tally.waiting - rising, tally.risen + rising);
        tally.pressing = (tally.pressing - 1).max(0);
        tally.earned += self.taste.of(WastedT, piece == Piece::T) + self.taste.of(Risen, rising);
        self.end_turn(tally)
    }

    /// The tally after a lock that clears rows, and leaves this board.
    pub(super) fn clearing(
        &mut self,
        node: &Node,
        placement: &Placement,
        board: &Bitboard,
        spare: Option<Piece>,
    ) -> Tally {
        let (mut tally, before) = (self.begin_turn(node, spare), node.tally.streak);
        let mut full = node.filled_by(placement);
        let dug = (full & tally.garbage_rows).count_ones() as i32;
        let clear = Clear {
            perfect: board.height() == 0 && tally.risen == 0,
            has_garbage: dug > 0,
            ..Clear::new(full.count_ones() as u8, placement.spin())
        };
        while let Some(row) = full.checked_ilog2() {
            full ^= 1 << row;
            tally.garbage_rows ^= (tally.garbage_rows ^ tally.garbage_rows >> 1) >> row << row;
        }
        let lock = tally.streak.count(self.rules, clear);
        tally.earned += self.of_clear(lock, placement.piece(), before)
            + self.taste.of(Dug, dug)
            + self
                .taste
                .of(Delay, bounded(lock.attack) * i32::from(tally.turns));
        if lock.attack > 0 {
            self.attack(&mut tally, before, lock);
        }
        self.end_turn(tally)
    }

    /// What the stack of a line that ends here is valued with. The pieces are those still to come.
    #[inline]
    pub(super) fn setting(&self, tally: &Tally, later: &[Piece]) -> Setting {
        let (taste, streak) = (self.taste, tally.streak);
        let surge = bounded(streak.surge(self.rules));
        let links = if surge > 0 {
            0
        } else {
            bounded(streak.chain.saturating_sub(1))
        };
        Setting {
            value: tally.earned
                + taste.of(BackToBack, streak.chain > 0)
                + taste.of(Chain, links)
                + taste.of(Surge, surge)
                + taste.of(OpenCombo, streak.combo.min(6) as i32)
                + taste.of(Waiting, tally.waiting)
                + taste.of(SpareT, tally.spare == Some(Piece::T))
                + taste.of(SpareI, tally.spare == Some(Piece::I)),
            load: tally.risen + tally.waiting,
            ceiling: self.ceiling(tally),
            expects_t: tally.spare == Some(Piece::T) || later.contains(&Piece::T),
        }
    }

    fn ceiling(&self, tally: &Tally) -> i32 {
        let may_spawn_higher = tally.streak.combo > 0 && !self.rules.locks_out();
        VISIBLE_ROWS + SPARE_ROWS * i32::from(may_spawn_higher) - tally.risen
    }

    #[inline]
    fn begin_turn(&self, node: &Node, spare: Option<Piece>) -> Tally {
        let mut tally = Tally {
            spare,
            ..node.tally
        };
        let at_spawn = node.board.columns()[SPAWN_COLS]
            .iter()
            .fold(0, |any, column| any | column);
        if tally.turns > 0 && at_spawn >> self.ceiling(&tally).max(0) != 0 {
            // A later end rests more on the forecast.
            tally.earned += 8.0 * TOPPED_OUT / f32::from(1_u8 << (tally.turns - 1));
        }
        tally
    }

    #[inline]
    fn end_turn(&self, mut tally: Tally) -> Tally {
        if let Some(rival) = &self.rival {
            let forecast = self
                .taste
                .of(Foresight, rival[usize::from(tally.turns)].sent);
            tally.waiting += (forecast + 0.5).clamp(0.0, 40.0) as i32;
        }
        tally.turns += 1;
        tally
    }

    fn attack(&mut self, tally: &mut Tally, before: Streak, lock: Lock) {
        let (defence, taste) = (&mut self.defence, self.taste);
        (defence.placed, defence.sent) =
            (self.placed.saturating_add(tally.turns.into()), tally.sent);
        defence.waiting.clear();
        defence
            .waiting
            .extend((tally.waiting > 0).then(|| Garbage::new(tally.waiting as u32, 0)));
        let sent: i32 = defence.cancel(self.rules, before, lock).map(bounded).sum();
        let waiting = defence.waiting_rows() as i32;
        tally.earned += taste.of(Cancelled, tally.waiting - waiting);
        (tally.waiting, tally.sent) = (waiting, defence.sent);
        if let Some(rival) = &self.rival {
            // The rows meet their next lock.
            let exposure = i32::from(rival[usize::from(tally.turns + 1).min(TURNS - 1)].exposure);
            let strain = |rows: i32| (exposure + rows - 8).clamp(0, 16).pow(2);
            let growth = strain(tally.pressing + sent) - strain(tally.pressing);
            tally.earned += taste.of(Sending, sent > 0) + 0.1 * taste.of(Pressure, growth);
            tally.pressing += sent;
        }
    }

    fn of_clear(&self, lock: Lock, piece: Piece, before: Streak) -> f32 {
        let (taste, is_t, is_spin) = (self.taste, piece == Piece::T, lock.spin != Spin::None);
        let kind = match (lock.spin, lock.rows) {
            (Spin::None, 1) => Single,
            (Spin::None, 2) => Double,
            (Spin::None, 3) => Triple,
            (Spin::None, _) => FourRows,
            (Spin::Mini, _) => MiniSpin,
            (Spin::Full, 1) => SpinSingle,
            (Spin::Full, 2) => SpinDouble,
            (Spin::Full, _) => SpinTriple,
        };
        taste.of(kind, 1)
            + taste.of(Attack, bounded(lock.attack))
            + taste.of(WastedT, is_t && !is_spin)
            + taste.of(OtherSpin, !is_t && is_spin)
            + taste.of(Link, lock.back_to_back && self.rules.counts_chain())
            + taste.of(Combo, before.combo > 0)
            + taste.of(PerfectClear, lock.perfect)
    }
}

fn bounded(rows: u32) -> i32 {
    rows.min(MOST_ROWS) as i32
}
