//! A bot's half.

use std::collections::VecDeque;

use gridrules::tetris::{Clear, GuidelineTetris, Piece, RuleSet, Streak};
use gridrules::{Board, Options, bail, ensure};

use super::json::cell_of;
use super::{COLS, FromBot, Location, Move, ROWS, Row, Start, ToBot};
use crate::{Bot, Result};

const SHOWN_PIECES: usize = 6;
const MAX_QUEUE: usize = 100_000;
/// The longest combo and chain that a game can start with.
const MAX_STREAK: u32 = 1000;

/// Answers a front end with one of our bots.
///
/// It follows any move onto empty cells, since the front end's rules may reach what ours do not. The
/// bot uses only the pieces that it was told of, so any randomizer suits.
#[derive(Clone, Debug)]
pub struct Server {
    bot: Bot,
    rules: Options,
    rule_set: RuleSet,
    game: Option<Followed>,
}

/// The front end's game, which ours may be unable to hold.
#[derive(Clone, Debug)]
struct Followed {
    /// From the floor.
    rows: Vec<Row>,
    hold: Option<Piece>,
    queue: VecDeque<Piece>,
    streak: Streak,
}

impl Server {
    /// `rules` are options of `guideline`, such as `rules` and `kicks`, by which it finds the moves to suggest. A
    /// bot for another game is an error.
    pub fn new(bot: Bot, rules: &Options) -> Result<Self> {
        let game = GuidelineTetris::new(rules)?;
        bot.check(&game)?;
        Ok(Self {
            bot,
            rules: rules.clone(),
            rule_set: game.position().rule_set(),
            game: None,
        })
    }

    /// The message to send first.
    pub fn info(&self) -> FromBot {
        FromBot::Info {
            name: format!("gridrules {}", self.bot.spec().name),
            version: env!("CARGO_PKG_VERSION").into(),
            author: "gridrules".into(),
            features: Vec::new(),
        }
    }

    /// Follows a message, and gives any answer. One that breaks the protocol changes nothing.
    /// [`ToBot::Quit`] is for the caller to act on.
    pub fn answer(&mut self, message: &ToBot) -> Result<Option<FromBot>> {
        match (message, &mut self.game) {
            (ToBot::Rules { .. }, _) => return Ok(Some(FromBot::Ready)),
            (ToBot::Start(start), game) => *game = Some(Followed::new(start, self.rule_set)?),
            (ToBot::Stop, game) => *game = None,
            (ToBot::Suggest, Some(game)) => {
                let moves = game.suggest(&mut self.bot, &self.rules)?;
                return Ok(Some(FromBot::Suggestion { moves }));
            }
            (ToBot::Play { played }, Some(game)) => game.play(played, self.rule_set)?,
            (ToBot::NewPiece { piece }, Some(game)) => {
                check_queue(game.queue.len() + 1)?;
                game.queue.push_back(*piece);
            }
            (ToBot::Suggest | ToBot::Play { .. }, None) => {
                bail!(Action, "there is no game: send start first")
            }
            (ToBot::NewPiece { .. } | ToBot::Quit | ToBot::Unknown, _) => {}
        }
        Ok(None)
    }
}

impl Followed {
    fn new(start: &Start, rules: RuleSet) -> Result<Self> {
        check_queue(start.queue.len())?;
        Ok(Self {
            rows: start.board.to_vec(),
            hold: start.hold,
            queue: start.queue.clone().into(),
            streak: Streak {
                combo: start.combo.try_into().unwrap_or(u32::MAX),
                chain: match start.chain {
                    Some(chain) if rules.counts_chain() && start.back_to_back => chain.max(1),
                    _ => start.back_to_back.into(),
                },
            },
        })
    }

