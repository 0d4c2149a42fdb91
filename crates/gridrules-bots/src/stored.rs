//! The weights file: a JSON object, and for `ntuple` one or two binary tables straight after it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use gridrules::engine::Label;
use gridrules::quote::{self, quoted};
use gridrules::{Detail, Spec, memory};
use serde::{Deserialize, Serialize};

use crate::registry::BOTS;
use crate::table::Table;
use crate::train::Training;
use crate::twenty48::{Lane, Network, Spawns, Trained};
use crate::weights::{Form, Learnt, check};
use crate::{CurvePoint, Error, ErrorKind, Result, Weights, whole_file};
use gridrules::{bail, ensure};

const LABEL: Label = Label {
    name: "gridrules-weights",
    version: 1,
    what: "weights",
    is_plural: true,
};
const MAX_HEADER_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: String,
    version: u64,
    bot: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Table>,
    /// The default of that option of `ntuple`. Where a file lacks it, the table tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    highest: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    training: Option<Progress>,
}

/// What a trainer needs beside the weights in order to go on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    pub(crate) spec: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) deviations: Option<Vec<f32>>,
    /// The games under way, of `coherence`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) games: Option<Vec<Lane>>,
    /// Its second table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) records: Option<Table>,
    /// How far it has learnt, where its steps count games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ahead: Option<Ahead>,
    pub(crate) curve: Vec<Totals>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ahead {
    pub(crate) generations: u64,
    pub(crate) uncounted: Vec<Totals>,
}

impl Ahead {
    pub(crate) fn is_possible(&self) -> bool {
        let is_one_game = |&Totals([games, _, _, wins]): &Totals| wins <= games && games <= 1;
        // No more than this many fit in the longest training, and the weighting stays finite.
        self.generations < 1 << 22 && self.uncounted.iter().all(is_one_game)
    }
}

/// Games, moves, points and wins.
#[derive(Serialize, Deserialize)]
pub(crate) struct Totals([u64; 4]);

impl From<&CurvePoint> for Totals {
    fn from(point: &CurvePoint) -> Self {
        Self([point.games, point.moves, point.points, point.wins])
    }
}

impl From<&Totals> for CurvePoint {
    fn from(&Totals([games, moves, points, wins]): &Totals) -> Self {
        Self {
            games,
            moves,
            points,
            wins,
        }
    }
}

impl Progress {
    pub(crate) fn new(spec: &Spec, curve: &[CurvePoint]) -> Result<Self> {
        Ok(Self {
            spec: spec.to_string(),
            deviations: None,
            games: None,
            records: None,
            ahead: None,
            curve: memory::collect(curve.iter().map(Totals::from)).map_err(|_| too_large())?,
        })
    }

    pub(crate) fn spec(&self) -> Result<Spec> {
        let mut spec: Spec = self.spec.parse()?;
        // Up to 0.2.0, `ntuple` learnt at one `rate` and kept nothing beside its weights.
        if spec.name == "ntuple" && self.records.is_none() {
            spec.options = spec.options.without("rate");
        }
        // A checkpoint from before these options was trained without them.
        if self.records.is_some() {
            for option in ["forgetting", "retry"] {
                if spec.options.get(option).is_none() {
                    spec.options = spec.options.set(option, 0);
                }
            }
        }
        Ok(spec)
    }
}

/// Gives the file's bytes to `read`.
pub(crate) fn load<T>(path: &Path, read: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    File::open(path)
        .map_err(Error::from)
        .and_then(|file| read(&mut BufReader::with_capacity(BUFFER_BYTES, file)))
        .map_err(|error| in_file(error, path))
}

fn in_file(error: Error, path: &Path) -> Error {
    let kind = error.kind();
    error.within(kind, quote::path(path))
}

/// The weights alone, of a whole file.
pub(crate) fn read_weights(bytes: &mut dyn BufRead) -> Result<Weights> {
    let (weights, training) = read_start(bytes)?;
    if let Some(records) = training.and_then(|training| training.records) {
        records.read(bytes, |_, _: [f32; 4]| Ok(()))?;
    }
    read_end(bytes).map(|()| weights)
}

/// Reads up to any table of the training's own.
pub(crate) fn read_start(bytes: &mut dyn BufRead) -> Result<(Weights, Option<Progress>)> {
    let header = read_header(bytes)?;
    if let Some(highest) = header.highest {
        let (least, most) = Trained::HIGHEST.into_inner();
        ensure!(
            header.bot == "ntuple" && Trained::HIGHEST.contains(&highest),
            Weights,
            "`highest` is for ntuple, and from {least} to {most}"
        );
    }
    let learners = BOTS.iter().filter_map(|row| Some((row.name, row.form()?)));
    let Some((bot, form)) = learners.clone().find(|&(name, _)| name == header.bot) else {
        let names: Vec<_> = learners.map(|(name, _)| name).collect();
        bail!(
            Weights,
            "weights are for {}, not {}",
            names.join(" or "),
            quoted(&header.bot)
        );
    };
    let learnt = match (form, header.weights, header.table) {
        (Form::List(count) | Form::Grown { to: count, .. }, Some(mut numbers), None) => {
            if matches!(form, Form::Grown { from, .. } if from == numbers.len()) {
                numbers.resize(count, 0.0);
            }
            let given = numbers.len();
            ensure!(
                given == count,
                Weights,
                "`weights` must have {count} numbers, not {given}"
            );
            numbers.iter().copied().try_for_each(check)?;
            Learnt::list(&numbers)
        }
        (Form::Table, None, Some(table)) => {
            let mut trained = Trained::new(read_table(bytes, &table)?, Spawns::USUAL, 0.0);
            trained.highest = header.highest.unwrap_or(trained.highest);
            Learnt::Table(trained)
        }
        (Form::List(_) | Form::Grown { .. }, ..) => {
            bail!(Weights, "a file for {bot} has `weights` and no `table`")
        }
        (Form::Table, ..) => bail!(Weights, "a file for {bot} has `table` and no `weights`"),
    };
    Ok((Weights::new(bot, learnt), header.training))
}

