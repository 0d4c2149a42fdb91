//! A game in play, as every front end needs it.

mod aim;
mod controls;
mod hint;
mod repeat;

use std::sync::OnceLock;

use self::aim::Aim;
pub use self::controls::Control;
pub use self::hint::Hint;
use self::repeat::Repeat;
use super::{AnyGame, AnyPosition, Game, Replay};
use crate::base::error::ensure;
use crate::base::{Error, Result, Spec};
use crate::engine::{History, Input};
use crate::games::tetris::Placement;

/// The most time of one call in which held controls repeat, and the longest wait between two repeats.
const MAX_REPEAT_MS: u64 = 10_000;

/// A game in play: its [history](History), its controls, its hint, and whether its clock runs.
///
/// A front end passes on keys and time, and draws [`Self::game`] with the cursor, the aim and the hint.
/// The clock stands during a pause, under a hint, and after an undo, a redo or a new level until the
/// next control.
///
/// ```
/// use gridrules::{Control, Game, Session};
///
/// let mut session = Session::new(&"tetris(preset=guideline,seed=7)".parse()?)?;
/// session.press(Control::Left);
/// session.advance(2000);
/// assert!(session.press(Control::Go));
/// assert_eq!(session.replay()?.inputs().len(), 3);
/// assert!(session.undo() && session.game().moves() == 0);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    history: History<AnyGame>,
    /// As (row, column), which may be off a board that has changed its size.
    cursor: (usize, usize),
    /// Made on demand, since a fast bot plays many pieces between two pictures.
    aim: OnceLock<Option<Aim>>,
    hint: Option<Hint>,
    last_placement: Option<Placement>,
    repeat: Repeat,
    is_paused: bool,
    is_waiting: bool,
}

/// All that a [`Session`] shows. While it stays equal, a front end has nothing new to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    position: AnyPosition,
    figures: Vec<(&'static str, String)>,
    counts: [u64; 3],
    cursor: Option<usize>,
    aimed: Option<usize>,
    hint: Option<Hint>,
    halts: [bool; 3],
}

impl From<History<AnyGame>> for Session {
    fn from(history: History<AnyGame>) -> Self {
        Self {
            cursor: (history.game().rows() / 2, history.game().cols() / 2),
            history,
            aim: OnceLock::new(),
            hint: None,
            last_placement: None,
            repeat: Repeat::new(),
            is_paused: false,
            is_waiting: false,
        }
    }
}

impl Session {
    /// Deals the game that a spec names.
    pub fn new(spec: &Spec) -> Result<Self> {
        Self::of_replay(&Replay::new(spec)?)
    }

    /// See [`History::of_replay`].
    pub fn of_replay(replay: &Replay) -> Result<Self> {
        History::of_replay(replay).map(Self::from)
    }

    /// See [`History::of_game`].
    pub fn of_game(game: AnyGame) -> Self {
        History::of_game(game).into()
    }

    /// The game as it stands.
    pub fn game(&self) -> &AnyGame {
        self.history.game()
    }

    /// How it came to be so.
    pub fn history(&self) -> &History<AnyGame> {
        &self.history
    }

    /// See [`History::replay`].
    pub fn replay(&self) -> Result<Replay> {
        self.history.replay()
    }

    /// The text to store: that of the replay, or of the game if there is no replay.
    pub fn save(&self) -> Result<String> {
        match self.replay() {
            Ok(replay) => replay.save(),
            Err(_) => Ok(self.game().save()),
        }
    }

    /// What it shows just now. Most frames of a running clock leave that as it was.
    pub fn scene(&self) -> Scene {
        let (game, history) = (self.game(), &self.history);
        Scene {
            position: game.any_position(),
            figures: game.figures(),
            counts: [game.moves(), history.undos() as u64, history.redos() as u64],
            cursor: self.cursor(),
            aimed: self.aim().map(|aim| aim.chosen.action),
            hint: self.hint.clone(),
            halts: [self.is_paused, self.is_waiting(), game.is_over()],
        }
    }

