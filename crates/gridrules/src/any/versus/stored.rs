//! A match as versioned JSON, which is both its save and its replay. `docs/formats.md` describes it.

use serde::{Deserialize, Serialize};

use super::Versus;
use crate::any::tetris::{Placement, TetrisPosition};
use crate::base::error::ensure;
use crate::base::{Board, Error, ErrorKind, Result, interrupt};
use crate::engine::save::{Decimal, Format, SavedOptions};
use crate::games::tetris::Spin;

pub(in crate::any) const FORMAT: Format = Format::new("gridrules-versus", 1, "match", 32 << 20);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMatch {
    format: String,
    version: u64,
    options: SavedOptions,
    seed: Decimal,
    episode: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Board>,
    turns: Vec<[SavedPlacement; 2]>,
    resigned: [bool; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlacement {
    cells: [(i32, i32); 4],
    spin: Spin,
    hold: bool,
}

impl Versus {
    /// The match as versioned JSON: its options and its turns. It fails only if memory runs out.
    pub fn save(&self) -> Result<String> {
        let saved = |own: Placement| SavedPlacement {
            cells: own.cells(),
            spin: own.spin(),
            hold: own.holds(),
        };
        let (seed, episode) = self
            .options
            .seed_and_episode()
            .expect("it was dealt from them");
        FORMAT.write(&SavedMatch {
            format: FORMAT.label.name.to_owned(),
            version: FORMAT.label.version,
            options: SavedOptions::of(&self.options),
            seed: Decimal(seed),
            episode: Decimal(episode),
            board: self.options.board.clone(),
            turns: self.turns.iter().map(|turn| turn.map(saved)).collect(),
            resigned: self.resigned,
        })
    }

    /// Reads what [`Self::save`] wrote, and plays it through.
    pub fn load(text: &str) -> Result<Self> {
        // No value in it is held as a tree of JSON, so parsing takes little more than the text.
        let (text, _) = FORMAT.open(text)?;
        let saved: SavedMatch = FORMAT.label.parse(text, text.len() / 4)?;
        let options = saved.options.with_board(saved.board);
        let mut versus = Self::new(&options.seed(saved.seed.0).episode(saved.episode.0))
            .map_err(|error| error.within(ErrorKind::Save, "the match is not valid"))?;
        for (index, &turn) in saved.turns.iter().enumerate() {
            interrupt::poll(index)?;
            let within = |error: Error| {
                error.within(ErrorKind::Save, format_args!("the match's turn {index}"))
            };
            versus.play_saved(turn).map_err(within)?;
        }
        ensure!(
            saved.resigned == [false; 2] || !versus.is_over(),
            Save,
            "the match is not valid: a player resigns once it is over"
        );
        versus.resigned = saved.resigned;
        Ok(versus)
    }

    fn play_saved(&mut self, turn: [SavedPlacement; 2]) -> Result<()> {
        self.check_in_play()?;
        let [first, second] = [0, 1].map(|player| {
            let SavedPlacement { cells, spin, hold } = turn[player];
            self.games[player]
                .position()
                .find_placement(cells, spin, hold)
        });
        self.play([first?, second?]).map(drop)
    }
}
