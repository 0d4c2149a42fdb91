//! Changes whole numbers in text, as most changes to single bytes only break its syntax.

use gridrules::Rng;

use crate::{index, pick};

/// Half of the time replaces a number, and otherwise leaves the change to libFuzzer.
pub fn numbers(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let rng = &mut Rng::new(seed.into(), 0);
    if rng.below(2) == 0
        && let Some(changed) = replace_number(&data[..size], rng)
        && changed.len() <= max_size
    {
        data[..changed.len()].copy_from_slice(&changed);
        return changed.len();
    }
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
}

fn replace_number(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    // A board's many cells would crowd out the named numbers.
    let before = pick(rng, &[&b":=\t"[..], b":=\t\",[ \n"]);
    let starts: Vec<usize> = (1..text.len())
        .filter(|&at| before.contains(&text[at - 1]) && text[at].is_ascii_digit())
        .collect();
    if starts.is_empty() {
        return None;
    }
    let (head, rest) = text.split_at(pick(rng, &starts));
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Some([head, number(rng).to_string().as_bytes(), &rest[digits..]].concat())
}

/// A small number, or one near the end of an integer type.
fn number(rng: &mut Rng) -> i128 {
    let small = index(rng, 9) as i128;
    match rng.below(8) {
        0..3 => small,
        3..5 => rng.below(66).into(),
        5 => -small,
        _ => (1 << pick(rng, &[7, 8, 10, 15, 16, 31, 32, 63, 64])) - small,
    }
}
