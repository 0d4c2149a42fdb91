//! The weights file: a JSON object, and for `ntuple` a binary table straight after it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{bail, quoted};
use crate::twenty48::Network;
use crate::weights::{Learnt, check};
use crate::{CurvePoint, Error, ErrorKind, Result, Weights, whole_file};

const FORMAT: &str = "gridrules-weights";
const VERSION: u64 = 1;
const MAX_HEADER_BYTES: u64 = 16 << 20;
/// A little-endian `u32` index and `f32` weight.
const ENTRY_BYTES: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: String,
    version: u64,
    bot: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<[f32; 8]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Table>,
    #[serde(skip_serializing_if = "Option::is_none")]
    training: Option<Training>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    entries: usize,
    crc32: u32,
}

/// What a trainer needs beside the weights in order to go on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Training {
    pub(crate) spec: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) deviations: Option<[f32; 8]>,
    /// Games, moves, points and wins.
    curve: Vec<[u64; 4]>,
}

impl Training {
    pub(crate) fn new(spec: String, deviations: Option<[f32; 8]>, curve: &[CurvePoint]) -> Self {
        let curve = curve
            .iter()
            .map(|point| [point.games, point.moves, point.points, point.wins])
            .collect();
        Self {
            spec,
            deviations,
            curve,
        }
    }

    pub(crate) fn curve(&self) -> Vec<CurvePoint> {
        let point = |&[games, moves, points, wins]: &[u64; 4]| CurvePoint {
            games,
            moves,
            points,
            wins,
        };
        self.curve.iter().map(point).collect()
    }
}

pub(crate) fn load(path: &Path) -> Result<(Weights, Option<Training>)> {
    File::open(path)
        .map_err(file_error)
        .and_then(|file| read(&mut BufReader::with_capacity(1 << 16, file)))
        .map_err(|error| in_file(path, error))
}

pub(crate) fn read(mut bytes: &mut dyn BufRead) -> Result<(Weights, Option<Training>)> {
    let header = read_header(bytes)?;
    let weights = match (header.bot.as_str(), header.weights, header.table) {
        ("linear", Some(weights), None) => Weights::linear(weights)?,
        ("ntuple", None, Some(table)) => Weights(Learnt::NTuple(read_table(bytes, &table)?.into())),
        ("linear", ..) => bail!(Weights, "a file for linear has `weights` and no `table`"),
        ("ntuple", ..) => bail!(Weights, "a file for ntuple has `table` and no `weights`"),
        (other, ..) => bail!(
            Weights,
            "weights are for ntuple or linear, not {}",
            quoted(other)
        ),
    };
    let mut rest = Vec::new();
    (&mut bytes)
        .take(MAX_HEADER_BYTES)
        .read_to_end(&mut rest)
        .map_err(file_error)?;
    if !rest.trim_ascii().is_empty() {
        bail!(Weights, "the file goes on after the end of the weights");
    }
    Ok((weights, header.training))
}

fn read_header(bytes: &mut dyn BufRead) -> Result<Header> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Label {
        format: String,
        version: u64,
    }

    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    if bytes
        .fill_buf()
        .map_err(file_error)?
        .starts_with(BYTE_ORDER_MARK)
    {
        bytes.consume(BYTE_ORDER_MARK.len());
    }
    let unreadable = |error: serde_json::Error| {
        Error::new(
            ErrorKind::Weights,
            format_args!("cannot read the weights: {error}"),
        )
    };
    let mut start = bytes.take(MAX_HEADER_BYTES);
    let json = Box::<serde_json::value::RawValue>::deserialize(
        &mut serde_json::Deserializer::from_reader(&mut start),
    );
    if start.limit() == 0 {
        bail!(
            Weights,
            "the JSON of a weights file has under {} MiB",
            MAX_HEADER_BYTES >> 20
        );
    }
    let json = json.map_err(unreadable)?;
    // The label is read alone first, as a later version may have other fields.
    let Label { format, version } = serde_json::from_str(json.get()).map_err(unreadable)?;
    match version {
        _ if format != FORMAT => bail!(
            Weights,
            "these are not weights: the format is {}, not {FORMAT:?}",
            quoted(&format)
        ),
        0 => bail!(Weights, "there is no version 0 of the weights format"),
        VERSION => serde_json::from_str(json.get()).map_err(unreadable),
        _ => bail!(
            Weights,
            "these weights are from a later release of gridrules: they have format version {version}, and this release reads up to {VERSION}; upgrade to open them"
        ),
    }
}

fn read_table(bytes: &mut dyn BufRead, table: &Table) -> Result<Network> {
    if table.entries > Network::SIZE {
        bail!(
            Weights,
            "an n-tuple table has at most {} entries, not {}",
            Network::SIZE,
            table.entries
        );
    }
    let (mut entries, length) = (Vec::new(), table.entries * ENTRY_BYTES);
    bytes
        .take(length as u64)
        .read_to_end(&mut entries)
        .map_err(file_error)?;
    if entries.len() < length {
        bail!(
            Weights,
            "the weights are cut short: the table has {} of its {length} bytes",
            entries.len()
        );
    }
    if crc32fast::hash(&entries) != table.crc32 {
        bail!(
            Weights,
            "the weights are damaged: the table does not match its checksum"
        );
    }
    let (mut network, mut least_index) = (Network::new()?, 0);
    for &[a, b, c, d, weight @ ..] in entries.as_chunks::<ENTRY_BYTES>().0 {
        let (index, weight) = (
            u32::from_le_bytes([a, b, c, d]) as usize,
            f32::from_le_bytes(weight),
        );
        if !(least_index..Network::SIZE).contains(&index) {
            bail!(
                Weights,
                "the table's index {index} is out of order or too large"
            );
        }
        check(weight)?;
        network.set(index as u32, weight);
        least_index = index + 1;
    }
    Ok(network)
}

pub(crate) fn save(path: &Path, weights: &Weights, training: Training) -> Result<()> {
    let mut entries = Vec::new();
    let table = match &weights.0 {
        Learnt::Linear(_) => None,
        Learnt::NTuple(network) => {
            for (index, weight) in network.entries() {
                entries.extend([index.to_le_bytes(), weight.to_le_bytes()].as_flattened());
            }
            Some(Table {
                entries: entries.len() / ENTRY_BYTES,
                crc32: crc32fast::hash(&entries),
            })
        }
    };
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        bot: weights.bot().into(),
        weights: weights.as_linear(),
        table,
        training: Some(training),
    };
    whole_file::write(path, |file| {
        file.write_all(&serde_json::to_vec(&header)?)?;
        file.write_all(&entries)
    })
    .map_err(|error| in_file(path, file_error(error)))
}

fn file_error(error: io::Error) -> Error {
    Error::new(ErrorKind::File(error.kind()), error)
}

pub(crate) fn in_file(path: &Path, error: Error) -> Error {
    Error::new(error.kind(), format_args!("{}: {error}", path.display()))
}
