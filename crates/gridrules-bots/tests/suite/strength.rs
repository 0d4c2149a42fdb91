//! Small runs of each bot. Each bar lies far from both a sound bot and a broken one.

use gridrules::tetris::GuidelineTetris;
use gridrules::{AnyGame, Board, Game, Options, Outcome, Position, SameGame, Spec};
use gridrules_bots::Bot;

use crate::{bot, game, learner, trained};

fn played(bot: &Bot, spec: &str, games: u64, max_moves: Option<u64>) -> Vec<AnyGame> {
    let play = |episode| {
        let mut game = game(spec, episode);
        bot.with_seed(episode).play(&mut game, max_moves).unwrap();
        game
    };
    (0..games).map(play).collect()
}

#[track_caller]
fn assert_mean_score(games: &[AnyGame], range: impl std::ops::RangeBounds<i64>) {
    let mean = games.iter().map(Game::score).sum::<i64>() / games.len() as i64;
    assert!(range.contains(&mean), "the mean is {mean}");
}

#[test]
fn random_scores_about_1090_at_2048() {
    assert_mean_score(&played(&bot("random"), "2048", 1000, None), 1020..1160);
}

#[test]
fn expectimax_reaches_2048() {
    let games = played(
        &bot("expectimax(depth=3,cutoff=0.02)"),
        "2048",
        5,
        Some(1100),
    );
    assert!(games.iter().filter(|game| game.is_won()).count() >= 4);
}

#[test]
fn expectimax_ruins_its_board_rather_than_lose_at_once() {
    let board =
        Board::from_rows([[14, 13, 12, 11], [5, 4, 6, 4], [7, 5, 3, 6], [0, 3, 4, 5]]).unwrap();
    let game = gridrules::Game2048::new(&Options::new().board(board)).unwrap();
    assert_eq!(bot("expectimax").act(&game), Ok(gridrules::twenty48::DOWN));
}

#[test]
fn expectimax_beats_random_play_on_another_size() {
    let total = |name| {
        played(&bot(name), "2048(rows=3,cols=3)", 10, None)
            .iter()
            .map(Game::score)
            .sum::<i64>()
    };
    assert!(total("expectimax(depth=2)") > 4 * total("random"));
}

#[test]
fn ntuple_learns_and_gains_from_search() {
    let trainer = trained("ntuple", 400);
    let total = |spec| {
        played(&learner(spec, &trainer), "2048", 20, None)
            .iter()
            .map(Game::score)
            .sum::<i64>()
    };
    let greedy = total("ntuple");
    assert!(greedy > 20 * 4000, "the total is {greedy}");
    assert!(total("ntuple(depth=2)") > greedy);
}

#[test]
fn the_built_in_network_is_strong_without_search() {
    assert_mean_score(&played(&bot("ntuple"), "2048", 20, None), 70_000..);
}

// The main network alone wins about one in seven of these.
#[test]
fn the_endgame_network_makes_32768_from_five_large_tiles() {
    let board = Board::from_rows([[14, 13, 12, 11], [0, 1, 2, 10], [0; 4], [0; 4]]).unwrap();
    let wins = (0..100).filter(|&episode| {
        let options = Options::new().episode(episode).board(board.clone());
        let mut game = gridrules::Game2048::new(&options).unwrap();
        bot("ntuple").play(&mut game, Some(600)).unwrap();
        game.board().cells().contains(&15)
    });
    assert!(wins.count() > 35);
}

// The endgame's network alone loses every one of these.
#[test]
fn ntuple_survives_large_tiles_that_are_out_of_order() {
    for [top, second] in [
        [[13, 12, 2, 1], [11, 10, 3, 0]],
        [[14, 13, 12, 11], [10, 3, 2, 1]],
        [[13, 11, 12, 10], [1, 2, 3, 0]],
    ] {
        let board = Board::from_rows([top, second, [0; 4], [0, 0, 0, 1]]).unwrap();
        let survivors = (0..20).filter(|&episode| {
            let options = Options::new().episode(episode).board(board.clone());
            let mut game = gridrules::Game2048::new(&options).unwrap();
            bot("ntuple(depth=2)").play(&mut game, Some(200)).unwrap();
            !game.is_over()
        });
        assert!(survivors.count() >= 5, "{top:?} over {second:?}");
    }
}