    fn suggest(&self, bot: &mut Bot, rules: &Options) -> Result<Vec<Move>> {
        let mut hold = self.hold;
        let mut queue: Vec<_> = self.queue.iter().copied().take(SHOWN_PIECES).collect();
        if queue.is_empty() {
            queue.extend(hold.take());
        }
        if queue.is_empty() {
            return Ok(Vec::new());
        }
        // Our games have no full row. No piece can pass one, so the highest serves as the floor.
        let floor = self.rows.iter().rposition(is_full).map_or(0, |y| y + 1);
        let mut rows = self.rows[floor..].to_vec();
        rows.resize(ROWS, [0; COLS]);
        rows.reverse();

        let letters: String = queue.iter().map(|piece| piece.letter()).collect();
        let mut options = (rules.clone())
            .board(Board::new(ROWS, COLS, rows.as_flattened())?)
            .set("queue", letters)
            .set("combo", self.streak.combo.min(MAX_STREAK))
            .set("chain", self.streak.chain.min(MAX_STREAK));
        if let Some(piece) = hold {
            options = options.set("hold", piece.letter());
        }

        let mut moves = Vec::new();
        for mut next in ranked(bot, &GuidelineTetris::new(&options)?, queue.len())? {
            next.location.y += floor as i32;
            // Hold can bring a piece like the falling one.
            if self.room_for(&next.location).is_some() && !moves.contains(&next) {
                moves.push(next);
            }
        }
        Ok(moves)
    }

    fn play(&mut self, played: &Move, rules: RuleSet) -> Result<()> {
        let piece = played.location.piece;
        let Some(cells) = self.room_for(&played.location) else {
            bail!(
                Action,
                "the move cannot be played: {played} is on a filled cell or off the board"
            );
        };
        if self.queue.front() == Some(&piece) {
            self.queue.pop_front();
        } else if self.hold == Some(piece) {
            // With an empty queue, the next piece is the one that went into hold. Leaving it to fall
            // instead gives the same choices.
            self.hold = self.queue.pop_front();
        } else if self.hold.is_none() && self.queue.get(1) == Some(&piece) {
            self.hold = self.queue.pop_front();
            self.queue.pop_front();
        } else {
            bail!(
                Action,
                "the move cannot be played: {played} has neither the falling piece nor the one that hold brings"
            );
        }
        for (x, y) in cells {
            self.rows[y][x] = cell_of(piece);
        }
        self.rows.retain(|row| !is_full(row));
        let cleared = (ROWS - self.rows.len()).min(4);
        self.rows.resize(ROWS, [0; COLS]);
        let clear = Clear {
            perfect: self.rows.iter().all(|row| *row == [0; COLS]),
            ..Clear::new(cleared as u8, played.spin)
        };
        self.streak.count(rules, clear);
        Ok(())
    }

    /// A location's cells as (x, y), if they are on the board and empty.
    fn room_for(&self, location: &Location) -> Option<Vec<(usize, usize)>> {
        let empty = |(row, col): (i32, i32)| {
            let y = (ROWS - 1).checked_sub(row.try_into().ok()?)?;
            let x: usize = col.try_into().ok()?;
            (*self.rows[y].get(x)? == 0).then_some((x, y))
        };
        location.cells().into_iter().map(empty).collect()
    }
}

/// A bot's moves, starting with the one that it would play.
fn ranked(bot: &mut Bot, game: &GuidelineTetris, known_pieces: usize) -> Result<Vec<Move>> {
    let (advice, position) = (bot.advise(game, Some(known_pieces))?, game.position());
    let landings = advice.moves.into_iter().filter_map(|own| own.landing);
    let mut moves = Vec::from_iter(landings.map(|landing| Move {
        location: Location::covering(landing.piece, landing.cells),
        spin: landing.spin,
    }));
    // Its advice tries a reply to every move, but its play only to the best `width`.
    let knows_replies = known_pieces > 1 + usize::from(position.held().is_none());
    if advice.bot.name == "stacker" && knows_replies && !game.is_over() {
        moves.insert(0, bot.placement(position)?.into());
    }
    Ok(moves)
}

fn is_full(row: &Row) -> bool {
    !row.contains(&0)
}

fn check_queue(length: usize) -> Result<()> {
    ensure!(
        length <= MAX_QUEUE,
        Action,
        "a queue has at most 100,000 pieces"
    );
    Ok(())
}