pub(crate) fn read_end(bytes: &mut dyn BufRead) -> Result<()> {
    let mut rest = Vec::new();
    bytes
        .take(MAX_HEADER_BYTES)
        .read_to_end(&mut rest)
        .map_err(Error::from)?;
    ensure!(
        rest.trim_ascii().is_empty(),
        Weights,
        "the file goes on after the end of the weights"
    );
    Ok(())
}

fn read_header(bytes: &mut dyn BufRead) -> Result<Header> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Outline {
        format: String,
        version: u64,
    }

    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    if bytes
        .fill_buf()
        .map_err(Error::from)?
        .starts_with(BYTE_ORDER_MARK)
    {
        bytes.consume(BYTE_ORDER_MARK.len());
    }
    let refused = |error: Error| match error.detail() {
        Some(Detail::OutOfMemory) => too_large(),
        _ => Error::new(ErrorKind::Weights, error),
    };
    let unreadable = |error: serde_json::Error| refused(LABEL.unreadable(quote::message(&error)));
    let mut start = Affordable {
        inner: bytes.take(MAX_HEADER_BYTES),
        count: 0,
    };
    let json = Box::<serde_json::value::RawValue>::deserialize(
        &mut serde_json::Deserializer::from_reader(&mut start),
    );
    if start.inner.limit() == 0 {
        bail!(
            Weights,
            "the JSON of a weights file has under {} MiB",
            MAX_HEADER_BYTES >> 20
        );
    }
    let json = json.map_err(|error| match error.io_error_kind() {
        Some(io::ErrorKind::OutOfMemory) => too_large(),
        _ => unreadable(error),
    })?;
    let (json, length) = (json.get(), json.get().len());
    // The label is read alone first, as a later version may have other fields.
    let Outline { format, version } = LABEL.parse(json, length).map_err(refused)?;
    LABEL.check(&format, version).map_err(refused)?;
    LABEL.parse(json, length).map_err(refused)
}

/// Reads only for as long as serde has room to keep all that was read.
struct Affordable<R> {
    inner: R,
    count: usize,
}

impl<R: Read> Read for Affordable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // serde reads a byte at a time into a vector that doubles, and copies it at the end.
        if self.count.is_power_of_two() {
            memory::check_room(4 * self.count, ErrorKind::Weights, "the weights")
                .map_err(|_| io::ErrorKind::OutOfMemory)?;
        }
        let read = self.inner.read(buffer)?;
        self.count += read;
        Ok(read)
    }
}

fn too_large() -> Error {
    Error::out_of_memory(ErrorKind::Weights, "the weights")
}

fn read_table(bytes: &mut dyn BufRead, table: &Table) -> Result<Network> {
    let mut network = Network::new()?;
    table.read(bytes, |index, [weight]| {
        check(weight).map(|()| network.set(index, weight))
    })?;
    Ok(network)
}

pub(crate) fn save(
    path: &Path,
    weights: &Weights,
    mut progress: Progress,
    training: &dyn Training,
) -> Result<()> {
    training.store(&mut progress);
    let write_all = |file: &mut dyn Write| {
        write(&mut *file, weights, Some(progress))?;
        training.write_records(file)
    };
    whole_file::write(path, |file| write_all(file)).map_err(|error| in_file(error.into(), path))
}

pub(crate) fn write(
    mut to: impl Write,
    weights: &Weights,
    training: Option<Progress>,
) -> io::Result<()> {
    let trained = weights.learnt.as_table();
    // The table is gone through twice, since a copy of it could take 512 MiB.
    let entries = || {
        let entries = trained.into_iter().flat_map(|it| it.network.entries());
        entries.map(|(index, weight)| (index, [weight]))
    };
    let header = Header {
        format: LABEL.name.into(),
        version: LABEL.version,
        bot: weights.bot().into(),
        weights: weights.learnt.as_list().map(<[f32]>::to_vec),
        table: trained.map(|_| Table::of(entries())),
        highest: trained.map(|trained| trained.highest),
        training,
    };
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, &mut to);
    serde_json::to_writer(&mut buffered, &header)?;
    buffered.flush()?;
    Table::write(buffered.get_mut(), entries())
}
