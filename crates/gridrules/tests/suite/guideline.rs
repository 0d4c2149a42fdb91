//! Tetris `guideline`, against the reference and against cases worked out from the rules.

use gridrules::batch::Settings;
use gridrules::tetris::{
    DROP, GuidelinePosition, GuidelineTetris, HOLD, LEFT, Piece, RIGHT, ROTATE, ROTATE_CLOCKWISE,
    SOFT_DROP, Spin,
};
use gridrules::{Batch, Board, ErrorKind, Input, Options, Position, Rng};
use gridrules_reference::tetris::guideline as plain;
use proptest::prelude::{any, proptest};
use serde_json::{Value, json};

use crate::common::{
    assert_refused, below, on_each_kernel, play, rough_board, seeded, sorted, stack,
};
use crate::pair::Pair;

pub type GuidelinePair = Pair<gridrules::tetris::GuidelineRules, plain::Tetris>;

const EMPTY: &[&str] = &[".........."];

pub fn pair(level: usize, board: Option<Board>, rng: &mut Rng) -> GuidelinePair {
    let options = plain::Options {
        level: level as u64,
        ..Default::default()
    };
    Pair::new(Options::new().level(level), options, board, rng)
}

/// A game on a pictured stack, whose first piece is `piece`.
pub fn start(piece: Piece, picture: &[&str]) -> GuidelineTetris {
    (0..200)
        .map(|seed| {
            GuidelineTetris::new(&Options::new().seed(seed).board(stack(40, picture))).unwrap()
        })
        .find(|game| falling_piece(game) == piece)
        .expect("some seed starts with each piece")
}

fn falling_piece(game: &GuidelineTetris) -> Piece {
    game.position().falling().unwrap().piece
}

fn has_locked(game: &GuidelineTetris) -> bool {
    game.position().last_lock().is_some()
}

pub fn check_shown(game: &GuidelineTetris, reference: &plain::Tetris) {
    let position = game.position();
    assert_eq!(
        position
            .falling()
            .map(|falling| (falling.piece as u8, falling.cells, falling.landing)),
        reference.falling.map(|piece| {
            let landed = piece.landed(reference.cells());
            (piece.number, sorted(piece.cells()), sorted(landed.cells()))
        })
    );
    assert_eq!(position.queue().map(|piece| piece as u8), reference.queue);
    assert_eq!(position.held().map(|piece| piece as u8), reference.held);
    assert_eq!(position.can_hold(), !game.is_over() && !reference.has_held);
    assert_eq!(
        [position.lines(), position.level(), position.combo()].map(u64::from),
        [reference.lines, reference.level(), reference.combo]
    );
    assert_eq!(position.back_to_back(), reference.chain > 0);
    assert_eq!(
        position.last_lock().map(|lock| (
            lock.rows.into(),
            lock.spin as u8,
            lock.back_to_back,
            lock.perfect
        )),
        reference.last_lock.map(|lock| (
            lock.rows,
            lock.spin as u8,
            lock.back_to_back,
            lock.perfect
        ))
    );
}

fn apply_checking(pair: &mut GuidelinePair, input: Input) {
    pair.apply(input);
    check_shown(&pair.game, &pair.reference);
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_play_matches_the_reference(level in 1..=20_usize, top in 17..40_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            for board in [None, Some(rough_board(40, 10, top, rng))] {
                let mut pair = pair(level, board, rng);
                pair.play_checking(60, rng, check_shown);
                apply_checking(&mut pair, Input::Advance(u64::MAX));
                assert!(pair.game.is_over());
            }
        });
    }

    /// With no drops and short waits, pieces use up their resets.
    #[test]
    fn stalling_matches_the_reference(level in 1..=20_usize, top in 20..40_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            let mut pair = pair(level, Some(rough_board(40, 10, top, rng)), rng);
            for _ in 0..200 {
                let key = [LEFT, RIGHT, ROTATE, ROTATE_CLOCKWISE, SOFT_DROP][below(rng, 5)];
                apply_checking(&mut pair, Input::Step(key));
                apply_checking(&mut pair, Input::Advance((rng.below(520) >> rng.below(10)).into()));
            }
        });
    }

    /// Greedy play reaches the spins, combos and levels that random play does not.
    #[test]
    fn greedy_play_matches_the_reference(level in 1..=20_usize, top in 24..34_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            let mut pair = pair(level, Some(rough_board(40, 10, top, rng)), rng);
            for _ in 0..40 {
                let position = *pair.game.position();
                let best = position.placements().iter().max_by_key(|placement| {
                    let depth: i32 = placement.cells().iter().map(|&(row, _)| row).sum();
                    (position.place(placement, Piece::I).unwrap().1, depth)
                });
                let Some(best) = best else { break };
                for key in position.keys(&best).unwrap() {
                    apply_checking(&mut pair, Input::Step(key));
                }
                assert_eq!(GuidelineTetris::load(&pair.game.save()).as_ref(), Ok(&pair.game));
            }
        });
    }
}

