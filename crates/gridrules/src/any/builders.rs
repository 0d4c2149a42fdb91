//! Written by `cargo xtask generate` from each game's `configure`. Do not edit.

use super::options::typed_options;
use super::{crossclear::*, samegame::*, tetris::*, twenty48::*};
use crate::games::tetris::Letters;

typed_options! {
    /// The options of `2048`.
    Options2048 for Game2048, rules Rules2048;
    /// The board's height.
    rows: usize,
    /// The board's width.
    cols: usize,
    /// How many new tiles in a hundred are a 4.
    four_percent: usize,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}

typed_options! {
    /// The options of `samegame`.
    SameGameOptions for SameGame, rules SameGameRules;
    /// The variant of the rules.
    preset: Preset,
    /// The board's height.
    rows: usize,
    /// The board's width.
    cols: usize,
    /// How many colours are dealt.
    colors: usize,
    /// Whether every deal can be won.
    clearable: bool,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
    /// What is taken from a group's size before it is squared.
    subtract: usize,
}

typed_options! {
    /// The options of `crossclear`.
    CrossClearOptions for CrossClear, rules CrossClearRules;
    /// The board's height.
    rows: usize,
    /// The board's width.
    cols: usize,
    /// How many colours are dealt.
    colors: usize,
    /// The level to start at.
    level: usize,
    /// How much each side of the board grows after a win.
    grow: usize,
    /// Whether every deal can be won.
    clearable: bool,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}

typed_options! {
    /// The options of `tetris` with the preset `basic`.
    BasicOptions for Tetris, rules BasicRules, preset "basic";
    /// The first pieces, the falling one first.
    queue: &[Piece] as Letters::of,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}

typed_options! {
    /// The options of `tetris` with the preset `research`.
    ResearchOptions for ResearchTetris, rules ResearchRules, preset "research";
    /// The board's height.
    rows: usize,
    /// The board's width.
    cols: usize,
    /// The first pieces, the falling one first.
    queue: &[Piece] as Letters::of,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}

typed_options! {
    /// The options of `tetris` with the preset `guideline`.
    GuidelineOptions for GuidelineTetris, rules GuidelineRules, preset "guideline";
    /// Whose rules decide spins, attack and the end.
    rules: RuleSet,
    /// The level to start at.
    level: usize,
    /// The first pieces, the falling one first.
    queue: &[Piece] as Letters::of,
    /// What is left of the first bag, which follows any queue.
    bag: &[Piece] as Letters::of,
    /// The piece that starts in hold.
    hold: Piece as Piece::letter,
    /// The combo to start with.
    combo: usize,
    /// Whether the first difficult clear is back-to-back.
    back_to_back: bool,
    /// The difficult clears in a row to start with. Only the rules `league` count past 1.
    chain: usize,
    /// Where a blocked turn may move the piece. The rules `league` default to srs+.
    kicks: Kicks,
    /// Whether a key turns the piece by half. The rules `league` default to true.
    half_turns: bool,
    /// A limit on the time between locks, at which the piece is dropped.
    max_piece_ms: u32,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}

typed_options! {
    /// The options of `tetris` with the preset `placements`.
    PlacementOptions for PlacementTetris, rules PlacementRules, preset "placements";
    /// Whose rules decide spins, attack and the end.
    rules: RuleSet,
    /// The level to start at.
    level: usize,
    /// The first pieces, the falling one first.
    queue: &[Piece] as Letters::of,
    /// What is left of the first bag, which follows any queue.
    bag: &[Piece] as Letters::of,
    /// The piece that starts in hold.
    hold: Piece as Piece::letter,
    /// The combo to start with.
    combo: usize,
    /// Whether the first difficult clear is back-to-back.
    back_to_back: bool,
    /// The difficult clears in a row to start with. Only the rules `league` count past 1.
    chain: usize,
    /// Where a blocked turn may move the piece. The rules `league` default to srs+.
    kicks: Kicks,
    /// Whether a key turns the piece by half. The rules `league` default to true.
    half_turns: bool,
    /// What a step scores.
    reward: Reward,
    /// The generator's key.
    seed: u64,
    /// Which of the seed's games to deal.
    episode: u64,
}
