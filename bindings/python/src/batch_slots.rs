//! What a vector environment asks of its batch, be that of games or of matches.

use std::fmt::Display;

use gridrules::batch::{Finals, Output, Progress};
use gridrules::tetris::VersusBatch;
use gridrules::{Batch, Result, Rng};

use crate::batch_frame::{Keys, Shapes};

/// A step of fewer cells takes a microsecond or two, which is not worth letting go of the GIL for.
const LEAST_CELLS_TO_DETACH: usize = 4096;

/// How a call on a batch treats the GIL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Short,
    Long,
    /// A bot thinks, and Ctrl-C must be able to stop it.
    Thinking,
}

impl Pace {
    fn of(cells: usize) -> Self {
        match cells {
            ..LEAST_CELLS_TO_DETACH => Self::Short,
            _ => Self::Long,
        }
    }
}

pub type Start<'a> = &'a (dyn Fn(usize) -> Option<(u64, u64)> + Sync);

/// But for the first two, these are the core's methods of the same names.
pub trait Slots: Send + Sync {
    fn shapes(&self) -> Shapes;
    fn pace(&self) -> Pace;
    fn progress(&self) -> impl ExactSizeIterator<Item = Progress>;
    fn save(&self) -> Result<String>;
    fn observe(&self, output: Output<'_>) -> Result<()>;
    fn write_masks(&self, masks: &mut [bool]) -> Result<()>;
    fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]) -> Result<()>;
    fn restart(&mut self, chosen: &[bool], start: Start<'_>, output: Output<'_>) -> Result<()>;
    /// With `finals`, a slot that ends is dealt again at once.
    fn step<A: Copy + Display + Sync + TryInto<u16>>(
        &mut self,
        actions: &[A],
        output: Output<'_>,
        finals: Option<Finals<'_>>,
    ) -> Result<()>;
}

macro_rules! forward {
    () => {
        fn progress(&self) -> impl ExactSizeIterator<Item = Progress> {
            self.progress()
        }

        fn save(&self) -> Result<String> {
            self.save()
        }

        fn observe(&self, output: Output<'_>) -> Result<()> {
            self.observe(output)
        }

        fn write_masks(&self, masks: &mut [bool]) -> Result<()> {
            self.write_masks(masks)
        }

        fn random_actions(&self, rng: &mut Rng, actions: &mut [u32]) -> Result<()> {
            self.random_actions(rng, actions)
        }

        fn restart(&mut self, chosen: &[bool], start: Start<'_>, output: Output<'_>) -> Result<()> {
            self.restart(chosen, start, output)
        }

        #[inline]
        fn step<A: Copy + Display + Sync + TryInto<u16>>(
            &mut self,
            actions: &[A],
            output: Output<'_>,
            finals: Option<Finals<'_>>,
        ) -> Result<()> {
            match finals {
                None => self.step(actions, output),
                Some(finals) => self.step_and_reset(actions, output, finals),
            }
        }
    };
}

impl Slots for Batch {
    forward!();

    fn shapes(&self) -> Shapes {
        let layout = *self.layout();
        Shapes {
            layout,
            keys: Keys::Game,
            players: &[],
            board: vec![layout.rows, layout.cols],
            state: vec![layout.state_max.len()],
        }
    }

    fn pace(&self) -> Pace {
        Pace::of(self.size() * self.layout().rows * self.layout().cols)
    }
}

impl Slots for VersusBatch {
    forward!();

    fn shapes(&self) -> Shapes {
        let layout = *self.layout();
        let players: &[_] = if self.seats() == 2 { &[2] } else { &[] };
        Shapes {
            layout,
            keys: Keys::Match,
            players,
            board: [players, &[2, layout.rows / 2, layout.cols]].concat(),
            state: [players, &[2, layout.state_max.len() / 2]].concat(),
        }
    }

    fn pace(&self) -> Pace {
        match self.seats() {
            1 => Pace::Thinking,
            _ => Pace::of(self.size() * self.layout().rows * self.layout().cols),
        }
    }
}