/// Places `piece` where it scores most, and returns the position and those points.
fn best_lock(position: &GuidelinePosition, piece: Piece) -> (GuidelinePosition, i64) {
    let position = position.with_queue(&[piece]).unwrap();
    let placements = position.placements();
    let locks = placements
        .iter()
        .map(|placement| position.place(&placement, Piece::I).unwrap());
    locks.max_by_key(|&(_, points)| points).unwrap()
}

#[test]
fn perfect_clears_of_one_to_four_rows() {
    let cases: [(Piece, &[&str], i64); 4] = [
        (Piece::I, &["XXXXXX...."], 100 + 800),
        (Piece::O, &["XXXXXXXX.."; 2], 300 + 1200),
        (
            Piece::L,
            &["XXXXXXXX..", "XXXXXXXXX.", "XXXXXXXXX."],
            500 + 1800,
        ),
        (Piece::I, &["XXXXXXXXX."; 4], 800 + 2000),
    ];
    for (piece, picture, expected) in cases {
        let (after, points) = best_lock(start(piece, picture).position(), piece);
        let lock = after.last_lock().unwrap();
        assert_eq!(
            (points, lock.rows.into(), lock.perfect),
            (expected, picture.len(), true)
        );
        assert_eq!(after.board(), stack(40, EMPTY));
    }
}

#[test]
fn a_back_to_back_perfect_clear_scores_at_the_level_before_it() {
    let mut position = *start(Piece::I, &["XXXXXXXXX."; 12]).position();
    for (expected, back_to_back, perfect, level) in [
        (800, false, false, 1),
        (1200 + 50, true, false, 1),
        (1200 + 100 + 3200, true, true, 2),
    ] {
        let points;
        (position, points) = best_lock(&position, Piece::I);
        let lock = position.last_lock().unwrap();
        assert_eq!(
            (points, lock.back_to_back, lock.perfect, position.level()),
            (expected, back_to_back, perfect, level)
        );
    }
}

#[test]
fn t_spins_score_by_kind_and_rows() {
    let mini = [".XXXXXXXXX"];
    let double = ["XXXX......", "XXX...XXXX", "XXXX.XXXXX"];
    let triple = [
        "XX........",
        "X.........",
        "X.XXXXXXXX",
        "X..XXXXXXX",
        "X.XXXXXXXX",
    ];
    // One corner beside the point is open, so only the fifth kick makes this spin full.
    let mut fifth_kick = triple;
    fifth_kick[4] = "X..XXXXXXX";
    for (picture, spin, expected) in [
        (&mini[..], Spin::Mini, 200),
        (&double, Spin::Full, 1200),
        (&triple, Spin::Full, 1600),
        (&fifth_kick, Spin::Full, 1200),
    ] {
        let mut game = start(Piece::T, picture);
        let position = *game.position();
        let (after, points) = best_lock(&position, Piece::T);
        assert_eq!((after.last_lock().unwrap().spin, points), (spin, expected));
        assert!(after.back_to_back());

        let placements = position.placements();
        let best = placements
            .iter()
            .find(|placement| position.place(placement, Piece::I) == Ok((after, points)));
        play(&mut game, &position.keys(&best.unwrap()).unwrap());
        assert_eq!(game.position().last_lock(), after.last_lock());
    }
}

#[test]
fn previews_come_true_and_each_seven_pieces_are_a_bag() {
    let mut game = start(Piece::T, EMPTY);
    let mut shown = vec![Piece::T];
    shown.extend(game.position().queue());
    for dropped in 1..=8 {
        play(&mut game, &[DROP]);
        shown.push(game.position().queue()[4]);
        assert_eq!(falling_piece(&game), shown[dropped]);
        assert_eq!(game.position().queue(), shown[dropped + 1..]);
    }
    for bag in shown.chunks(7) {
        assert!(
            Piece::ALL.iter().all(|piece| bag.contains(piece)),
            "{bag:?}"
        );
    }
}

#[test]
fn hold_works_once_between_locks_and_respawns_the_piece() {
    let mut game = start(Piece::T, EMPTY);
    let (spawned, [first, second, ..]) =
        (game.position().falling().unwrap(), game.position().queue());
    play(&mut game, &[LEFT, ROTATE, SOFT_DROP, HOLD]);
    assert_eq!(
        (game.position().held(), falling_piece(&game)),
        (Some(Piece::T), first)
    );
    assert!(!game.step(HOLD).unwrap().legal);

    play(&mut game, &[DROP]);
    let queue = game.position().queue();
    play(&mut game, &[HOLD]);
    assert_eq!(
        (game.position().held(), game.position().queue()),
        (Some(second), queue)
    );
    assert_eq!(game.position().falling().unwrap().cells, spawned.cells);
}