    /// Applies an input, unless paused, and says whether that finished a move. Time passes here even
    /// where [`Self::advance`] would hold it back.
    pub fn play(&mut self, input: Input) -> Result<bool> {
        if self.is_paused {
            return Ok(false);
        }
        let moves = self.game().moves();
        let is_finished = self.history.play(input)?;
        match input {
            Input::NextLevel => self.begin_again(),
            _ if is_finished => self.begin_move(),
            Input::Step(_) if self.game().moves() == moves => {}
            Input::Step(action) => {
                self.hint = self
                    .hint
                    .take()
                    .and_then(|hint| hint.after(self.game(), action))
            }
            _ if self.game().has_clock() => self.hint = None,
            _ => {}
        }
        Ok(is_finished)
    }

    /// Passes time while the clock runs, and repeats the controls that are held. Says whether a move
    /// was finished.
    pub fn advance(&mut self, ms: u64) -> bool {
        let (mut passed, mut is_finished) = (0, false);
        while passed < ms && !self.is_paused && !self.game().is_over() {
            let (stretch, due) = match passed < MAX_REPEAT_MS {
                true => self.repeat.pass(ms - passed),
                false => (ms - passed, None),
            };
            if self.is_running() {
                is_finished |= self.play(Input::Advance(stretch)) == Ok(true);
            }
            is_finished |= due.is_some_and(|control| self.press(control));
            passed += stretch;
        }
        is_finished
    }

    /// [`Self::advance`] by up to ten seconds, but only as far as the end of a move, as a match needs.
    pub fn advance_move(&mut self, ms: u64) -> bool {
        (0..ms.min(MAX_REPEAT_MS)).any(|_| self.advance(1))
    }

    /// In `guideline` and `placements`, where its last whole move locked a piece. Garbage, or a hold
    /// that ended the game, has none. See [`Versus::play_or_lose`](crate::tetris::Versus::play_or_lose).
    pub fn last_placement(&self) -> Option<Placement> {
        self.last_placement
    }

