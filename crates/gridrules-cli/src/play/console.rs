//! Decides what keys, clicks and passing time do: who is playing, and whether the clock runs.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyEventKind};
use gridrules::{AnyGame, Control, Game, Input, Session, quote};
use gridrules_bots::Bot;

use super::adviser::Adviser;
use super::duel::{Duel, EarlyKey};
use super::keys::{self, Command};
use super::opening::{self, Start};
use super::outputs::Outputs;
use super::record::Record;

/// The bot's moves a second.
pub const SPEEDS: RangeInclusive<f64> = 0.1..=10_000.0;
/// The bot is asked for this much play at once, since each answer takes a tick to collect.
const PLAY_A_QUESTION: Duration = Duration::from_millis(100);

/// How the player ended the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    Quit,
    Interrupted,
}

/// What stands between the player and the game, until the next key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    Help,
    NewGame,
}

/// The bot's turn at the game.
#[derive(Default)]
struct Autoplay {
    plan: VecDeque<usize>,
    actions_due: f64,
}

pub struct Console {
    pub session: Session,
    /// The match that the session's game is part of.
    pub duel: Option<Duel>,
    pub outputs: Outputs,
    pub speed: f64,
    pub message: String,
    pub prompt: Option<Prompt>,
    pub is_cramped: bool,
    /// Whether the terminal says when a key is let go, so that the session can repeat it.
    pub hears_releases: bool,
    adviser: Adviser,
    autoplay: Option<Autoplay>,
}

impl Console {
    pub fn new(start: Start, bot: Bot, outputs: Outputs, speed: f64) -> Self {
        Self {
            session: start.session,
            duel: start.versus.map(|versus| Duel::new(versus, bot.clone())),
            outputs,
            speed,
            message: String::new(),
            prompt: None,
            is_cramped: false,
            hears_releases: false,
            adviser: Adviser::new(bot),
            autoplay: None,
        }
    }

    pub fn game(&self) -> &AnyGame {
        self.session.game()
    }

