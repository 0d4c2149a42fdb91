//! A batch's positions, and what their actions lead to.

use super::{Afterstates, Call, Model, Positions, zeros};
use crate::base::Result;
use crate::engine::Batch;
use crate::traits::{Clock, Modelled};

#[allow(private_bounds, reason = "only the crate's own games have a model")]
impl<R: Modelled> Batch<R> {
    pub(crate) fn model(&self) -> Model<R> {
        let first = self.position(0).expect("a batch has a slot");
        Model::of(self.dealer.clone(), first)
    }

    pub(crate) fn positions(&self) -> Result<Positions> {
        let model = self.model();
        model.shape.check_room(Call::Positions, self.size())?;
        let mut boards = zeros(self.size() * model.shape.cells())?;
        let mut states = zeros(self.size() * model.shape.state_names.len())?;
        if R::STATE_MAX.is_empty() && states.is_empty() {
            // The observation is then the whole position, and far quicker to get.
            self.write_observations(&mut boards);
        } else {
            self.visit_games(|slot, position, _| {
                model.write(position, &mut boards, &mut states, slot)
            });
        }
        Ok(Positions { boards, states })
    }

    pub(crate) fn afterstates(&self, with_boards: bool) -> Result<Afterstates> {
        let model = self.model();
        let mut after = model.no_afterstates(self.size(), with_boards)?;
        if R::EXPANDS_IN_LANES && model.expand_in_lanes(&self.positions()?.boards, &mut after) {
            return Ok(after);
        }
        self.visit_games(|slot, position, clock| {
            if !clock.has_run_out() {
                model.expand(position, &mut after, slot);
            }
        });
        Ok(after)
    }
}
