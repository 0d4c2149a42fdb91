//! The messages. As the protocol asks, unknown types and attributes are passed over.

use std::fmt;

use gridrules::tetris::Piece;
use serde::Serialize;
use serde_json::Value;

use super::json::{self, attribute, field, list, read_piece};
use super::{Move, ROWS, Row};
use crate::Result;

/// What a front end sends. It is displayed as its line, without the break.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToBot {
    /// Asks whether the bot can play.
    Rules {
        /// The randomizer's name. It is not read, since any suits our bots.
        #[serde(skip_serializing_if = "Option::is_none")]
        randomizer: Option<&'static str>,
    },
    /// Gives a position.
    Start(Start),
    /// Ends the game.
    Stop,
    /// Asks for moves.
    Suggest,
    /// Makes a move.
    Play {
        /// The move.
        #[serde(rename = "move")]
        played: Move,
    },
    /// Adds to the queue.
    NewPiece {
        /// The piece.
        #[serde(serialize_with = "json::piece")]
        piece: Piece,
    },
    /// Ends the bot.
    Quit,
    /// A blank line, or a message of another type.
    Unknown,
}

/// A position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Start {
    /// The held piece.
    #[serde(serialize_with = "json::hold")]
    pub hold: Option<Piece>,
    /// The pieces that are known, the falling one first.
    #[serde(serialize_with = "json::pieces")]
    pub queue: Vec<Piece>,
    /// How many locks in a row have cleared a row.
    pub combo: u64,
    /// Whether a difficult clear would be back-to-back.
    pub back_to_back: bool,
    /// The length of the chain, where the rules count it. This is our own addition to the protocol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain: Option<u32>,
    /// The rows, from the floor.
    #[serde(serialize_with = "json::board")]
    pub board: Box<[Row; ROWS]>,
    /// What follows the queue. It is not read, since our bots use only the pieces shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub randomizer: Option<Randomizer>,
}

/// The randomizer's state at the end of the queue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Randomizer {
    /// Bags of one of each piece.
    SevenBag {
        /// What is left of this one.
        #[serde(serialize_with = "json::pieces")]
        bag_state: Vec<Piece>,
    },
}

/// What a bot sends. It is displayed as its line, without the break.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum FromBot {
    /// Its first message. What a bot leaves out is read as empty.
    Info {
        /// What people call it.
        name: String,
        /// Its version.
        version: String,
        /// Who wrote it.
        author: String,
        /// The extensions that it has.
        features: Vec<String>,
    },
    /// It accepts the rules.
    Ready,
    /// It cannot play.
    Error {
        /// Why, such as `unsupported_rules`.
        reason: String,
    },
    /// Its answer to [`ToBot::Suggest`].
    Suggestion {
        /// The best first.
        moves: Vec<Move>,
    },
    /// A blank line, or a message of another type.
    Unknown,
}

impl ToBot {
    /// Reads a line.
    pub fn read(line: &[u8]) -> Result<Self> {
        let Some(message) = &json::parse(line)? else {
            return Ok(Self::Unknown);
        };
        Ok(match field(message, "type")? {
            "rules" => Self::Rules { randomizer: None },
            "start" => Self::Start(Start::read(message)?),
            "stop" => Self::Stop,
            "suggest" => Self::Suggest,
            "play" => Self::Play {
                played: Move::read(attribute(message, "move")?)?,
            },
            "new_piece" => Self::NewPiece {
                piece: read_piece(attribute(message, "piece")?)?,
            },
            "quit" => Self::Quit,
            _ => Self::Unknown,
        })
    }
}

impl Start {
    fn read(message: &Value) -> Result<Self> {
        let hold = message.get("hold").filter(|hold| !hold.is_null());
        Ok(Self {
            board: json::read_board(message)?,
            hold: hold.map(read_piece).transpose()?,
            queue: (list(message, "queue")?.iter().map(read_piece)).collect::<Result<_>>()?,
            combo: field(message, "combo")?,
            back_to_back: field(message, "back_to_back")?,
            chain: field(message, "chain").ok(),
            randomizer: None,
        })
    }
}

impl FromBot {
    /// Reads a line. A suggestion ends before its first damaged move, unless that is the best.
    pub fn read(line: &[u8]) -> Result<Self> {
        let Some(message) = &json::parse(line)? else {
            return Ok(Self::Unknown);
        };
        let text = |name| field(message, name).unwrap_or_default();
        Ok(match field(message, "type")? {
            "info" => Self::Info {
                name: text("name"),
                version: text("version"),
                author: text("author"),
                features: field(message, "features").unwrap_or_default(),
            },
            "ready" => Self::Ready,
            "error" => Self::Error {
                reason: text("reason"),
            },
            "suggestion" => {
                let mut moves = list(message, "moves")?.iter().map(Move::read);
                let best = moves.next().transpose()?;
                Self::Suggestion {
                    moves: (best.into_iter().chain(moves.map_while(Result::ok))).collect(),
                }
            }
            _ => Self::Unknown,
        })
    }
}

impl fmt::Display for ToBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Display for FromBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
