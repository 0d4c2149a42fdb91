//! Tells what a player can do from what only a program can.

use super::format::SavedReplay;
use super::{Input, Replay, Replayable};
use crate::base::error::bail;
use crate::base::{Result, Spec, interrupt};

/// The inputs that [`Replay::verify`](crate::Replay::verify) lets pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allow {
    /// Steps, time and the next level.
    #[default]
    Steps,
    /// Also a game's own moves, such as Tetris's placements, which skip the clock.
    WholeMoves,
}

/// What a replay holds that bears on its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Whether it starts on a board of its own.
    pub has_board: bool,
    /// How often it restarts the generator.
    pub reseeds: usize,
    /// How often it changes the game from outside, as Tetris's garbage does.
    pub outside_changes: usize,
    /// Its moves of the game's own, such as Tetris's placements.
    pub whole_moves: usize,
    /// Its steps that are not legal.
    pub illegal_moves: usize,
    /// The index of the first of those among the inputs.
    pub first_illegal: Option<usize>,
    /// The time that it passes before its game is over.
    pub time_ms: u64,
}

impl<G: Replayable> Replay<G> {
    /// [`Self::load`], for a replay that a player could have made from this deal: it has that deal's
    /// options, seed, episode and board, and no inputs but those allowed.
    ///
    /// ```
    /// use gridrules::{Allow, Input, Replay};
    ///
    /// let deal = "2048(seed=7)".parse()?;
    /// let mut replay = Replay::new(&deal)?;
    /// replay.play(Input::Step(0))?;
    /// assert_eq!(Replay::verify(&replay.save()?, &deal, Allow::Steps)?, replay);
    /// replay.play(Input::Reseed { seed: 8, episode: 0 })?;
    /// assert!(Replay::verify(&replay.save()?, &deal, Allow::Steps).is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn verify(text: &str, deal: &Spec, allow: Allow) -> Result<Self> {
        let wanted = Self::new(deal)?;
        let saved = SavedReplay::read(text)?;
        let start: Self = saved.start()?;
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
        for (index, input) in saved.inputs().iter().enumerate() {
            let (what, fault) = match input {
                Input::Step(_) | Input::Advance(_) | Input::NextLevel => continue,
                Input::Reseed { .. } => ("a reseed", "no player can make"),
                Input::Own(own) if !own.kind.is_move => (own.kind.what, "no player can add"),
                Input::Own(_) if allow == Allow::WholeMoves => continue,
                Input::Own(own) => (own.kind.what, "skips the clock and is not allowed"),
            };
            bail!(Save, "the replay's input {index} is {what}, which {fault}");
        }
        start.play_through(saved)
    }

    /// Plays it again, and counts what bears on its score.
    ///
    /// ```
    /// use gridrules::{Input, Replay};
    ///
    /// let mut replay = Replay::new(&"tetris".parse()?)?;
    /// replay.play(Input::Advance(1500))?;
    /// assert_eq!(replay.audit()?.time_ms, 1500);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn audit(&self) -> Result<Audit> {
        let (mut game, _) = G::start(&self.spec)?;
        let mut audit = Audit {
            has_board: self.spec.options.board.is_some(),
            ..Audit::default()
        };
        for (index, &input) in self.inputs.iter().enumerate() {
            interrupt::poll(index)?;
            let (_, moves, was_over) = game.standing();
            game.take(input)?;
            match input {
                Input::Step(_) if game.standing().1 == moves => {
                    audit.illegal_moves += 1;
                    audit.first_illegal.get_or_insert(index);
                }
                Input::Advance(ms) if !was_over => audit.time_ms = audit.time_ms.saturating_add(ms),
                Input::Reseed { .. } => audit.reseeds += 1,
                Input::Own(own) if own.kind.is_move => audit.whole_moves += 1,
                Input::Own(_) => audit.outside_changes += 1,
                _ => {}
            }
        }
        Ok(audit)
    }

    /// Refuses a replay with an action that is not legal, and names that input's index. Playing and
    /// loading let such an action do nothing.
    ///
    /// ```
    /// use gridrules::{Input, Replay};
    ///
    /// let mut replay = Replay::new(&"samegame(rows=1,cols=2,colors=1)".parse()?)?;
    /// replay.play(Input::Step(0))?;
    /// assert!(replay.check_legal().is_ok());
    /// replay.play(Input::Step(1))?;
    /// assert_eq!(replay.check_legal().unwrap_err().to_string(), "the replay's input 1: action 1 is not legal");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn check_legal(&self) -> Result<()> {
        if let Some(index) = self.audit()?.first_illegal
            && let Input::Step(action) = self.inputs[index]
        {
            bail!(
                Save,
                "the replay's input {index}: action {action} is not legal"
            );
        }
        Ok(())
    }
}
