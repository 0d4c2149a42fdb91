//! What the bots share that play both `guideline` and `placements`.

use gridrules::tetris::{GuidelinePosition, HOLD, Placement, PlacementPosition};
use gridrules::{AnyPosition, Position};

use crate::strategy::Choice;

#[derive(Clone, Copy)]
pub(crate) enum Modern<'a> {
    Keys(&'a GuidelinePosition),
    Placements(&'a PlacementPosition),
}

impl<'a> Modern<'a> {
    pub(super) fn of(position: &'a AnyPosition) -> Option<Self> {
        match position {
            AnyPosition::GuidelineTetris(own) => Some(Self::Keys(own)),
            AnyPosition::PlacementTetris(own) => Some(Self::Placements(own)),
            _ => None,
        }
    }

    pub(super) fn guideline(self) -> &'a GuidelinePosition {
        match self {
            Self::Keys(own) => own,
            Self::Placements(own) => own.guideline(),
        }
    }

    /// How this preset plays a placement of [`Self::guideline`].
    pub(super) fn playing(self, placement: &Placement) -> Choice {
        let choice = match self {
            // A first hold shows a new preview, so the search starts again after it.
            Self::Keys(own) if placement.holds() && own.held().is_none() => {
                Some(Choice::Action(HOLD))
            }
            Self::Keys(own) => own.keys(placement).map(Choice::Line),
            // Only a placement that loses has no action, and then any other is as good.
            Self::Placements(own) => {
                (placement.action().or_else(|| own.legal_actions().first())).map(Choice::Action)
            }
        };
        choice.expect("the placement is its own")
    }
}

/// Whether a placement plays no piece past so many previews. A first hold brings the next one.
pub(crate) fn is_known(
    position: &GuidelinePosition,
    placement: &Placement,
    previews: usize,
) -> bool {
    !placement.holds() || position.held().is_some() || previews > 0
}