#[test]
fn contour_outlasts_the_published_weights() {
    let total = |name| {
        let games = played(&bot(name), "tetris(preset=research,rows=10)", 25, None);
        games.iter().map(Game::score).sum::<i64>()
    };
    assert!(total("contour") > total("bcts"));
}

// Gabillon, Ghavamzadeh and Scherrer (2013) give 3,800 rows for the weights of `bcts`. A game's
// rows spread as widely as their mean, and a broken feature or weight leaves a few hundred.
#[test]
fn the_published_weights_clear_thousands_of_rows_on_10_by_10() {
    for (name, range) in [("dellacherie", 1100..4600), ("bcts", 1900..7600)] {
        assert_mean_score(
            &played(&bot(name), "tetris(preset=research,rows=10)", 20, None),
            range,
        );
    }
}

#[test]
fn cross_entropy_comes_near_the_published_weights_on_a_small_board() {
    let trainer = trained("linear(rows=6,population=40,trials=3)", 12);
    let total = |bot: &Bot| {
        played(bot, "tetris(preset=research,rows=6)", 100, None)
            .iter()
            .map(Game::score)
            .sum::<i64>()
    };
    assert!(2 * total(&learner("linear", &trainer)) > total(&bot("bcts")));
}

#[test]
fn the_stacker_keeps_the_stack_low_even_under_gravity() {
    for spec in ["tetris", "tetris(preset=guideline,level=5)"] {
        for ms in [0, 150] {
            let (mut game, mut stacker) = (game(spec, 0), bot("stacker"));
            for _ in 0..1500 {
                game.step(stacker.act(&game).unwrap()).unwrap();
                game.advance(ms);
            }
            let filled = game
                .board()
                .cells()
                .iter()
                .filter(|&&cell| cell != 0)
                .count();
            assert!(filled < 70 && game.score() > 5000, "{game}");
        }
    }
}

#[test]
fn hint_attacks_and_survives_in_modern_tetris_even_under_gravity() {
    let options = Options::new().level(5);
    let (mut game, mut hint) = (GuidelineTetris::new(&options).unwrap(), bot("hint"));
    let mut pieces = 0;
    while pieces < 80 {
        let board = game.board();
        game.step(hint.act(&game).unwrap()).unwrap();
        game.advance(50);
        pieces += u32::from(game.board() != board);
    }
    assert!(!game.is_over() && game.position().attack() > 25, "{game}");
}

#[test]
fn the_stacker_holds_for_the_piece_that_fills_a_well() {
    let mut cells = vec![0; 360];
    cells.extend([[1, 1, 1, 1, 1, 1, 1, 1, 1, 0]; 4].as_flattened());
    let deal = |seed| {
        GuidelineTetris::new(
            &Options::new()
                .seed(seed)
                .board(Board::new(40, 10, &cells).unwrap()),
        )
        .unwrap()
    };
    let mut game = (0..)
        .map(deal)
        .find(|game| game.position().queue()[0].letter() == 'I')
        .unwrap();
    assert_eq!(
        bot("stacker(width=1)").play(&mut game, Some(1)).unwrap(),
        [gridrules::tetris::HOLD]
    );
}

/// The most that the moves of any line gain.
fn most<P: Position>(position: &P, gain: fn(&P, usize) -> i64) -> i64 {
    let line = |action| {
        let after = position.afterstate(action).unwrap();
        gain(position, action) + most(&after.apply(Outcome::CERTAIN).unwrap(), gain)
    };
    position
        .distinct_actions()
        .into_iter()
        .map(line)
        .max()
        .unwrap_or(0)
}

