//! A batch of matches as versioned JSON Lines. `docs/formats.md` describes the format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::VersusBatch;
use super::slot::{Slot, Table};
use crate::base::error::bail;
use crate::base::{Board, ErrorKind, Result};
use crate::engine::batch::stored::{first_line, slot_lines};
use crate::engine::batch::{Settings, check_size};
use crate::engine::save::{Decimal, Format, SavedOptions};

const FORMAT: Format = Format::new(
    "gridrules-versus-batch",
    1,
    "saved batch of matches",
    512 << 20,
);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: String,
    version: u64,
    options: SavedOptions,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Board>,
    threads: usize,
    max_episode_steps: Option<u32>,
    slots: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSlot<'a> {
    seed: Decimal,
    episode: Decimal,
    /// Both players' actions, turn after turn. As pairs, the longest match would not fit a line.
    actions: Cow<'a, [u16]>,
    resigned: [bool; 2],
}

impl VersusBatch {
    /// The matches as versioned JSON Lines, of at most 512 MiB. An opponent is not stored.
    ///
    /// ```
    /// use gridrules::{Options, tetris::VersusBatch};
    ///
    /// let batch = VersusBatch::new(&Options::new().seed(7), 8, &Default::default())?;
    /// assert_eq!(VersusBatch::load(&batch.save()?)?.versus(5)?, batch.versus(5)?);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn save(&self) -> Result<String> {
        let header = Header {
            format: FORMAT.label.name.to_owned(),
            version: FORMAT.label.version,
            options: SavedOptions::of(self.options()),
            board: self.options().board.clone(),
            threads: self.settings.threads,
            max_episode_steps: self.settings.max_episode_steps,
            slots: self.size(),
        };
        let slots = self.slots.iter().map(|slot| {
            let (seed, episode) = slot.duel.deal();
            SavedSlot {
                seed: Decimal(seed),
                episode: Decimal(episode),
                actions: slot.turns.as_flattened().into(),
                resigned: slot.resigned,
            }
        });
        FORMAT.write_lines(&header, slots)
    }

    /// Reads what [`Self::save`] wrote, and plays each match through. [Against](Self::against) the
    /// same opponent, if it had one, the batch goes on exactly as the saved one would.
    pub fn load(text: &str) -> Result<Self> {
        Self::restore(first_line(&FORMAT, text)?, text).map_err(|error| {
            error.within(ErrorKind::Save, "the saved batch of matches is not valid")
        })
    }

    fn restore(header: Header, text: &str) -> Result<Self> {
        check_size(header.slots)?;
        let lines = slot_lines(text, header.slots)?;
        let settings = Settings {
            threads: header.threads,
            max_episode_steps: header.max_episode_steps,
            ..Settings::default()
        };
        let options = header.options.with_board(header.board);
        let table = Table::new(&options, settings.max_episode_steps)?;
        Self::of(table, lines.len(), &settings, |table, slot| {
            let saved = FORMAT.label.parse(lines[slot], lines[slot].len());
            (saved.and_then(|saved: SavedSlot<'_>| saved.replay(table)))
                .map_err(|error| error.within(ErrorKind::Save, format_args!("slot {slot}")))
        })
    }
}

impl SavedSlot<'_> {
    fn replay(&self, table: &Table) -> Result<Slot> {
        let (turns, []) = self.actions.as_chunks() else {
            bail!(Save, "its actions must come in pairs");
        };
        Slot::replayed(table, (self.seed.0, self.episode.0), turns, self.resigned)
    }
}
