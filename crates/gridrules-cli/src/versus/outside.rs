//! An outside program as a player.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use gridrules::tetris::{GuidelinePosition, Placement, Versus};
use gridrules::{Error, ErrorKind, interrupt, quote};
use gridrules_bots::contest::{Contestant, Failure};
use gridrules_bots::tbp::{FromBot, FrontEnd, Move, ToBot};

use super::program::{LONGEST_NAP, Program};
use crate::streams;

/// A program that has only just been given its position may have no move yet.
const TIME_FOR_A_FIRST_MOVE: Duration = Duration::from_millis(250);

/// A program that speaks the Tetris Bot Protocol. It runs from when it [begins](Contestant::begin)
/// until it is closed or dropped.
pub struct Outside {
    name: String,
    command: Command,
    thought: Duration,
    timeout: Duration,
    running: Option<(Program, FrontEnd)>,
    shown_at: Instant,
}

impl Outside {
    /// It has `thought` for each piece, and must answer within `timeout`.
    pub fn new(command: Command, thought: Duration, timeout: Duration) -> Self {
        Self {
            name: quote::path(command.get_program().as_ref()),
            command,
            thought,
            timeout,
            running: None,
            shown_at: Instant::now(),
        }
    }

    /// [`Contestant::show`], for a game that is in no match.
    pub fn show_alone(&mut self, position: &GuidelinePosition) {
        let (program, front_end) = self.running();
        for message in front_end.show(position) {
            program.send(message);
        }
        self.shown_at = Instant::now();
    }

    /// [`Contestant::choose`], for a game that is in no match.
    pub fn choose_alone(
        &mut self,
        position: &GuidelinePosition,
    ) -> Result<(Placement, Duration), Failure> {
        while let Some(left) = self.thought.checked_sub(self.shown_at.elapsed()) {
            interrupt::check()?;
            thread::sleep(left.min(LONGEST_NAP));
        }
        let (moves, thought) = (self.suggestions()?, self.shown_at.elapsed());
        let cause = match (self.running().1.choose(position, &moves), moves.first()) {
            (Some(placement), _) => return Ok((placement, thought)),
            (None, Some(best)) => format!("it suggested an impossible move: \"{best}\""),
            (None, None) => "it suggested no move".into(),
        };
        Err(Failure::Fault(cause))
    }

    fn running(&mut self) -> &mut (Program, FrontEnd) {
        self.running.as_mut().expect("it has begun")
    }

    fn launch(&mut self) -> Result<Program, Failure> {
        let mut program = Program::start(&mut self.command, self.timeout).map_err(|error| {
            let (kind, cause) = (ErrorKind::File(error.kind()), streams::Failure(error));
            let path = quote::path(self.command.get_program().as_ref());
            Error::new(kind, format_args!("{path}: {cause}"))
        })?;
        let name = program.receive("info", |message| match message {
            FromBot::Info { name, .. } => Some(name),
            _ => None,
        })?;
        if !name.is_empty() {
            self.name = quote::quoted(&name);
        }
        program.send(FrontEnd::RULES);
        program.receive("ready", |message| (message == FromBot::Ready).then_some(()))?;
        Ok(program)
    }

    fn suggestions(&mut self) -> Result<Vec<Move>, Failure> {
        let ((program, _), first_asked) = (self.running(), Instant::now());
        loop {
            program.send(ToBot::Suggest);
            let moves = program.receive("suggestion", |message| match message {
                FromBot::Suggestion { moves } => Some(moves),
                _ => None,
            })?;
            if !moves.is_empty() || first_asked.elapsed() > TIME_FOR_A_FIRST_MOVE {
                return Ok(moves);
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Contestant for Outside {
    fn name(&self) -> &str {
        &self.name
    }

    fn begin(&mut self, _: u64) -> Result<(), Failure> {
        match &mut self.running {
            Some((_, front_end)) => front_end.new_game(),
            None => self.running = Some((self.launch()?, FrontEnd::default())),
        }
        Ok(())
    }

    fn show(&mut self, versus: &Versus, player: usize) {
        self.show_alone(versus.games()[player].position());
    }

    fn thinks_meanwhile(&self) -> bool {
        true
    }

    fn choose(&mut self, versus: &Versus, player: usize) -> Result<(Placement, Duration), Failure> {
        self.choose_alone(versus.games()[player].position())
    }

    fn close(&mut self) {
        self.running = None;
    }
}
