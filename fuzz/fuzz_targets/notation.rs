//! The first line is a game's spec. The rest is a board or more, in any notation.

#![no_main]

use gridrules::notation::{self, Cells, read_board, read_boards, read_game};
use gridrules::{AnyGame, Board, Game, Spec};
use gridrules_fuzz::{mutate, pick, rng_for};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|input: &str| {
    let (spec, text) = input.split_once('\n').unwrap_or(("2048", input));
    let Ok(spec) = spec.parse::<Spec>() else {
        return;
    };
    let meanings = [
        None,
        None,
        Some(Cells::Exponents),
        Some(Cells::Reversed),
        Some(Cells::FromZero),
    ];
    let cells = pick(&mut rng_for(input.as_bytes()), &meanings);
    let page = pick(
        &mut rng_for(text.as_bytes()),
        &[None, None, Some(1), Some(3)],
    );
    if let Ok(game) = read_game(text, &spec, cells, page) {
        write_and_read_back(&game.spec(), game.board());
    }
    for page in notation::fumen_pages(text).unwrap_or_default() {
        assert!(page.piece.is_none_or(|(_, cells)| cells.is_sorted()));
    }
    let several = read_boards(text, &spec, cells).unwrap_or_default();
    for reading in read_board(text, &spec, cells).into_iter().chain(several) {
        write_and_read_back(&spec, reading.board);
    }
});

fn write_and_read_back(spec: &Spec, board: Board) {
    let given = Spec::new(&spec.name, spec.options.clone().board(board.clone()));
    let game = AnyGame::new(&given).unwrap();
    assert_eq!(game.board(), board);
    let codes = [notation::fumen(&game), notation::game_id(&game)];
    // A fumen has one colour for both kinds of filled cell that are no piece.
    let is_filled = |board: &Board| Vec::from_iter(board.cells().iter().map(|&cell| cell > 0));
    for text in codes.into_iter().flatten().chain([game.to_string()]) {
        let again = read_board(&text, &game.spec(), None).expect(&text).board;
        assert_eq!(is_filled(&again), is_filled(&board), "{text}");
    }
}
