//! A built-in network: only the most used weights, rounded, in few bytes and little memory.
//!
//! Its file is two lists of LEB128 numbers in one zlib stream: their count, the gaps between the
//! weights' places, and then the weights in steps of [`STEP`], zigzag encoded.

use gridrules::memory;
use integer_encoding::VarInt;
use miniz_oxide::{deflate, inflate};

use super::network::{Network, Places, Summed};
use super::zeroed::Zeroed;
use crate::{Error, ErrorKind, Result};

const STEP: f32 = 64.0;
pub(super) const PAGE: usize = 32;
/// The most that a file may inflate to.
const MAX_BYTES: usize = 24 << 20;

pub(crate) struct Compact {
    /// For each run of places, its page. Page 0 is all 0.
    page_numbers: Box<[u32; Network::SIZE / PAGE]>,
    pages: Vec<[i16; PAGE]>,
}

pub(super) fn not_its_file() -> Error {
    let message = "this is not the file of the built-in network";
    Error::new(ErrorKind::Weights, message)
}

impl Compact {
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

    pub(super) fn unpack(file: &[u8]) -> Result<Self> {
        const WHAT: &str = "the built-in network";
        fn next<T: VarInt>(bytes: &mut &[u8]) -> Result<T> {
            let (number, length) = T::decode_var(bytes).ok_or_else(not_its_file)?;
            *bytes = &bytes[length..];
            Ok(number)
        }
        let too_large = |_| Error::out_of_memory(ErrorKind::Weights, WHAT);

        let mut bytes = Zeroed::new(MAX_BYTES, WHAT)?;
        let length =
            inflate::decompress_slice_iter_to_slice(&mut bytes, [file].into_iter(), true, false);
        let mut rest = &bytes[..length.map_err(|_| not_its_file())?];
        let count: u32 = next(&mut rest)?;

        // The gaps are read twice: to number the pages, and then to fill them.
        let (mut gaps, mut place, mut last_page) = (rest, 0_usize, 0);
        let mut page_numbers = memory::filled(0, Network::SIZE / PAGE).map_err(too_large)?;
        for _ in 0..count {
            place = place.saturating_add(next(&mut rest)?);
            let number = page_numbers
                .get_mut(place / PAGE)
                .ok_or_else(not_its_file)?;
            last_page += u32::from(*number == 0);
            *number = last_page;
        }
        let mut pages = memory::filled([0; PAGE], last_page as usize + 1).map_err(too_large)?;
        let mut place = 0;
        for _ in 0..count {
            place += next::<usize>(&mut gaps)?;
            pages[page_numbers[place / PAGE] as usize][place % PAGE] = next(&mut rest)?;
        }
        Ok(Self {
            page_numbers: page_numbers.try_into().expect("it has that length"),
            pages,
        })
    }
}

impl Summed for Compact {
    #[inline(always)]
    fn sum(&self, places: &Places) -> f32 {
        let steps = places.iter().map(|&place| {
            let place = place as usize % Network::SIZE;
            i32::from(self.pages[self.page_numbers[place / PAGE] as usize][place % PAGE])
        });
        steps.sum::<i32>() as f32 * STEP
    }
}

#[cfg(test)]
mod tests {
    use super::super::network::Symmetries;
    use super::super::packed::Packed;
    use super::super::search::Evaluator;
    use super::*;

    #[test]
    fn the_most_used_weights_come_back_rounded() {
        let (board, mut network) = (Packed(0xfedc_ba98_7654_3210), Network::new().unwrap());
        let [first, .., unused, last] = Symmetries::of(board)
            .all_places()
            .map(|place| place as usize);
        for (place, steps) in [(first, 300.2), (unused, 50.0), (last, -2.6)] {
            network.weights_mut()[place] = steps * STEP;
        }
        let usage = (0..Network::SIZE).map(|place| f32::from(place != unused));
        let compact = Compact::unpack(&Compact::pack(&network, usage, 2)).unwrap();
        assert_eq!(compact.evaluate(board), 297.0 * STEP);
    }
}
