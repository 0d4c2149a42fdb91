//! Keeps a match against a bot in step with the session in which the player steers.

use std::collections::VecDeque;

use gridrules::tetris::{Placement, Versus};
use gridrules::{Control, Game, Result, Session};
use gridrules_bots::Bot;

use super::adviser::Adviser;

pub enum EarlyKey {
    Press(Control),
    Release(Control),
    Hint,
}

/// The player is 0 and the bot 1. The bot thinks about its piece while the player steers theirs.
pub struct Duel {
    pub versus: Versus,
    pub bots_name: String,
    /// What the player did while their piece waited for the bot's.
    pub early_keys: VecDeque<EarlyKey>,
    opponent: Adviser<Placement>,
    /// The player's finished move, until the bot has one too.
    finished: Option<Option<Placement>>,
    /// The turns that can be played again, the next one last.
    undone: Vec<[Placement; 2]>,
}

impl Duel {
    pub fn new(versus: Versus, bot: Bot) -> Self {
        let mut duel = Self {
            versus,
            bots_name: match bot.spec().name.as_str() {
                "hint" => "Bot".into(),
                name => name.into(),
            },
            early_keys: VecDeque::new(),
            opponent: Adviser::new(bot),
            finished: None,
            undone: Vec::new(),
        };
        duel.begin_turn();
        duel
    }

    /// Changes to another match.
    pub fn replace(&mut self, versus: Versus) {
        self.versus = versus;
        self.undone.clear();
        self.early_keys.clear();
        self.begin_turn();
    }

    pub fn has_begun(&self) -> bool {
        !self.versus.turns().is_empty() || !self.undone.is_empty()
    }

    pub fn awaits_bot(&self) -> bool {
        self.finished.is_some()
    }

    /// Takes the move that the session has just finished.
    pub fn hand_in(&mut self, session: &Session) {
        self.finished = Some(session.last_placement());
    }

    /// Plays the turn once both have moved, and gives the session its garbage. A bot that fails loses.
    pub fn settle(&mut self, session: &mut Session) -> Result<()> {
        let Some(own) = self.finished else {
            return Ok(());
        };
        let Some(reply) = self.opponent.take_answer() else {
            return Ok(());
        };
        let [garbage, _] = (self.versus).play_or_lose([own, reply.as_ref().ok().copied()])?;
        self.undone.clear();
        self.begin_turn();
        for input in garbage {
            if !session.game().is_over() {
                session.play(input)?;
            }
        }
        reply.map(drop)
    }

    /// Takes back both pieces of a turn, or a move that has made no turn. Gives the session to go on with.
    pub fn undo(&mut self, session: &Session) -> Result<Option<Session>> {
        let mut start = self.versus.up_to(self.versus.turns().len())?;
        if !self.awaits_bot() && start == self.versus {
            let Some((&last, earlier)) = self.versus.turns().split_last() else {
                return Ok(None);
            };
            start = self.versus.up_to(earlier.len())?;
            self.undone.push(last);
        }
        self.versus = start;
        self.resume(session).map(Some)
    }

    pub fn redo(&mut self, session: &Session) -> Result<Option<Session>> {
        let Some(turn) = self.undone.pop() else {
            return Ok(None);
        };
        self.versus.play(turn)?;
        self.resume(session).map(Some)
    }

    fn resume(&mut self, old: &Session) -> Result<Session> {
        self.early_keys.clear();
        self.begin_turn();
        let mut session = Session::of_replay(&self.versus.replay(0)?)?;
        session.set_paused(old.is_paused() && !self.versus.is_over());
        session.wait();
        Ok(session)
    }

    fn begin_turn(&mut self) {
        self.finished = None;
        match self.versus.is_over() {
            true => self.opponent.cancel(),
            false => self.opponent.ask_for_reply(&self.versus),
        }
    }
}
