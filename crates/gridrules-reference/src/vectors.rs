//! Reads the worked games in `vectors/`, and holds any implementation against them.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::tetris::guideline::{self, Reward, Rotation};

/// One line of a file. `vectors/README.md` describes the fields.
#[derive(Clone, Debug, Deserialize)]
pub struct WorkedGame {
    /// The game's name.
    pub game: String,
    /// What to deal.
    pub options: Options,
    start: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    scores: Vec<i64>,
    checksums: Vec<u32>,
    end: Vec<Vec<u8>>,
    moves: u64,
    is_over: bool,
    /// The attack at the end, where it is recorded.
    pub attack: Option<i64>,
}

/// A recorded match.
#[derive(Clone, Debug, Deserialize)]
#[expect(missing_docs, reason = "vectors/README.md describes the fields")]
pub struct WorkedMatch {
    pub options: Options,
    pub turns: Vec<[[usize; 6]; 2]>,
    pub sent: Vec<[u32; 2]>,
    pub ends: [Vec<u8>; 2],
    pub lost: [bool; 2],
}

/// The options that a worked game sets. `None` stands for the game's default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the options in docs/rules.md")]
pub struct Options {
    pub seed: u64,
    pub episode: u64,
    pub preset: Option<String>,
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    pub four_percent: Option<usize>,
    pub colors: Option<usize>,
    pub clearable: Option<bool>,
    pub level: Option<u64>,
    pub board: Option<Vec<Vec<u8>>>,
    pub queue: Option<String>,
    pub bag: Option<String>,
    pub hold: Option<String>,
    pub combo: Option<u64>,
    pub back_to_back: Option<bool>,
    pub chain: Option<u64>,
    pub rules: Option<String>,
    pub kicks: Option<String>,
    pub half_turns: Option<bool>,
    pub max_piece_ms: Option<u64>,
    pub reward: Option<String>,
}

impl Options {
    /// Those of Tetris `guideline`.
    pub fn guideline(&self) -> guideline::Options {
        let letters = |text: &Option<String>| &*text.clone().unwrap_or_default().leak();
        let league = self.rules.as_deref() == Some("league");
        guideline::Options {
            level: self.level.unwrap_or(1),
            queue: letters(&self.queue),
            bag: letters(&self.bag),
            hold: guideline::numbers(letters(&self.hold)).pop(),
            combo: self.combo.unwrap_or(0),
            chain: self
                .chain
                .unwrap_or(u64::from(self.back_to_back == Some(true))),
            rotation: Rotation {
                srs_plus: self.kicks.as_ref().map_or(league, |kicks| kicks == "srs+"),
                half_turns: self.half_turns.unwrap_or(league),
                league,
            },
            max_piece_ms: self.max_piece_ms,
        }
    }

    /// Those of Tetris `placements`.
    pub fn placing(&self) -> (guideline::Options, Reward) {
        let reward = match self.reward.as_deref() {
            Some("rows") => Reward::Rows,
            Some("attack") => Reward::Attack,
            _ => Reward::Points,
        };
        (self.guideline(), reward)
    }
}

/// Something done to a game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// This many milliseconds pass.
    Advance(u64),
    /// See [`Game::place`].
    Place([usize; 6]),
    /// The rows and the hole.
    Garbage(usize, usize),
    /// An action, which may not be legal.
    #[serde(untagged)]
    Action(usize),
}

impl Input {
    /// Does it, and gives its points, or `None` if it is not legal.
    pub fn apply(self, game: &mut impl Game) -> Option<i64> {
        match self {
            Self::Advance(ms) => Some(game.advance(ms)),
            Self::Action(action) => game.step(action),
            Self::Place(placement) => game.place(placement),
            Self::Garbage(rows, hole) => {
                game.add_garbage(rows, hole);
                Some(0)
            }
        }
    }
}

/// What can be seen of any game at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// The cells in index order.
    pub board: Vec<u8>,
    /// Whether each action is legal.
    pub mask: Vec<bool>,
    /// The score.
    pub score: i64,
    /// The number of legal steps played.
    pub moves: u64,
    /// Whether the game is over.
    pub is_over: bool,
}

impl Snapshot {
    /// Looks at a reference game.
    pub fn of(game: &impl Game) -> Self {
        let mut mask = vec![false; game.num_actions()];
        game.write_mask(&mut mask);
        Self {
            board: game.board().to_vec(),
            mask,
            score: game.score(),
            moves: game.moves(),
            is_over: game.is_over(),
        }
    }

    /// The checksum that the worked games record.
    pub fn checksum(&self) -> u32 {
        let cells = self.board.iter().map(|&cell| u32::from(cell));
        let mask = self.mask.iter().map(|&legal| u32::from(legal));
        cells
            .chain(mask)
            .fold(0, |sum, byte| (sum * 31 + byte) % 65521)
    }
}

/// Reads `vectors/{name}.jsonl`. Panics if it is missing, empty or malformed.
pub fn read(name: &str) -> Vec<WorkedGame> {
    read_lines(&format!("{name}.jsonl"))
}

/// Reads `vectors/{name}.json`, and panics likewise.
pub fn read_match(name: &str) -> WorkedMatch {
    read_lines(&format!("{name}.json")).remove(0)
}

fn read_lines<T: DeserializeOwned>(file: &str) -> Vec<T> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../vectors/{file}"));
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let games: Vec<T> = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<_, _>>()
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    assert!(!games.is_empty(), "{} holds no game", path.display());
    games
}

impl WorkedGame {
    /// The board's rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.start.len(), self.start[0].len())
    }

    /// Feeds the inputs to a freshly made `game` through `apply`, and panics as soon as its
    /// `snapshot` differs from the record.
    pub fn assert_replays<G>(
        &self,
        mut game: G,
        apply: impl Fn(&mut G, Input),
        snapshot: impl Fn(&G) -> Snapshot,
    ) -> G {
        let name = format!("{} with {:?}", self.game, self.options);
        assert_eq!(
            snapshot(&game).board,
            self.start.concat(),
            "the start of {name}"
        );
        for (index, &input) in self.inputs.iter().enumerate() {
            apply(&mut game, input);
            let now = snapshot(&game);
            assert_eq!(
                (now.score, now.checksum()),
                (self.scores[index], self.checksums[index]),
                "score and checksum after input {index}, {input:?}, of {name}"
            );
        }
        let end = snapshot(&game);
        assert_eq!(
            (end.board, end.moves, end.is_over),
            (self.end.concat(), self.moves, self.is_over),
            "the end of {name}"
        );
        game
    }
}
