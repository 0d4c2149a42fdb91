//! The built-in network: only the most used weights, rounded, in few bytes and little memory.
//!
//! Its file is two lists of LEB128 numbers in one zlib stream: their count, the gaps between the
//! weights' places, and then the weights in steps of [`STEP`], zigzag encoded.

use std::sync::OnceLock;

use gridrules::memory;
use integer_encoding::VarInt;
use miniz_oxide::{deflate, inflate};

use super::network::{Network, places};
use super::packed::Packed;
use super::search::Evaluator;
use crate::{ErrorKind, Result};
use gridrules::bail;

/// `cargo xtask weights` makes it. `--cfg gridrules_supplied_network` leaves it out of the program,
/// so that a web page can download it later.
const BUILT_IN: &[u8] = include_bytes!("built_in.weights");
const STEP: f32 = 64.0;
const PAGE: usize = 32;
/// More than loading it ever holds.
const ROOM: usize = 96 << 20;

pub(crate) struct Compact {
    /// For each run of places, its page. Page 0 is all 0.
    page_numbers: Box<[u32; Network::SIZE / PAGE]>,
    pages: Vec<[i16; PAGE]>,
}

static UNPACKED: OnceLock<Compact> = OnceLock::new();

/// Gives the built-in network its file, in a program that was built with
/// `--cfg gridrules_supplied_network`, as the web's is. The file is `src/twenty48/built_in.weights`.
pub fn supply_network(file: &[u8]) -> Result<()> {
    // A zlib stream ends with its checksum.
    const CHECKSUM: Option<[u8; 4]> = BUILT_IN.last_chunk().copied();
    const LENGTH: usize = BUILT_IN.len();

    memory::check_room(ROOM, ErrorKind::Weights, "the built-in network")?;
    let is_own = file.len() == LENGTH && file.last_chunk().copied() == CHECKSUM;
    let Some(network) = is_own.then(|| Compact::unpack(file)).flatten() else {
        bail!(Weights, "this is not the file of the built-in network");
    };
    UNPACKED.get_or_init(|| network);
    Ok(())
}

impl Compact {
    /// The option `highest` that suits it.
    pub(super) const HIGHEST: u8 = 13;

    /// It is unpacked when it is first needed.
    pub(super) fn built_in() -> Result<&'static Self> {
        #[cfg(not(gridrules_supplied_network))]
        if UNPACKED.get().is_none() {
            supply_network(BUILT_IN)?;
        }
        match UNPACKED.get() {
            Some(network) => Ok(network),
            None => bail!(Weights, "2048's network is not loaded: call loadNetwork()"),
        }
    }

    /// The file for the `count` weights that are most used.
    pub(crate) fn pack(
        network: &Network,
        usage: impl Iterator<Item = f32>,
        count: usize,
    ) -> Vec<u8> {
        let steps = network
            .weights()
            .iter()
            .map(|weight| (weight / STEP).round() as i16);
        let mut kept: Vec<_> = (usage.zip(steps).zip(0_u32..))
            .filter(|&((_, steps), _)| steps != 0)
            .map(|((usage, steps), place)| (usage, place, steps))
            .collect();
        kept.sort_by(|a, b| b.0.total_cmp(&a.0));
        kept.truncate(count);
        kept.sort_by_key(|&(_, place, _)| place);

        let (mut bytes, mut last) = (Vec::new(), 0);
        bytes.extend((kept.len() as u32).encode_var_vec());
        for &(_, place, _) in &kept {
            bytes.extend((place - std::mem::replace(&mut last, place)).encode_var_vec());
        }
        bytes.extend(kept.iter().flat_map(|&(.., steps)| steps.encode_var_vec()));
        deflate::compress_to_vec_zlib(&bytes, 9)
    }

    fn unpack(file: &[u8]) -> Option<Self> {
        fn next<T: VarInt>(bytes: &mut &[u8]) -> Option<T> {
            let (number, length) = T::decode_var(bytes)?;
            bytes.split_off(..length).map(|_| number)
        }

        let bytes = inflate::decompress_to_vec_zlib_with_limit(file, ROOM / 4).ok()?;
        let bytes = &mut &bytes[..];
        let gaps = (0..next::<u32>(bytes)?).map(|_| next(bytes));
        let gaps: Vec<u32> = gaps.collect::<Option<_>>()?;
        let (mut page_numbers, mut pages) = (vec![0; Network::SIZE / PAGE], vec![[0; PAGE]]);
        let mut place = 0_usize;
        for gap in gaps {
            place = place.checked_add(gap as usize)?;
            let number = page_numbers.get_mut(place / PAGE)?;
            if *number == 0 {
                *number = pages.len() as u32;
                pages.push([0; PAGE]);
            }
            pages[*number as usize][place % PAGE] = next(bytes)?;
        }
        Some(Self {
            page_numbers: page_numbers.try_into().ok()?,
            pages,
        })
    }
}

impl Evaluator<Packed> for Compact {
    const POINT: f32 = 1.0;

    #[inline]
    fn evaluate(&self, grid: Packed) -> f32 {
        let steps = places(grid).into_iter().map(|place| {
            let place = place as usize % Network::SIZE;
            i32::from(self.pages[self.page_numbers[place / PAGE] as usize][place % PAGE])
        });
        steps.sum::<i32>() as f32 * STEP
    }

    fn loss(&self) -> f32 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_used_weights_come_back_rounded() {
        let (board, mut network) = (Packed(0xfedc_ba98_7654_3210), Network::new().unwrap());
        let [first, .., unused, last] = places(board).map(|place| place as usize);
        for (place, steps) in [(first, 300.2), (unused, 50.0), (last, -2.6)] {
            network.weights_mut()[place] = steps * STEP;
        }
        let usage = (0..Network::SIZE).map(|place| f32::from(place != unused));
        let compact = Compact::unpack(&Compact::pack(&network, usage, 2)).unwrap();
        assert_eq!(compact.evaluate(board), 297.0 * STEP);
    }
}
