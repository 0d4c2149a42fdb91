//! A binary table of a weights file. An entry is a little-endian `u32` index and some `f32`.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use crate::twenty48::Network;
use crate::{Error, Result};
use gridrules::{bail, ensure};

const BLOCK_ENTRIES: usize = 1 << 12;

/// What the file's JSON says of it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    entries: usize,
    crc32: u32,
}

impl Table {
    pub(crate) fn of<const N: usize>(entries: impl Iterator<Item = (u32, [f32; N])>) -> Self {
        let (mut crc32, mut length) = (crc32fast::Hasher::new(), 0);
        let Ok(()) = for_each_block(entries, |block| {
            crc32.update(block);
            length += block.len();
            Ok::<_, std::convert::Infallible>(())
        });
        Self {
            entries: length / entry_bytes(N),
            crc32: crc32.finalize(),
        }
    }

    pub(crate) fn write<const N: usize>(
        to: &mut dyn Write,
        entries: impl Iterator<Item = (u32, [f32; N])>,
    ) -> io::Result<()> {
        for_each_block(entries, |block| to.write_all(block))?;
        to.flush()
    }

    /// Gives each entry to `take`, until one is wrong. Damage is reported before what it caused.
    pub(crate) fn read<const N: usize>(
        &self,
        bytes: &mut dyn BufRead,
        mut take: impl FnMut(u32, [f32; N]) -> Result<()>,
    ) -> Result<()> {
        let (entries, most) = (self.entries, Network::SIZE);
        ensure!(
            entries <= most,
            Weights,
            "an n-tuple table has at most {most} entries, not {entries}"
        );
        let (mut least_index, length) = (0, entries * entry_bytes(N));
        let mut take_entry = |entry: &[u8]| {
            let words = entry.as_chunks().0;
            let index = u32::from_le_bytes(words[0]);
            ensure!(
                (least_index..most).contains(&(index as usize)),
                Weights,
                "the table's index {index} is out of order or too large"
            );
            least_index = index as usize + 1;
            take(
                index,
                std::array::from_fn(|at| f32::from_le_bytes(words[1 + at])),
            )
        };
        let (mut crc32, mut block, mut taken, mut done) =
            (crc32fast::Hasher::new(), Vec::new(), Ok(()), 0);
        while done < length {
            block.clear();
            let wanted = (length - done).min(BLOCK_ENTRIES * entry_bytes(N));
            done += bytes
                .take(wanted as u64)
                .read_to_end(&mut block)
                .map_err(Error::from)?;
            if block.len() < wanted {
                bail!(
                    Weights,
                    "the weights are cut short: the table has {done} of its {length} bytes"
                );
            }
            crc32.update(&block);
            taken = taken.and_then(|()| block.chunks(entry_bytes(N)).try_for_each(&mut take_entry));
        }
        ensure!(
            crc32.finalize() == self.crc32,
            Weights,
            "the weights are damaged: the table does not match its checksum"
        );
        taken
    }
}

const fn entry_bytes(numbers: usize) -> usize {
    4 * (1 + numbers)
}

fn for_each_block<const N: usize, E>(
    mut entries: impl Iterator<Item = (u32, [f32; N])>,
    mut visit: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut block = Vec::new();
    entries.try_for_each(|(index, numbers)| {
        block.extend(index.to_le_bytes());
        block.extend(numbers.map(f32::to_le_bytes).as_flattened());
        if block.len() == BLOCK_ENTRIES * entry_bytes(N) {
            visit(&block)?;
            block.clear();
        }
        Ok(())
    })?;
    visit(&block)
}
