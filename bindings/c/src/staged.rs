//! A batch between the core and the caller's buffers.

use std::fmt::Display;

use rules::batch::{Batch, Finals, Layout, Output};
use rules::memory::filled;
use rules::tetris::VersusBatch;
use rules::{Error, ErrorKind};

use crate::failure::{Failure, GR_ERROR_ACTION, GR_ERROR_CAPACITY, Result, unsigned};
use crate::pointers::{Buffer, Extent, array, check_apart};

/// A batch of games or of matches.
pub(crate) trait Slots {
    /// The slots, the caller's seats in each, and what one seat sees.
    fn shape(&self) -> (usize, usize, &Layout);

    /// Steps if there are actions, and else observes.
    fn write(
        &mut self,
        actions: Option<&[i32]>,
        output: Output<'_>,
        finals: Option<Finals<'_>>,
    ) -> rules::Result<()>;
}

macro_rules! slots {
    ($batch:ty, $seats:expr) => {
        impl Slots for $batch {
            fn shape(&self) -> (usize, usize, &Layout) {
                (self.size(), $seats(self), self.layout())
            }

            fn write(
                &mut self,
                actions: Option<&[i32]>,
                output: Output<'_>,
                finals: Option<Finals<'_>>,
            ) -> rules::Result<()> {
                match (actions, finals) {
                    (Some(actions), Some(finals)) => self.step_and_reset(actions, output, finals),
                    (Some(actions), None) => self.step(actions, output),
                    (None, _) => self.observe(output),
                }
            }
        }
    };
}

slots!(Batch, |_| 1);
slots!(VersusBatch, VersusBatch::seats);

/// A batch with buffers of its own for the small outputs, which `gr_batch_observe` is not given and
/// which need not be aligned or apart in `gr_batch_step`.
pub(crate) struct StagedBatch<B = Batch> {
    pub(crate) batch: B,
    rewards: Vec<f64>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
}

/// The caller's buffers for what an agent sees. They are large, so the batch writes them in place.
pub(crate) struct View {
    observations: Buffer<u8>,
    states: Buffer<u8>,
    masks: Buffer<bool>,
}

/// What messages call the buffers of a [`View`].
type Names = [&'static str; 3];
pub(crate) const NAMES: Names = ["observations", "states", "masks"];
const FINAL_NAMES: Names = ["final_observations", "final_states", "final_masks"];

impl View {
    fn extents(&self) -> [Extent; 3] {
        [
            self.observations.extent(),
            self.states.extent(),
            self.masks.extent(),
        ]
    }

    /// # Safety
    ///
    /// Nothing else uses the buffers' memory while the result lives.
    unsafe fn zeroed(&mut self) -> Finals<'_> {
        // SAFETY: zero is a `u8` and a `bool`, and the caller promises the rest.
        unsafe {
            Finals::new(
                self.observations.zeroed(),
                self.states.zeroed(),
                self.masks.zeroed(),
            )
        }
    }
}

pub(crate) fn out_of_memory(slots: impl Display) -> Failure {
    Error::out_of_memory(ErrorKind::Batch, format_args!("{slots} slots")).into()
}

impl<B: Slots> StagedBatch<B> {
    pub(crate) fn new(batch: B) -> Result<Self> {
        let (size, seats, _) = batch.shape();
        let staged = || {
            Some(Self {
                rewards: filled(0.0, size * seats).ok()?,
                terminated: filled(false, size).ok()?,
                truncated: filled(false, size).ok()?,
                batch,
            })
        };
        staged().ok_or_else(|| out_of_memory(size))
    }

