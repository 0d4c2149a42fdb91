//! Has a bot think in a thread of its own, so that the screen stays alive.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use gridrules::tetris::{GuidelinePosition, Placement, Versus};
use gridrules::{Error, ErrorKind, Game, Session, interrupt};
use gridrules_bots::Bot;

type Answer<T> = gridrules::Result<T>;
type Job = Box<dyn FnOnce(&mut Bot) + Send>;

/// Works on one question at a time, and on a copy of the game. It answers with actions, or as an
/// opponent with a placement.
pub struct Adviser<T = Vec<usize>> {
    jobs: Sender<Job>,
    question: Option<Question<T>>,
}

struct Question<T> {
    answer: Receiver<Answer<T>>,
    /// The bot stops thinking once this is dropped.
    _interest: Arc<()>,
}

impl Adviser {
    /// Asks for so many actions. A bot that cannot find them in this time gives fewer, but at least one.
    pub fn ask_for_actions(&mut self, session: &Session, count: usize, time: Duration) {
        let mut game = session.game().clone();
        self.ask(move |bot| {
            let (start, mut actions) = (Instant::now(), bot.play(&mut game, Some(1))?);
            while actions.len() < count && start.elapsed() < time && !game.is_over() {
                interrupt::check()?;
                actions.extend(bot.play(&mut game, Some(1))?);
            }
            Ok(actions)
        });
    }

    /// Asks for one action, or in Tetris for all of them until the piece locks.
    pub fn ask_for_move(&mut self, session: &Session) {
        let (game, known_pieces) = (session.game().clone(), session.known_pieces());
        self.ask(move |bot| bot.next_move(&game, known_pieces));
    }

    /// [`Self::ask_for_move`], for player 0 of a match, whose piece may have been steered.
    pub fn ask_for_move_in(&mut self, versus: &Versus, steered: GuidelinePosition) {
        let versus = versus.clone();
        self.ask(move |bot| {
            let mut seat = versus.seat(0);
            seat.positions[0] = &steered;
            let placement = bot.placement_in(seat)?;
            let lost = || Error::new(ErrorKind::Action, "no keys reach its placement from here");
            steered.keys(&placement).ok_or_else(lost)
        });
    }
}

impl Adviser<Placement> {
    /// Asks for the placement of player 1.
    pub fn ask_for_reply(&mut self, versus: &Versus) {
        let versus = versus.clone();
        self.ask(move |bot| bot.placement_in(versus.seat(1)));
    }
}

impl<T: Send + 'static> Adviser<T> {
    pub fn new(mut bot: Bot) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || queue.into_iter().for_each(|job| job(&mut bot)));
        Self {
            jobs,
            question: None,
        }
    }

    pub fn is_thinking(&self) -> bool {
        self.question.is_some()
    }

    pub fn take_answer(&mut self) -> Option<Answer<T>> {
        let answer = match self.question.as_ref()?.answer.try_recv() {
            Ok(answer) => answer,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => panic!("the bot has crashed"),
        };
        self.cancel();
        Some(answer)
    }

    pub fn cancel(&mut self) {
        self.question = None;
    }

    fn ask(&mut self, think: impl FnOnce(&mut Bot) -> Answer<T> + Send + 'static) {
        let ((reply, answer), interest) = (mpsc::channel(), Arc::new(()));
        let asker = Arc::downgrade(&interest);
        self.question = Some(Question {
            answer,
            _interest: interest,
        });
        _ = self.jobs.send(Box::new(move |bot| {
            _ = reply.send(interrupt::during(
                || asker.strong_count() > 0,
                || think(bot),
            ));
        }));
    }
}