#[track_caller]
fn assert_locks_after(mut game: GuidelineTetris, ms: u64) {
    game.advance(ms - 1);
    assert!(!has_locked(&game));
    game.advance(1);
    assert!(has_locked(&game));
}

#[test]
fn a_piece_left_alone_falls_at_its_gravity_and_locks_after_500_ms() {
    // It spawns on rows 19 and 20, and so has 19 rows to fall.
    for (level, gravity_ms) in [(1, 1000), (2, 793), (17, 3), (18, 1), (20, 1)] {
        let game = GuidelineTetris::new(&Options::new().level(level)).unwrap();
        assert_locks_after(game, 19 * gravity_ms + 500);
    }
}

#[test]
fn the_lock_delay_restarts_15_times_and_again_on_a_lower_row() {
    let mut game = start(Piece::O, &["XXXXX....."]);
    play(&mut game, &[SOFT_DROP; 18]);
    for _ in 0..15 {
        game.advance(499);
        play(&mut game, &[ROTATE]);
    }
    assert_locks_after(game.clone(), 500);

    let mut sixteenth = game.clone();
    play(&mut sixteenth, &[LEFT]);
    assert_locks_after(sixteenth, 1);

    play(&mut game, &[RIGHT, SOFT_DROP]);
    play(&mut game, &[ROTATE; 15]);
    assert_locks_after(game, 500);
}

#[test]
fn a_lock_wholly_above_the_visible_rows_ends_the_game() {
    for (height, is_over) in [(19, false), (20, true)] {
        let mut game = start(Piece::O, &vec!["XXXXXX...."; height]);
        play(&mut game, &[LEFT, LEFT, LEFT, LEFT, DROP]);
        assert_eq!(game.is_over(), is_over);
    }
}

#[test]
fn the_batch_state_has_the_documented_entries() {
    let spec = "tetris(preset=guideline,level=3)".parse().unwrap();
    let mut batch = Batch::new(&spec, 1, &Settings::default()).unwrap();
    let mut buffers = batch.buffers();
    for key in [HOLD, SOFT_DROP, ROTATE, LEFT] {
        batch.step(&[key], buffers.output()).unwrap();
    }
    let dealt = <plain::Tetris as gridrules_reference::Game>::deal(Default::default(), 0, 0);
    let (held, [piece, previews @ ..]) = (dealt.falling.unwrap().number, dealt.queue);
    // The hold drew the first bag's last piece, so the bag is full again.
    let last = (0..7).sum::<u8>() - held - dealt.queue.iter().sum::<u8>();
    let col = 2 + u8::from(piece == Piece::O as u8);
    assert_eq!(buffers.states[..5], [piece, 3, 20 + 2, col + 2, 0]);
    assert_eq!(buffers.states[5..9], previews);
    assert_eq!(buffers.states[9..], [last, held, 0, 0x7f, 0, 0, 3, 0]);
}

fn load_edited(
    game: &GuidelineTetris,
    edit: impl FnOnce(&mut Value),
) -> gridrules::Result<GuidelineTetris> {
    let mut save = serde_json::to_value(game).unwrap();
    edit(&mut save["state"]);
    GuidelineTetris::load(&save.to_string())
}

#[test]
fn saves_that_break_the_rules_are_refused() {
    let game = start(Piece::O, EMPTY);
    for (field, value, cause) in [
        ("row", json!(40), "does not fit"),
        ("row", json!(-2), "does not fit"),
        ("col", json!(10), "does not fit"),
        ("col", json!(-2), "does not fit"),
        ("arrival", json!(1), "any piece but T"),
        ("turns", json!(null), "all numbers or all null"),
        ("last_lock_rows", json!(1), "all numbers or all null"),
        ("piece_queue", json!([0]), "must have 5 pieces"),
        ("bag", json!([]), "1 to 7 different pieces"),
        (
            "bag",
            json!([game.position().queue()[4] as u8]),
            "still in the bag",
        ),
        ("lines", json!(1), "cannot give a score"),
    ] {
        let loaded = load_edited(&game, |state| state["position"][field] = value);
        assert_refused(loaded, ErrorKind::Save, cause);
    }
}

#[test]
fn the_largest_counts_that_load_do_not_overflow() {
    let game = start(Piece::O, &["XXXX..XXXX"]);
    let mut game = load_edited(&game, |state| {
        state["score"] = json!(100 * u64::from(u32::MAX));
        state["position"]["lines"] = json!(u32::MAX);
        state["position"]["combo"] = json!(u32::MAX);
    })
    .unwrap();
    assert!(play(&mut game, &[DROP]) > 0);
    assert!(game.score() > 0);
    assert_eq!(game.position().lines(), u32::MAX);
}