    /// # Safety
    ///
    /// Each pointer is null, or has room for `slots` slots for as long as the result lives.
    pub(crate) unsafe fn view(
        &self,
        [observations, states, masks]: [*mut u8; 3],
        names: Names,
        slots: i32,
    ) -> Result<View> {
        let (size, seats, layout) = self.batch.shape();
        if unsigned::<usize>(slots, "slots", GR_ERROR_CAPACITY)? < size {
            return Err(Failure::new(
                GR_ERROR_CAPACITY,
                format_args!("the buffers need room for {size} slots, but have {slots}"),
            ));
        }
        let views = size * seats;
        // SAFETY: the caller's promise, as `size` is at most `slots`.
        unsafe {
            Ok(View {
                observations: Buffer::new(
                    observations,
                    views * layout.rows * layout.cols,
                    names[0],
                )?,
                states: Buffer::new(states, views * layout.state_max.len(), names[1])?,
                masks: Buffer::new(masks.cast(), views * layout.num_actions, names[2])?,
            })
        }
    }

    /// The batch checks this too, but only once the caller's buffers have been cleared for it.
    fn check_actions(&self, actions: &[i32]) -> Result<()> {
        let (size, seats, layout) = self.batch.shape();
        let last = layout.num_actions as i32 - 1;
        let is_wrong = |&action: &i32| !(0..=last).contains(&action);
        // With no early exit, this pass is vectorised.
        if !actions
            .iter()
            .fold(false, |any, action| any | is_wrong(action))
        {
            return Ok(());
        }
        let index = actions.iter().position(is_wrong).unwrap_or_default();
        let place = match (size, seats) {
            (1, 1) => String::new(),
            (_, 1) => format!("slot {index}: "),
            _ => format!("slot {}, player {}: ", index / seats, index % seats),
        };
        let action = actions[index];
        let message =
            format_args!("{place}action {action} is out of range: the actions are 0 to {last}");
        Err(Failure::new(GR_ERROR_ACTION, message))
    }

    /// Steps if there are actions, and else observes.
    pub(crate) fn write(
        &mut self,
        mut view: View,
        actions: Option<&[i32]>,
        mut finals: Option<View>,
    ) -> Result<()> {
        let inputs = [Extent::of(actions.unwrap_or_default(), "actions")];
        let outputs = view
            .extents()
            .into_iter()
            .chain(finals.iter().flat_map(View::extents));
        check_apart(inputs.into_iter().chain(outputs))?;
        actions.map_or(Ok(()), |actions| self.check_actions(actions))?;
        // SAFETY: the buffers lie apart from each other and from the actions, and the other outputs
        // are not written until this returns.
        let (view, finals) = unsafe { (view.zeroed(), finals.as_mut().map(|view| view.zeroed())) };
        let output = Output::new(
            view.observations,
            view.states,
            view.masks,
            &mut self.rewards,
            &mut self.terminated,
            &mut self.truncated,
        );
        Ok(self.batch.write(actions, output, finals)?)
    }

    /// # Safety
    ///
    /// Each pointer is null, or has room for `slots` slots.
    pub(crate) unsafe fn step(
        &mut self,
        actions: *const i32,
        view: [*mut u8; 3],
        (rewards, terminated, truncated): (*mut f64, *mut u8, *mut u8),
        finals: Option<[*mut u8; 3]>,
        slots: i32,
    ) -> Result<()> {
        let (size, seats, _) = self.batch.shape();
        // SAFETY: the caller's promise. `view` comes first, and checks that `size` is at most `slots`.
        let (view, finals, actions, rewards, terminated, truncated) = unsafe {
            (
                self.view(view, NAMES, slots)?,
                finals
                    .map(|finals| self.view(finals, FINAL_NAMES, slots))
                    .transpose()?,
                array(actions, size * seats, "actions")?,
                Buffer::new(rewards, size * seats, "rewards")?,
                Buffer::new(terminated, size, "terminated")?,
                Buffer::new(truncated, size, "truncated")?,
            )
        };
        self.write(view, Some(actions), finals)?;
        rewards.fill(&self.rewards)?;
        terminated.fill(&self.terminated)?;
        truncated.fill(&self.truncated)
    }
}