    /// Takes back a move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.history.undo().then(|| self.begin_again()).is_some()
    }

    /// Makes an undone move again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.history.redo().then(|| self.begin_again()).is_some()
    }

    /// Stops or resumes play. A pause ignores controls, inputs and time.
    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.is_waiting) = (is_paused && !self.game().is_over(), false);
        self.repeat.release_all();
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Has the clock wait for the next control, as when a bot hands the game back.
    pub fn wait(&mut self) {
        self.is_waiting = true;
        self.repeat.release_all();
    }

    /// Whether there is a clock that waits for the next control.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting && self.game().has_clock() && !self.game().is_over()
    }

    /// Whether time counts just now.
    pub fn is_running(&self) -> bool {
        let is_held = self.is_paused || self.is_waiting || self.hint.is_some();
        self.game().has_clock() && !self.game().is_over() && !is_held
    }

    /// The game's controls, each with what it is called there and in hints.
    pub fn controls(&self) -> impl Iterator<Item = (Control, &'static str)> + use<> {
        controls::keys(self.game()).iter().map(|key| (key.0, key.1))
    }

    /// Obeys a control once, and says whether that finished a move.
    pub fn press(&mut self, control: Control) -> bool {
        if self.is_paused {
            return false;
        }
        self.is_waiting = false;
        let action = match (self.cursor(), self.aim_mut()) {
            (Some(cell), _) if control == Control::Go => Some(cell),
            (_, Some(aim)) if control == Control::Go => Some(aim.chosen.action),
            (Some(cell), _) => {
                self.move_cursor(cell, control);
                None
            }
            (_, Some(aim)) => {
                aim.steer(control);
                None
            }
            _ => controls::action(self.game(), control),
        };
        action.is_some_and(|action| self.play(Input::Step(action)) == Ok(true))
    }

    /// [`Self::press`]. A control that moves a piece or the cursor then repeats until it is released.
    pub fn hold_down(&mut self, control: Control) -> bool {
        let (has_cursor, game) = (self.cursor().is_some(), self.game());
        let falls = game.has_clock() && !has_cursor;
        let repeats = match control {
            Control::Left | Control::Right => !matches!(game, AnyGame::Game2048(_)),
            Control::Down => has_cursor || falls,
            Control::Up => has_cursor,
            _ => false,
        };
        if repeats && !self.is_paused {
            self.repeat.hold(control, falls && control == Control::Down);
        }
        self.press(control)
    }

    /// Ends the repeat of a control, or of all.
    pub fn release(&mut self, control: Option<Control>) {
        match control {
            Some(control) => self.repeat.release(control),
            None => self.repeat.release_all(),
        }
    }

    /// Sets the wait before a held control repeats, and between repeats, each from 1 to 10,000. They
    /// start at 170 and 45.
    pub fn set_repeat(&mut self, delay_ms: u64, interval_ms: u64) -> Result<()> {
        for (name, ms) in [("delay", delay_ms), ("interval", interval_ms)] {
            let is_in_range = (1..=MAX_REPEAT_MS).contains(&ms);
            ensure!(
                is_in_range,
                Spec,
                "the {name} must be from 1 to {MAX_REPEAT_MS} ms, not {ms}"
            );
        }
        (self.repeat.delay_ms, self.repeat.interval_ms) = (delay_ms, interval_ms);
        Ok(())
    }

    /// The cell that [`Control::Go`] would click, in SameGame and Cross Clear.
    pub fn cursor(&self) -> Option<usize> {
        let ((row, col), game) = (self.cursor, self.game());
        matches!(game, AnyGame::SameGame(_) | AnyGame::CrossClear(_))
            .then(|| row % game.rows() * game.cols() + col % game.cols())
    }

    /// The placement that it would play, in the presets of Tetris where nothing falls.
    pub fn aimed(&self) -> Option<Placement> {
        self.aim().map(|aim| aim.chosen.placement)
    }

    /// Moves the cursor or the aim to an action. One out of range is an error.
    pub fn point_at(&mut self, action: usize) -> Result<()> {
        Error::check_action(action, self.game().num_actions())?;
        let cols = self.game().cols();
        match self.aim_mut() {
            Some(aim) => aim.point_at(action),
            None => self.cursor = (action / cols, action % cols),
        }
        Ok(())
    }

    /// Shows a move of a bot's advice, given as its actions, and points at it. The hint stays until a
    /// move is finished, and follows a piece that is steered another way while its place can be reached.
    pub fn suggest(&mut self, actions: &[usize]) -> Result<()> {
        self.hint = Some(Hint::of_actions(self.game(), actions)?);
        self.point_at(actions[0])
    }

    /// What is left of the move that was suggested, in the words of the controls where they are actions.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_ref()
    }

    /// Takes the hint away. The clock then waits for the next control.
    pub fn drop_hint(&mut self) {
        self.is_waiting |= self.hint.take().is_some();
    }

    /// How many Tetris pieces advice may use, if not all that are shown. Until the first move in a given
    /// position, those that the seed dealt are nobody's.
    pub fn known_pieces(&self) -> Option<usize> {
        let options = &self.history.deal()?.options;
        let is_question = options.given_board().is_some() && self.game().moves() == 0;
        options
            .get("queue")
            .filter(|_| is_question && self.history.undos() == 0)
            .map(str::len)
    }

    fn begin_move(&mut self) {
        (self.aim, self.hint) = (OnceLock::new(), None);
        self.last_placement = match self.game() {
            AnyGame::GuidelineTetris(game) => game.last_placement(),
            AnyGame::PlacementTetris(game) => {
                (game.last.as_ref()).and_then(|(action, before)| before.placement(*action))
            }
            _ => None,
        };
    }

    fn begin_again(&mut self) {
        self.begin_move();
        self.wait();
        self.is_paused &= !self.game().is_over();
    }

    fn aim(&self) -> Option<&Aim> {
        let is_aimed = matches!(
            self.game(),
            AnyGame::ResearchTetris(_) | AnyGame::PlacementTetris(_)
        );
        is_aimed.then(|| self.aim.get_or_init(|| Aim::new(self.game())).as_ref())?
    }

    fn aim_mut(&mut self) -> Option<&mut Aim> {
        self.aim()?;
        self.aim.get_mut()?.as_mut()
    }

    /// Past an edge it comes back at the other.
    fn move_cursor(&mut self, cell: usize, control: Control) {
        let (rows, cols) = (self.game().rows(), self.game().cols());
        let (down, right) = match control {
            Control::Left => (0, cols - 1),
            Control::Right => (0, 1),
            Control::Up => (rows - 1, 0),
            Control::Down => (1, 0),
            _ => (0, 0),
        };
        self.cursor = ((cell / cols + down) % rows, (cell % cols + right) % cols);
    }
}
