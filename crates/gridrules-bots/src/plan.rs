//! Lines of play that a bot follows for as long as the games do.

use gridrules::{Afterstate, AnyPosition, Batch, Position, ensure};

use crate::{Error, ErrorKind, Result};

/// Positions, each with the action to take there.
type Plan = Vec<(AnyPosition, usize)>;

/// A plan for each slot of a batch. A single game has slot 0's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plans(Vec<Plan>);

impl Plans {
    /// The planned action, if the position is on the slot's plan.
    pub(crate) fn action(&self, slot: usize, position: &AnyPosition) -> Option<usize> {
        let found = self
            .0
            .get(slot)?
            .iter()
            .find(|(planned, _)| planned == position);
        found.map(|&(_, action)| action)
    }

    /// Plans these actions from here, as far as they are legal.
    pub(crate) fn replace(
        &mut self,
        slot: usize,
        start: &AnyPosition,
        actions: &[usize],
    ) -> Result<()> {
        ensure!(slot < Batch::MAX_SIZE, Game, "no batch has a slot {slot}");
        let more = (slot + 1).saturating_sub(self.0.len());
        let too_large = |_| Error::out_of_memory(ErrorKind::Game, "the bot's plans");
        self.0.try_reserve(more).map_err(too_large)?;
        self.0.resize_with(self.0.len() + more, Vec::new);
        let (plan, mut position) = (&mut self.0[slot], *start);
        plan.clear();
        plan.try_reserve(actions.len()).map_err(too_large)?;
        for &action in actions {
            let after = position.afterstate(action);
            let Some(Ok(next)) = after.map(|after| after.apply(after.outcomes()[0])) else {
                break;
            };
            plan.push((std::mem::replace(&mut position, next), action));
        }
        Ok(())
    }

    /// The arguments of [`Self::replace`] for each plan.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, AnyPosition, Vec<usize>)> {
        self.0.iter().enumerate().filter_map(|(slot, plan)| {
            let actions = plan.iter().map(|&(_, action)| action);
            Some((slot, plan.first()?.0, actions.collect()))
        })
    }
}

/// The position after a legal action. Where that draws, the first outcome stands in for the draw.
pub(crate) fn after<P: Position>(position: &P, action: usize) -> P {
    let settle = |after: Afterstate<P>| after.apply(after.outcomes().next()?).ok();
    position
        .afterstate(action)
        .and_then(settle)
        .expect("a search tries only legal actions")
}