#[test]
fn beam_solves_small_boards_exactly() {
    for (preset, seed) in ["basic", "standard"]
        .into_iter()
        .flat_map(|preset| (0..15).map(move |seed| (preset, seed)))
    {
        let game = SameGame::new(
            &Options::new()
                .preset(preset)
                .seed(seed)
                .rows(3)
                .cols(6)
                .colors(3),
        )
        .unwrap();
        let points = most(game.position(), |from, action| {
            from.afterstate(action).unwrap().reward()
        });
        let tiles = most(game.position(), |from, action| {
            from.would_remove(action).len() as i64
        });
        let after_solving = |spec| {
            let (solution, mut game) = (bot(spec).solve(&game).unwrap(), game.clone());
            assert!(solution.is_proved);
            assert!(
                solution
                    .actions
                    .iter()
                    .all(|&action| game.step(action).unwrap().legal)
            );
            game
        };
        assert_eq!(
            after_solving("beam").score(),
            points,
            "{preset}, seed {seed}"
        );
        let board = after_solving("beam(goal=clear)").board();
        assert_eq!(
            board.cells().iter().filter(|&&cell| cell == 0).count() as i64,
            tiles
        );
    }
}

#[test]
fn beam_stops_once_its_line_is_proved() {
    for (spec, name) in [
        (
            "samegame(rows=4,cols=4,seed=3)",
            "beam(nodes=1000000000000)",
        ),
        ("samegame", "beam(goal=clear,nodes=1000000000000)"),
    ] {
        assert!(
            bot(name)
                .solve(&game(spec, 0).any_position())
                .unwrap()
                .is_proved
        );
    }
    let large = game("samegame(preset=standard)", 0).any_position();
    assert!(!bot("beam(nodes=20000)").solve(&large).unwrap().is_proved);
}

#[test]
fn beam_empties_boards_when_that_is_its_goal() {
    let games = played(
        &bot("beam(goal=clear,nodes=200000)"),
        "samegame(preset=standard)",
        10,
        None,
    );
    assert!(games.iter().filter(|game| game.is_won()).count() >= 8);
}

// Random play scores a few hundred here, and the papers' best searches about 4,000.
#[test]
fn beam_gathers_a_colour_on_standard_boards() {
    assert_mean_score(
        &played(
            &bot("beam(nodes=300000)"),
            "samegame(preset=standard)",
            4,
            None,
        ),
        2200..,
    );
}

#[test]
fn beam_plays_the_largest_boards_on_the_least_effort() {
    for name in ["samegame", "crossclear"] {
        let mut game =
            AnyGame::new(&Spec::new(name, Options::new().rows(32).cols(32).colors(9))).unwrap();
        bot("beam(nodes=1)").play(&mut game, None).unwrap();
        assert!(game.is_over());
    }
}

#[test]
fn beam_wins_cross_clear_in_fewer_clicks_than_random_play() {
    let (searched, random) = (
        played(&bot("beam(nodes=10000)"), "crossclear", 10, None),
        played(&bot("random"), "crossclear", 10, None),
    );
    for (searched, random) in searched.iter().zip(random) {
        assert!(searched.is_won());
        assert!(searched.moves() < random.moves() || !random.is_won());
    }
}

#[test]
fn the_attacker_spins_and_keeps_back_to_back() {
    let (mut attacker, mut spins, mut chained) = (bot("attacker(width=40)"), 0, 0);
    let mut game = gridrules::tetris::GuidelineOptions::new()
        .seed(7)
        .start()
        .unwrap();
    for _ in 0..300 {
        game.place(&attacker.placement(game.position()).unwrap())
            .unwrap();
        let lock = game.position().last_lock().unwrap();
        spins += usize::from(lock.spin == gridrules::tetris::Spin::Full && lock.rows > 1);
        chained += usize::from(lock.back_to_back);
    }
    // Clearing only four rows at a time, all back-to-back, would send 150.
    assert!(
        game.position().attack() > 180,
        "{}",
        game.position().attack()
    );
    assert!(spins > 20 && chained > 15, "{spins} and {chained}");
}

#[test]
fn the_attacker_uses_no_more_previews_than_it_is_told() {
    use gridrules::tetris::{GuidelineOptions, Piece};

    let choice = |previews: usize, last| {
        let game = GuidelineOptions::new()
            .queue(&[Piece::S, Piece::Z, last])
            .start()
            .unwrap();
        bot(&format!("attacker(previews={previews})"))
            .values(&game)
            .unwrap()
    };
    assert_eq!(choice(1, Piece::T), choice(1, Piece::O));
    assert_ne!(choice(2, Piece::T), choice(2, Piece::O));
}
