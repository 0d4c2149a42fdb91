//! Times a pass, or else counts and sums up what its calls give.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

use gridrules::batch::Buffers;
use gridrules::model::{Afterstates, Children, Positions, Transitions};
use gridrules::tetris::{GuidelineTetris, Versus};
use gridrules::{ActionSet, AnyAfterstate, AnyGame, AnyPosition, Board, Game, Replay, Step};

use crate::Result;

const CHECKED_BYTES: usize = 1 << 16;

#[derive(Default)]
pub struct Tally {
    describes: bool,
    quickest: Option<Duration>,
    slots: usize,
    calls: usize,
    /// What the calls worked on, where that is not the slots.
    items: Option<usize>,
    bytes: usize,
    checksum: DefaultHasher,
    refusal: Option<String>,
}

impl Tally {
    pub fn describing(slots: usize) -> Self {
        Self {
            describes: true,
            slots,
            ..Self::default()
        }
    }

    /// Times `call` on each input.
    pub fn time<T>(&mut self, inputs: &mut [T], mut call: impl FnMut(&mut T, &mut Self)) {
        self.calls = inputs.len();
        let began = Instant::now();
        for input in inputs {
            call(black_box(input), self);
        }
        self.quickest = Some(self.quickest().min(began.elapsed()));
    }

    /// Takes what a call gave, so that the compiler cannot drop the call.
    pub fn take(&mut self, output: &impl Output) {
        let output = black_box(output);
        if self.describes {
            output.add_to(self);
        }
    }

    pub fn quickest(&self) -> Duration {
        self.quickest.unwrap_or(Duration::MAX)
    }

    pub fn description(self) -> Result<String> {
        if let Some(refusal) = self.refusal {
            return Err(refusal.into());
        }
        let items = self.items.unwrap_or(self.calls * self.slots).max(1);
        let (calls, bytes, checksum) = (self.calls, self.bytes, self.checksum.finish());
        Ok(format!("{calls}\t{items}\t{bytes}\t{checksum}"))
    }
}

/// What a call gives.
pub trait Output {
    fn add_to(&self, tally: &mut Tally);
}

/// An output, after the number of items that it worked on.
pub struct Counted<T>(pub usize, pub T);

impl<T: Output> Output for Counted<T> {
    fn add_to(&self, tally: &mut Tally) {
        *tally.items.get_or_insert(0) += self.0;
        self.1.add_to(tally);
    }
}

/// An output that counts by its size alone, since the builds need not agree on its form.
pub struct Opaque<T>(pub T);

impl<T> Output for Opaque<Vec<T>> {
    fn add_to(&self, tally: &mut Tally) {
        tally.bytes += size_of_val(&self.0[..]);
    }
}

impl<T: Output, E: Display> Output for std::result::Result<T, E> {
    fn add_to(&self, tally: &mut Tally) {
        match self {
            Ok(output) => output.add_to(tally),
            Err(error) => tally.refusal = Some(error.to_string()),
        }
    }
}

impl<T: Output> Output for Option<T> {
    fn add_to(&self, tally: &mut Tally) {
        self.iter().for_each(|output| output.add_to(tally));
    }
}

impl<T: Output> Output for [T] {
    fn add_to(&self, tally: &mut Tally) {
        let (checked, rest) = self.split_at(self.len().min(CHECKED_BYTES / size_of::<T>()));
        checked.iter().for_each(|output| output.add_to(tally));
        tally.bytes += size_of_val(rest);
    }
}

impl<T: Output> Output for Vec<T> {
    fn add_to(&self, tally: &mut Tally) {
        self[..].add_to(tally);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Output for $type {
            fn add_to(&self, tally: &mut Tally) {
                tally.bytes += size_of::<Self>();
                tally.checksum.write(&self.to_ne_bytes());
            }
        }
    )*};
}

numbers!(u8, u32, usize, i64, f32, f64);

/// Gives each type's parts.
macro_rules! outputs {
    ($($type:ty: |$it:pat_param| $($part:expr),*;)*) => {$(
        impl Output for $type {
            fn add_to(&self, _tally: &mut Tally) {
                let $it = self;
                $($part.add_to(_tally);)*
            }
        }
    )*};
}

impl Output for Children {
    fn add_to(&self, tally: &mut Tally) {
        Counted(self.parents.len(), ()).add_to(tally);
        self.boards.add_to(tally);
        self.states.add_to(tally);
        self.parents.add_to(tally);
        self.actions.add_to(tally);
        self.rewards.add_to(tally);
        #[cfg(feature = "unreleased")]
        {
            tally.bytes += size_of_val(&self.rows_cleared[..]) + size_of_val(&self.features[..]);
        }
    }
}

outputs! {
    (): |_| ;
    gridrules::Batch: |_| ;
    gridrules::Model: |_| ;
    gridrules_bots::Bot: |_| ;
    gridrules_bots::Trainer: |_| ;
    gridrules_bots::Weights: |_| ;
    bool: |flag| u8::from(*flag);
    String: |text| text.as_bytes();
    Board: |board| board.cells();
    ActionSet: |actions| actions.len(), actions.first();
    Step: |step| step.reward, step.legal, step.is_over;
    gridrules::LastStep: |step| step.action, step.points;
    AnyGame: |game| game.board();
    GuidelineTetris: |game| game.board();
    AnyPosition: |position| position.board();
    AnyAfterstate: |after| after.board();
    Replay: |replay| replay.game();
    Versus: |versus| versus.games();
    Buffers: |it| it.observations, it.states, it.masks, it.rewards, it.terminated, it.truncated;
    Positions: |it| it.boards, it.states;
    Afterstates: |it| it.boards, it.states, it.rewards, it.legal;
    Transitions: |it| it.boards, it.states, it.rewards, it.terminated, it.masks;
}
