//! A batch as versioned JSON. `docs/formats.md` describes the format.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Batch, Settings, Slots, Start};
use crate::save::{Format, List, SavedOptions, SavedState};
use crate::{Board, ErrorKind, Result, Spec};

const FORMAT: Format = Format {
    name: "gridrules-batch",
    version: 1,
    what: "saved batch",
    max_bytes: 512 << 20,
    list: Some(List {
        name: "slots",
        max_entries: Batch::MAX_SIZE,
    }),
};

/// The slots are written and parsed one at a time, since all at once they could fill the memory.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedBatch<S> {
    format: String,
    version: u64,
    game: String,
    options: SavedOptions,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Board>,
    threads: usize,
    step_ms: u64,
    max_episode_steps: Option<u32>,
    max_idle_steps: Option<u32>,
    slots: S,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedSlot {
    pub(super) state: SavedState,
    pub(super) steps: u32,
    pub(super) idle_steps: u32,
    pub(super) ended: bool,
}

impl SavedSlot {
    pub(super) fn parse(text: &RawValue) -> Result<Self> {
        FORMAT.parse(text.get())
    }
}

struct EachSlot<'a>(&'a dyn Slots);

impl Serialize for EachSlot<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.size()).map(|slot| self.0.save(slot)))
    }
}

impl Batch {
    /// The whole batch as versioned JSON. One past the 512 MiB that [`Self::load`] reads is an error.
    ///
    /// ```
    /// use gridrules::batch::{Batch, Settings};
    ///
    /// let mut batch = Batch::new(&"tetris(seed=7)".parse()?, 8, &Settings::default())?;
    /// let mut buffers = batch.buffers();
    /// batch.step(&[gridrules::tetris::DROP; 8], buffers.output())?;
    /// assert_eq!(Batch::load(&batch.save()?)?.game(5)?, batch.game(5)?);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn save(&self) -> Result<String> {
        // Each cell takes a digit and a comma, which shows at once that a batch is far too large.
        FORMAT.check_size(self.size() * self.layout.rows * self.layout.cols * 2)?;
        let Spec { name, options } = self.spec();
        let Settings {
            threads,
            step_ms,
            max_episode_steps,
            max_idle_steps,
        } = *self.settings();
        FORMAT.write(&SavedBatch {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            game: name,
            options: SavedOptions::of(&options),
            board: options.board,
            threads,
            step_ms,
            max_episode_steps,
            max_idle_steps,
            slots: EachSlot(&*self.slots),
        })
    }

    /// Reads what [`Self::save`] wrote. The batch goes on exactly as the saved one would.
    pub fn load(text: &str) -> Result<Self> {
        let saved: SavedBatch<Vec<&RawValue>> = FORMAT.read(text)?;
        let SavedBatch {
            threads,
            step_ms,
            max_episode_steps,
            max_idle_steps,
            ..
        } = saved;
        let settings = Settings {
            threads,
            step_ms,
            max_episode_steps,
            max_idle_steps,
        };
        let spec = Spec::new(&saved.game, saved.options.with_board(saved.board));
        Self::start(&spec, Start::Saved(saved.slots), &settings)
            .map_err(|error| error.within(ErrorKind::Save, "the saved batch is not valid"))
    }
}
