//! Beam search, for the games with no chance.

use gridrules::Position;
use gridrules::crossclear::CrossClearPosition;
use gridrules::samegame::SameGamePosition;

use crate::options::Reader;
use crate::{KeepGoing, Result};

#[derive(Clone)]
pub(crate) struct Beam;

impl Beam {
    pub(crate) fn new(options: &mut Reader, _seed: u64) -> Result<Self> {
        options.whole("nodes", 20_000_000_u64, 1..=1 << 40)?;
        options.whole("threads", 1, 1..=256)?;
        Ok(Self)
    }
    pub(crate) fn act_in_samegame(
        &mut self,
        position: &SameGamePosition,
        _: KeepGoing,
    ) -> Option<usize> {
        position.legal_actions().first()
    }
    pub(crate) fn act_in_cross_clear(
        &mut self,
        position: &CrossClearPosition,
        _: KeepGoing,
    ) -> Option<usize> {
        position.legal_actions().first()
    }
}