    pub fn record(&self) -> Record<'_> {
        Record::of(&self.session, self.duel.as_ref().map(|duel| &duel.versus))
    }

    /// Writes what the flags asked for.
    pub fn write_files(&mut self) -> Result<()> {
        self.with_outputs(Outputs::finish)
    }

    pub fn is_over(&self) -> bool {
        match &self.duel {
            Some(duel) => duel.versus.is_over(),
            None => self.game().is_over(),
        }
    }

    pub fn awaits_opponent(&self) -> bool {
        self.duel.as_ref().is_some_and(Duel::awaits_bot)
    }

    pub fn bot_plays(&self) -> bool {
        self.autoplay.is_some()
    }

    pub fn is_thinking(&self) -> bool {
        self.adviser.is_thinking()
    }

    pub fn is_players_turn(&self) -> bool {
        !(self.is_halted() || self.bot_plays() || self.is_over())
    }

    pub fn key(&mut self, key: KeyEvent) -> Option<Leaving> {
        use Command::{Faster, Move, Redo, Slower, Undo};

        let command = keys::meaning(key, self.game());
        match (key.kind, command) {
            (KeyEventKind::Release, Some(Move(control))) => self.release(control),
            _ if matches!(key.code, KeyCode::Modifier(_)) => {}
            (KeyEventKind::Press, _)
            | (KeyEventKind::Repeat, Some(Undo | Redo | Faster | Slower)) => {
                return self.obey(command);
            }
            _ => {}
        }
        None
    }

    /// Lets go of every key that is held.
    pub fn release_all(&mut self) {
        for (control, _) in self.session.controls() {
            self.release(control);
        }
        self.session.release(None);
    }

    /// Moves the cursor to a cell, and may click it.
    pub fn point(&mut self, cell: usize, clicks: bool) {
        if clicks && self.prompt == Some(Prompt::NewGame) {
            self.prompt = None;
        }
        if self.is_players_turn() && self.session.point_at(cell).is_ok() && clicks {
            self.steer(Control::Go);
        }
    }

    pub fn tick(&mut self, ms: u64) {
        let moves = self.game().moves();
        let outcome = match () {
            () if self.is_halted() => return,
            () if self.awaits_opponent() => return self.settle(),
            () if self.is_over() => return,
            () if self.bot_plays() => self.let_bot_play(ms),
            () if self.is_thinking() => self.collect_hint(),
            () => {
                let is_finished = match self.duel {
                    Some(_) => self.session.advance_move(ms),
                    None => self.session.advance(ms),
                };
                if is_finished || self.game().moves() != moves {
                    self.message.clear();
                }
                if is_finished {
                    self.hand_in();
                }
                return;
            }
        };
        if let Err(error) = outcome {
            self.take_over();
            self.message = format!("The bot has no move: {error}");
        }
    }

    /// Gives any match the move that has just been finished.
    fn hand_in(&mut self) {
        if let Some(duel) = &mut self.duel {
            duel.hand_in(&self.session);
            self.play_turn();
        }
    }

    fn play_turn(&mut self) {
        let Some(duel) = &mut self.duel else { return };
        let outcome = duel.settle(&mut self.session);
        if self.is_over() {
            self.take_over();
        }
        if let Err(error) = outcome {
            self.message = format!("The opponent has no move: {error}");
        }
    }

    /// Plays the turn if the opponent is ready, and then the keys that came before it was.
    fn settle(&mut self) {
        self.play_turn();
        while !self.awaits_opponent()
            && let Some(duel) = &mut self.duel
            && let Some(key) = duel.early_keys.pop_front()
        {
            match key {
                EarlyKey::Press(control) => self.steer(control),
                EarlyKey::Release(control) => self.session.release(Some(control)),
                EarlyKey::Hint => self.ask_for_hint(),
            }
        }
    }

    fn release(&mut self, control: Control) {
        self.session.release(Some(control));
        self.put_off(EarlyKey::Release(control));
    }

    /// Keeps a key for the next piece if the opponent has yet to move, and says whether it did.
    fn put_off(&mut self, key: EarlyKey) -> bool {
        let waiting = self.duel.as_mut().filter(|duel| duel.awaits_bot());
        waiting.map(|duel| duel.early_keys.push_back(key)).is_some()
    }

    fn with_outputs<T>(&mut self, work: impl FnOnce(&mut Outputs, Record) -> T) -> T {
        let versus = self.duel.as_ref().map(|duel| &duel.versus);
        work(&mut self.outputs, Record::of(&self.session, versus))
    }

    fn is_halted(&self) -> bool {
        self.session.is_paused() || self.prompt.is_some() || self.is_cramped
    }

    fn obey(&mut self, command: Option<Command>) -> Option<Leaving> {
        let prompt = self.prompt.take();
        match command? {
            Command::Quit => return Some(Leaving::Quit),
            Command::Interrupt => return Some(Leaving::Interrupted),
            _ if prompt == Some(Prompt::Help) => {}
            Command::Move(control) => self.steer(control),
            Command::Undo => self.travel(Session::undo, Duel::undo, "Nothing to undo"),
            Command::Redo => self.travel(Session::redo, Duel::redo, "Nothing to redo"),
            Command::Hint => self.ask_for_hint(),
            Command::Bot => self.switch_bot(),
            Command::Faster => self.scale_speed(2.0),
            Command::Slower => self.scale_speed(0.5),
            Command::Pause => {
                let pauses = !self.session.is_paused() && !self.is_over();
                self.session.set_paused(pauses);
                self.message.clear();
            }
            Command::New => {
                if let Err(error) = self.deal(prompt == Some(Prompt::NewGame)) {
                    self.message = format!("No new game: {error:#}");
                }
            }
            Command::Save => {
                self.message = match self.with_outputs(Outputs::save) {
                    Ok(path) => format!("Saved to {}", quote::path(&path)),
                    Err(error) => format!("Not saved: {}", error.root_cause()),
                }
            }
            Command::Help => self.prompt = Some(Prompt::Help),
        }
        None
    }

    fn steer(&mut self, control: Control) {
        if !self.is_players_turn() || self.put_off(EarlyKey::Press(control)) {
            return;
        }
        let moves = self.game().moves();
        let is_finished = match self.hears_releases {
            true => self.session.hold_down(control),
            false => self.session.press(control),
        };
        self.message.clear();
        if self.game().moves() != moves {
            self.adviser.cancel();
        }
        if is_finished {
            self.hand_in();
        }
    }

    /// Ends whatever the bot is doing.
    fn take_over(&mut self) {
        self.adviser.cancel();
        self.message.clear();
        if self.autoplay.take().is_some() {
            self.session.wait();
        }
    }

    fn travel(
        &mut self,
        in_game: fn(&mut Session) -> bool,
        in_match: fn(&mut Duel, &Session) -> gridrules::Result<Option<Session>>,
        refusal: &str,
    ) {
        self.take_over();
        match self.duel.as_mut().map(|duel| in_match(duel, &self.session)) {
            None if in_game(&mut self.session) => {}
            Some(Ok(Some(session))) => self.session = session,
            Some(Err(error)) => self.message = format!("{refusal}: {error}"),
            _ => self.message = refusal.into(),
        }
    }

    fn ask_for_hint(&mut self) {
        if self.is_players_turn() && !self.is_thinking() && !self.put_off(EarlyKey::Hint) {
            self.message.clear();
            self.session.release(None);
            self.ask_for_move();
        }
    }

    fn ask_for_move(&mut self) {
        match (&self.duel, self.session.game()) {
            (Some(duel), AnyGame::GuidelineTetris(game)) => {
                self.adviser.ask_for_move_in(&duel.versus, *game.position());
            }
            _ => self.adviser.ask_for_move(&self.session),
        }
    }

    fn collect_hint(&mut self) -> gridrules::Result<()> {
        if let Some(actions) = self.adviser.take_answer() {
            self.session.suggest(&actions?)?;
            self.message.clear();
        }
        Ok(())
    }

    fn switch_bot(&mut self) {
        let starts = !self.bot_plays() && !self.is_over();
        self.take_over();
        if starts {
            self.session.drop_hint();
            self.session.set_paused(false);
            self.autoplay = Some(Autoplay::default());
        }
    }

    fn let_bot_play(&mut self, ms: u64) -> gridrules::Result<()> {
        let Some(Autoplay { plan, actions_due }) = &mut self.autoplay else {
            return Ok(());
        };
        let batch = (self.speed * PLAY_A_QUESTION.as_secs_f64()).ceil();
        plan.extend(self.adviser.take_answer().transpose()?.unwrap_or_default());
        *actions_due = batch.min(*actions_due + self.speed * ms as f64 / 1000.0);
        let mut is_finished = false;
        for action in plan.drain(..plan.len().min(*actions_due as usize)) {
            is_finished = self.session.play(Input::Step(action))?;
            *actions_due -= 1.0;
            self.message.clear();
        }
        let is_idle = plan.is_empty() && !self.adviser.is_thinking();
        // In a match it plans one piece at a time, since garbage may follow each.
        match self.duel {
            Some(_) if is_finished => self.hand_in(),
            Some(_) if is_idle => self.ask_for_move(),
            None if self.game().is_over() => self.take_over(),
            None if is_idle => {
                (self.adviser).ask_for_actions(&self.session, batch as usize, PLAY_A_QUESTION);
            }
            _ => {}
        }
        Ok(())
    }

    fn scale_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(*SPEEDS.start(), *SPEEDS.end());
        self.message = match self.bot_plays() {
            true => String::new(),
            false => format!("Bot speed: {} a second", self.speed),
        };
    }

    /// Deals the next level or a new game, or first asks whether to give this one up.
    fn deal(&mut self, is_sure: bool) -> Result<()> {
        let (game, history) = (self.session.game(), self.session.history());
        let has_begun = game.moves() > 0
            || game.score() != 0
            || history.undos() + history.redos() > 0
            || self.duel.as_ref().is_some_and(Duel::has_begun);
        if game.is_over() && matches!(game, AnyGame::CrossClear(_)) {
            self.session.play(Input::NextLevel)?;
        } else if has_begun && !self.is_over() && !is_sure {
            self.prompt = Some(Prompt::NewGame);
            return Ok(());
        } else {
            let fresh = opening::another(self.record())?;
            if has_begun {
                self.write_files()?;
            }
            self.outputs.begin_another();
            self.take_over();
            self.session = fresh.session;
            if let Some((duel, versus)) = self.duel.as_mut().zip(fresh.versus) {
                duel.replace(versus);
            }
        }
        self.message.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn console(spec: &str) -> Console {
        let session = Session::new(&spec.parse().unwrap()).unwrap();
        Console::new(
            session.into(),
            "random".parse().unwrap(),
            Outputs::default(),
            1.0,
        )
    }

    fn press(console: &mut Console, letters: &str) {
        for letter in letters.chars() {
            console.key(KeyCode::Char(letter).into());
        }
    }

    fn time_played(console: &Console) -> u64 {
        let ms = |input: &Input| {
            if let Input::Advance(ms) = *input {
                ms
            } else {
                0
            }
        };
        console.session.history().inputs().iter().map(ms).sum()
    }

    #[test]
    fn the_clock_stands_while_play_is_halted() {
        for (halt, resume) in [("p", "p"), ("?", "x"), ("n", "j"), ("bb", "x"), ("h", "x")] {
            let mut console = console("tetris(preset=guideline)");
            press(&mut console, " ");
            for (keys, ms) in [("", 100), (halt, 20), (resume, 0)] {
                press(&mut console, keys);
                console.tick(ms);
            }
            assert_eq!(time_played(&console), 100, "{halt}");
            press(&mut console, " ");
            console.tick(3);
            assert_eq!(time_played(&console), 103, "{halt}");
        }
    }

    #[test]
    fn the_clock_stands_in_a_cramped_window() {
        let mut console = console("crossclear");
        for (is_cramped, ms) in [(false, 100), (true, 20), (false, 3)] {
            console.is_cramped = is_cramped;
            console.tick(ms);
        }
        assert_eq!(time_played(&console), 103);
    }

    #[test]
    fn a_held_key_repeats_by_the_clock_until_it_is_let_go() {
        let mut console = console("tetris");
        console.hears_releases = true;
        let steps = [
            (KeyEventKind::Press, 169, 1),
            (KeyEventKind::Repeat, 1, 2),
            (KeyEventKind::Release, 200, 2),
        ];
        for (kind, ms, moves) in steps {
            console.key(KeyEvent {
                kind,
                ..KeyCode::Left.into()
            });
            console.tick(ms);
            assert_eq!(console.game().moves(), moves, "{kind:?}");
        }
    }
}
