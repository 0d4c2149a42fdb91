//! Tells what a player can do from what only a program can.

use super::{Input, Replay, Replayable};
use crate::base::error::bail;
use crate::base::{Result, Spec};

/// The inputs that [`Replay::verify`](crate::Replay::verify) lets pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allow {
    /// Steps, time and the next level.
    #[default]
    Steps,
    /// Also whole placements, which skip the clock.
    Placements,
}

/// What a replay holds that bears on its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Whether it starts on a board of its own.
    pub has_board: bool,
    /// How often it restarts the generator.
    pub reseeds: usize,
    /// How often it adds garbage.
    pub garbage: usize,
    /// Its whole placements.
    pub placements: usize,
    /// Its steps that are not legal.
    pub illegal_moves: usize,
    /// The index of the first of those among the inputs.
    pub first_illegal: Option<usize>,
    /// The time that it passes before its game is over.
    pub time_ms: u64,
}

impl<G: Replayable> Replay<G> {
    /// [`Self::load`], for a replay that a player could have made from this deal.
    pub fn verify(text: &str, deal: &Spec, allow: Allow) -> Result<Self> {
        let wanted = Self::new(deal)?;
        let (start, record) = Self::open(text)?;
        if !start.game.plays_like(&wanted.game) {
            let (found, deal) = (&start.spec, &wanted.spec);
            match (&found.options.board, &deal.options.board) {
                (Some(_), None) => bail!(Save, "the replay starts on a board of its own"),
                _ if found.to_string() != deal.to_string() => {
                    bail!(Save, "the replay is of {found}, not {deal}")
                }
                _ => bail!(Save, "the replay does not start on the deal's board"),
            }
        }
        for (index, input) in record.inputs.iter().enumerate() {
            let fault = match input {
                Input::Step(_) | Input::Advance(_) | Input::NextLevel => continue,
                Input::Place { .. } if allow == Allow::Placements => continue,
                Input::Place { .. } => {
                    "a whole placement, which skips the clock and is not allowed"
                }
                Input::Reseed { .. } => "a reseed, which no player can make",
                Input::Garbage { .. } => "garbage, which no player can add",
            };
            bail!(Save, "the replay's input {index} is {fault}");
        }
        start.play_through(record)
    }
}
