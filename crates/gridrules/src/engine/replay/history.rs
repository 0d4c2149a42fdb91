//! The way back through a game, and forward again.

use super::{Input, MAX_INPUTS, Replay, Replayable};
use crate::base::error::bail;
use crate::base::{Result, Spec, interrupt};

/// Undo plays no more moves than this again.
const MOVES_A_CHECKPOINT: usize = 256;

/// A game with undo and redo, and the replay of what was not undone.
///
/// In a game with a clock a move lasts until the board changes, so in Tetris it is all the keys and the
/// time of one piece. Past the inputs that a replay holds, those so far are forgotten.
///
/// ```
/// use gridrules::engine::{History, Replay};
/// use gridrules::{Input, Tetris, tetris};
///
/// let mut history = History::of_replay(&Replay::<Tetris>::new(&"tetris".parse()?)?)?;
/// history.play(Input::Step(tetris::LEFT))?;
/// history.play(Input::Step(tetris::DROP))?;
/// assert!(history.undo() && history.replay()?.inputs().is_empty());
/// assert!(history.redo() && history.game().moves() == 2);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct History<G> {
    game: G,
    /// The game at the start of this move.
    before: G,
    /// What the first checkpoint was dealt from, or why that is not known.
    deal: Result<Spec, &'static str>,
    inputs: Vec<Input>,
    /// For each whole move, the count of inputs up to its end.
    ends: Vec<usize>,
    /// The inputs that later time is not added to.
    closed: usize,
    checkpoints: Vec<G>,
    /// The inputs of each move that can be made again, the next one last.
    undone: Vec<Vec<Input>>,
}

impl<G: Replayable> History<G> {
    /// Goes on from a game whose past is not known. It has no replay.
    pub fn of_game(game: G) -> Self {
        Self {
            before: game.clone(),
            deal: Err("a save lacks the earlier moves that a replay needs"),
            inputs: Vec::new(),
            ends: Vec::new(),
            closed: 0,
            checkpoints: vec![game.clone()],
            undone: Vec::new(),
            game,
        }
    }

    /// Goes on from the end of a replay, whose moves can be undone too.
    pub fn of_replay(replay: &Replay<G>) -> Result<Self> {
        let mut history = Self::of_game(G::start(&replay.spec)?.0);
        history.deal = Ok(replay.spec.clone());
        for (index, &input) in replay.inputs.iter().enumerate() {
            interrupt::poll(index)?;
            history.record(input)?;
        }
        Ok(history)
    }

    /// The game as it stands.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game that undo ends at.
    pub fn start(&self) -> &G {
        &self.checkpoints[0]
    }

    /// The spec of the start, with any board, if there is a replay.
    pub fn deal(&self) -> Option<&Spec> {
        self.deal.as_ref().ok()
    }

    /// The inputs since the start.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The steps, own inputs and new levels since the start, with the moves that the start came with.
    pub fn length(&self) -> u64 {
        let is_played = |input: &&Input| !matches!(input, Input::Advance(_) | Input::Reseed { .. });
        self.start().standing().1 + self.inputs.iter().filter(is_played).count() as u64
    }

    /// How many moves can be undone.
    pub fn undos(&self) -> usize {
        self.ends.len()
    }

    /// How many can be made again. Finishing another move forgets them.
    pub fn redos(&self) -> usize {
        self.undone.len()
    }

    /// Applies an input, and says whether that finished a move. A step that is not legal leaves no trace.
    pub fn play(&mut self, input: Input) -> Result<bool> {
        if self.inputs.len() >= MAX_INPUTS {
            *self = Self::of_game(self.game.clone());
            self.deal = Err("the game has over the 10,000,000 inputs that a replay holds");
        }
        let (input, (_, _, was_over)) = (self.game.plainest(input), self.game.standing());
        if matches!(input, Input::Advance(ms) if ms == 0 || was_over) {
            return Ok(false);
        }
        let is_finished = match (input, self.apply(input)?) {
            (Input::Step(_), false) => return Ok(false),
            (_, has_moved) => self.note(input, has_moved),
        };
        if is_finished {
            self.undone.clear();
        }
        Ok(is_finished)
    }

    /// Takes back the last whole move and any part of the next, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(end) = self.ends.pop() else {
            return false;
        };
        let start = self.end_of(self.ends.len());
        self.undone.push(self.inputs[start..end].to_vec());
        self.checkpoints
            .truncate(self.ends.len() / MOVES_A_CHECKPOINT + 1);
        let last = self.checkpoints.len() - 1;
        self.before = self.checkpoints[last].clone();
        for &input in &self.inputs[self.end_of(last * MOVES_A_CHECKPOINT)..start] {
            self.before.take(input).expect("it was played before");
        }
        self.restart_move();
        true
    }

    /// Makes the last move that was undone again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        let Some(inputs) = self.undone.pop() else {
            return false;
        };
        self.restart_move();
        for input in inputs {
            self.record(input).expect("it was played before");
        }
        true
    }

    /// The replay up to here. A history that began with a game alone, or has forgotten its start, has none.
    pub fn replay(&self) -> Result<Replay<G>> {
        match &self.deal {
            Ok(spec) => Ok(Replay {
                spec: spec.clone(),
                inputs: self.inputs.clone(),
                game: self.game.clone(),
            }),
            Err(reason) => bail!(State, "{reason}"),
        }
    }

    fn end_of(&self, moves: usize) -> usize {
        moves.checked_sub(1).map_or(0, |last| self.ends[last])
    }

    fn restart_move(&mut self) {
        self.closed = self.end_of(self.ends.len());
        self.inputs.truncate(self.closed);
        self.game.clone_from(&self.before);
    }

    /// Plays an input that was recorded before, and keeps it as it was.
    fn record(&mut self, input: Input) -> Result<()> {
        let has_moved = self.apply(input)?;
        self.note(input, has_moved);
        self.closed = self.inputs.len();
        Ok(())
    }

    /// Says whether the game counted a move.
    fn apply(&mut self, input: Input) -> Result<bool> {
        let (_, before, _) = self.game.standing();
        self.game.take(input)?;
        Ok(self.game.standing().1 != before)
    }

    /// Notes an input that has been applied, and says whether it finished a move.
    fn note(&mut self, input: Input, has_moved: bool) -> bool {
        match (self.inputs[self.closed..].last_mut(), input) {
            // How time is divided makes no difference.
            (Some(Input::Advance(sum)), Input::Advance(ms)) if sum.checked_add(ms).is_some() => {
                *sum += ms
            }
            _ => self.inputs.push(input),
        }
        let is_finished = match input {
            Input::NextLevel => true,
            Input::Step(_) if !has_moved => false,
            Input::Reseed { .. } => false,
            Input::Advance(_) if self.game.plays_like(&self.before) => false,
            _ => !self.game.is_amid_move(&self.before),
        };
        if is_finished {
            self.closed = self.inputs.len();
            self.ends.push(self.closed);
            self.before.clone_from(&self.game);
            if self.ends.len().is_multiple_of(MOVES_A_CHECKPOINT) {
                self.checkpoints.push(self.game.clone());
            }
        }
        is_finished
    }
}
