//! A batch as versioned JSON Lines. `docs/formats.md` describes the format.

use std::iter;

use serde::{Deserialize, Serialize};

use super::settings::check_size;
use super::{Batch, Settings, Undealt};
use crate::base::error::ensure;
use crate::base::{Board, ErrorKind, Result, Spec, interrupt, memory};
use crate::engine::Kind;
use crate::engine::save::{Decimal, Format, MAX_PIECE_BYTES, SavedOptions, SavedState, check_game};
use crate::traits::Lanes;

const FORMAT: Format = Format::new("gridrules-batch", 1, "saved batch", 512 << 20);

/// Few enough that the text always fits, so a batch that is too large is refused before any is written.
const MAX_CELLS: usize = 50_000_000;

/// The first line. Each slot has a line of its own, so the slots can be counted and measured
/// without parsing them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    max_cell: Option<u8>,
    slots: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedSlot {
    pub(super) state: SavedState,
    pub(super) steps: u32,
    pub(super) idle_steps: u32,
    pub(super) ended: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_deal: Option<SavedDeal>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedDeal {
    pub(super) seed: Decimal,
    pub(super) episode: Decimal,
}

impl<K: Kind> Batch<K> {
    /// The whole batch as versioned JSON Lines. More than 50,000,000 cells in all its slots are an error.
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
        check_cells(self.size(), self.layout.rows * self.layout.cols)?;
        let Spec { name, options } = self.spec();
        let settings = &self.settings;
        let header = Header {
            format: FORMAT.label.name.to_owned(),
            version: FORMAT.label.version,
            game: name,
            options: SavedOptions::of(&options),
            board: options.board,
            threads: settings.threads,
            step_ms: settings.step_ms,
            max_episode_steps: settings.max_episode_steps,
            max_idle_steps: settings.max_idle_steps,
            max_cell: settings.max_cell,
            slots: self.size(),
        };
        let slots = (0..self.size()).map(|slot| self.find(slot));
        FORMAT.write_lines(&header, slots.map(|(shard, slot)| shard.save(slot)))
    }
}

impl<R: Lanes> Batch<R> {
    /// Reads what [`Self::save`] wrote. The batch goes on exactly as the saved one would.
    pub fn load(text: &str) -> Result<Self> {
        load(text, |spec| {
            check_game::<R>(&spec.name)?;
            Ok(Self::undealt::<R>)
        })
    }
}

/// Gives the maker of a batch of a spec's game.
type Find<K> = fn(&Spec) -> Result<Undealt<K>>;

pub(crate) fn load<K: Kind>(text: &str, find: Find<K>) -> Result<Batch<K>> {
    restore(first_line(&FORMAT, text)?, text, find)
        .map_err(|error| error.within(ErrorKind::Save, "the saved batch is not valid"))
}

pub(crate) fn first_line<'a, T: Deserialize<'a>>(format: &Format, text: &'a str) -> Result<T> {
    format.check_size(text.len())?;
    let first = lines(text).next().unwrap_or(Ok(""))?;
    if !first.ends_with('}') {
        return Err((format.label).unreadable("its first line must be a whole JSON object"));
    }
    format.read(first)
}

fn restore<K: Kind>(header: Header, text: &str, find: Find<K>) -> Result<Batch<K>> {
    let spec = Spec::new(&header.game, header.options.with_board(header.board));
    let (undealt, size) = (find(&spec)?, header.slots);
    check_size(size)?;
    let layout = undealt(&spec.options, 1, &Settings::default())?.layout;
    check_cells(size, layout.rows * layout.cols)?;
    let slots = slot_lines(text, size)?;
    let settings = Settings {
        threads: header.threads,
        step_ms: header.step_ms,
        max_episode_steps: header.max_episode_steps,
        max_idle_steps: header.max_idle_steps,
        max_cell: header.max_cell,
    };
    let mut batch = undealt(&spec.options, size, &settings)?;
    for (slot, line) in slots.into_iter().enumerate() {
        interrupt::poll(slot)?;
        let (shard, own) = batch.find_mut(slot);
        let saved = FORMAT.label.parse(line, line.len());
        saved
            .and_then(|saved| shard.restore(own, saved))
            .map_err(|error| error.within(ErrorKind::Save, format_args!("slot {slot}")))?;
    }
    Ok(batch)
}

pub(crate) fn slot_lines(text: &str, size: usize) -> Result<Vec<&str>> {
    let mut slots = memory::with_capacity(size + 1).map_err(|_| FORMAT.out_of_memory())?;
    for line in lines(text).skip(1).take(size + 1) {
        slots.push(line?);
    }
    ensure!(
        slots.len() == size,
        Save,
        "it states {size} slots, but has {} lines of them",
        if slots.len() < size { "fewer" } else { "more" }
    );
    Ok(slots)
}

fn check_cells(slots: usize, cells_a_slot: usize) -> Result<()> {
    let most = MAX_CELLS / cells_a_slot;
    ensure!(
        slots <= most,
        Save,
        "a saved batch holds at most {MAX_CELLS} cells, or {most} slots of this game, not {slots}"
    );
    Ok(())
}

/// The lines that are not blank.
fn lines(text: &str) -> impl Iterator<Item = Result<&str>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    // Unlike `str::lines`, this passes a long run of blank lines quickly.
    let lines = iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let line = rest.lines().next()?;
        rest = &rest[line.len()..];
        Some(line)
    });
    lines.map(|line| {
        let mib = MAX_PIECE_BYTES >> 20;
        ensure!(
            line.len() <= MAX_PIECE_BYTES,
            Save,
            "each line of a saved batch has at most {mib} MiB"
        );
        Ok(line.trim_ascii_end())
    })
}
