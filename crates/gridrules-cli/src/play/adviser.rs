//! Has a bot think in a thread of its own, so that the screen stays alive.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use gridrules::{Game, Session, interrupt};
use gridrules_bots::Bot;

type Answer = gridrules::Result<Vec<usize>>;
type Job = Box<dyn FnOnce(&mut Bot) + Send>;

/// Works on one question at a time, and on a copy of the game.
pub struct Adviser {
    jobs: Sender<Job>,
    question: Option<Question>,
}

struct Question {
    answer: Receiver<Answer>,
    /// The bot stops thinking once this is dropped.
    _interest: Arc<()>,
}

impl Adviser {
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

    pub fn take_answer(&mut self) -> Option<Answer> {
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

    fn ask(&mut self, think: impl FnOnce(&mut Bot) -> Answer + Send + 'static) {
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
