//! Repeats the controls that are held down, by the game's time.

use super::Control;

#[derive(Clone, Debug)]
pub(super) struct Repeat {
    pub(super) delay_ms: u64,
    pub(super) interval_ms: u64,
    /// Each with the time until it repeats, in the order in which they were pressed.
    held: Vec<(Control, u64)>,
}

impl Repeat {
    pub(super) fn new() -> Self {
        Self {
            delay_ms: 170,
            interval_ms: 45,
            held: Vec::new(),
        }
    }

    pub(super) fn hold(&mut self, control: Control, at_once: bool) {
        self.release(control);
        let wait = if at_once {
            self.interval_ms
        } else {
            self.delay_ms
        };
        self.held.push((control, wait));
    }

    pub(super) fn release(&mut self, control: Control) {
        self.held.retain(|&(held, _)| held != control);
    }

    pub(super) fn release_all(&mut self) {
        self.held.clear();
    }

    /// Passes up to so much time. Gives the time that it passed, and any control that is then due.
    pub(super) fn pass(&mut self, most_ms: u64) -> (u64, Option<Control>) {
        // Of two that are opposed, the later one repeats.
        let is_sideways = |control| matches!(control, Control::Left | Control::Right);
        let active = [true, false].map(|sideways| {
            (self.held.iter()).rposition(|&(control, _)| is_sideways(control) == sideways)
        });
        let active = active.into_iter().flatten();
        let Some(first) = active.clone().min_by_key(|&index| self.held[index].1) else {
            return (most_ms, None);
        };
        let ms = most_ms.min(self.held[first].1);
        active.for_each(|index| self.held[index].1 -= ms);
        let (control, wait) = &mut self.held[first];
        let is_due = *wait == 0;
        if is_due {
            *wait = self.interval_ms;
        }
        (ms, is_due.then_some(*control))
    }
}
