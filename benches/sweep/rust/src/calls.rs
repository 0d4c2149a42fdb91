//! Rust's calls, each as the way to make a pass of it.

use gridrules::batch::{Batch, Settings};
use gridrules::tetris::{ResearchTetris, Versus};
use gridrules::{AnyGame, Game, Model, Options, Replay, Rng, notation};
#[cfg(feature = "unreleased")]
use gridrules::{Control, Input, Session};
use gridrules_bots::{Bot, Trainer};

use crate::Result;
use crate::scene::{Pass, Scene, Then, each, guideline, in_turn, lowest};
use crate::tally::{Counted, Opaque};

type Open = fn(&Scene) -> Result<Pass>;

#[cfg(feature = "unreleased")]
fn first_placement(game: &AnyGame) -> Result<gridrules::tetris::Placement> {
    Ok(game.any_position().tetris()?.list_placements(false)[0])
}

#[cfg(feature = "unreleased")]
fn drawing(scene: &Scene, cell_size: usize) -> Result<Pass> {
    let (height, width) = scene.batch()?.picture_size(cell_size)?;
    let pixels = |batch: &Batch| vec![0; batch.size() * height * width * 3];
    scene.filling(pixels, move |batch, to| batch.draw(cell_size, to))
}

#[cfg(feature = "unreleased")]
fn on_sessions<R: crate::tally::Output>(
    scene: &Scene,
    call: impl Fn(&mut Session, usize) -> R + 'static,
) -> Result<Pass> {
    scene.on(
        |game, action| Ok((Session::of_game(game), action)),
        move |(session, action)| call(session, *action),
    )
}

#[rustfmt::skip]
pub const CALLS: &[(&str, Open)] = &[
    ("copy", Scene::copying),

    ("batch.new", |s| s.repeat((s.spec()?, s.slots), |(spec, slots)| {
        Batch::new(spec, *slots, &Settings::default())
    })),
    ("batch.step", |s| s.stepping(0, Then::Nothing)),
    ("batch.step(same_step)", |s| s.stepping(0, Then::Reset)),
    ("batch.step(one_hot)", |s| s.stepping(0, Then::WritePlanes)),
    ("batch.step(step_ms)", |s| s.stepping(100, Then::Nothing)),
    ("batch.reset", |s| s.filling(Batch::buffers, |batch, buffers| {
        batch.seed(1).and_then(|()| batch.observe(buffers.output()))
    })),
    ("batch.reset(boards)", |s| {
        let batch = Batch::new(&s.spec()?, s.slots, &Settings::default())?;
        let (slots, boards) = (Vec::from_iter(0..s.slots), batch.positions()?.boards);
        s.repeat(batch, move |batch| batch.start_on(&slots, &boards))
    }),
    ("batch.observe", |s| s.filling(Batch::buffers, |batch, to| batch.observe(to.output()))),
    ("batch.action_masks", |s| s.filling(|b| b.buffers().masks, |batch, to| batch.write_masks(to))),
    ("batch.random_actions", |s| {
        let mut rng = Rng::new(0, 0);
        s.filling(|batch| vec![0; batch.size()], move |b, to| b.random_actions(&mut rng, to))
    }),
    ("batch.positions", |s| s.repeat(s.batch()?, |batch| batch.positions())),
    ("batch.scores", |s| s.repeat(s.batch()?, |b| Vec::from_iter(b.progress().map(|p| p.score)))),
    ("batch.afterstates", |s| s.repeat(s.batch()?, |batch| batch.afterstates(false))),
    ("batch.afterstates(boards)", |s| s.repeat(s.batch()?, |batch| batch.afterstates(true))),
    #[cfg(feature = "unreleased")]
    ("batch.children", |s| s.repeat(s.batch()?, |batch| batch.children(false))),
    #[cfg(feature = "unreleased")]
    ("batch.children(boards)", |s| s.repeat(s.batch()?, |batch| batch.children(true))),
    ("batch.copy_slots", |s| {
        let [sources, targets] = [0, 1].map(|by| Vec::from_iter((by..s.slots).chain(0..by)));
        s.repeat(s.batch()?, move |batch| batch.copy_slots(&sources, &targets, None))
    }),
    ("batch.game", |s| s.repeat(s.batch()?, |batch| {
        (0..batch.size()).map(|slot| batch.game(slot)).collect::<Vec<_>>()
    })),
    ("batch.set_game", |s| s.repeat((s.batch()?, AnyGame::new(&s.spec()?)?), |(batch, game)| {
        (0..batch.size()).try_for_each(|slot| batch.set_game(slot, game))
    })),
    #[cfg(feature = "unreleased")]
    ("batch.draw", |s| drawing(s, 8)),
    #[cfg(feature = "unreleased")]
    ("batch.draw(1)", |s| drawing(s, 1)),
    #[cfg(feature = "unreleased")]
    ("batch.draw(21)", |s| drawing(s, 21)),
    ("batch.save", |s| s.repeat(s.batch()?, |batch| batch.save())),
    ("batch.load", |s| s.repeat(s.batch()?.save()?, |text| Batch::load(text))),

    ("model.new", |s| s.repeat(s.spec()?, |spec| Model::new(spec))),
    ("model.deal", |s| {
        let seeds = Vec::from_iter(0..s.slots as u64);
        s.repeat(Model::new(&s.spec()?)?, move |model| model.deal(&seeds))
    }),
    ("model.action_masks", |s| s.on_boards(|model, now, _, _| model.action_masks(now))),
    ("model.afterstates", |s| s.on_boards(|model, now, _, _| model.afterstates(now))),
    ("model.children", |s| s.on_boards(|model, now, _, _| model.children(now))),
    ("model.step", |s| s.on_boards(|model, now, actions, words| model.step(now, actions, words))),
    ("model.rollouts", |s| s.on_boards(|model, now, actions, _| {
        Counted(2 * actions.len(), model.rollouts(now, 2, 0, Some(50)))
    })),
    #[cfg(feature = "unreleased")]
    ("model.win_rates", |s| s.on_boards(|model, now, actions, _| {
        Counted(actions.len(), model.win_rates(now, 2, 0, Some(50)))
    })),
    ("model.chances", |s| s.on_afterstates(|model, after, _| model.chances(after))),
    ("model.apply", |s| s.on_afterstates(|model, after, outcomes| model.apply(after, outcomes))),

    ("game.new", |s| s.on(|game, _| Ok(game.spec()), |spec| AnyGame::new(spec))),
    ("game.step", |s| s.on_moves(|game, action| game.step(action))),
    ("game.advance", |s| s.on_games(|game| game.advance(1000))),
    ("game.reseed", |s| s.on_games(|game| game.reseed(1, 0))),
    ("game.next_level", |s| s.on(
        |mut game, _| { game.advance(1_000_000_000); Ok(game) },
        |game| game.next_level(),
    )),
    ("game.clone", |s| s.on_games(|game| game.clone())),
    ("game.board", |s| s.on_games(|game| game.board())),
    ("game.picture", |s| s.on_games(|game| game.picture())),
    ("game.values", |s| s.on_games(|game| Opaque(game.values()))),
    ("game.last_step", |s| s.on_games(|game| game.last_step())),
    ("game.position", |s| s.on_games(|game| game.any_position())),
    ("game.legal_actions", |s| s.on_games(|game| game.legal_actions())),
    ("game.action_name", |s| s.on_moves(|game, action| game.action_name(action))),
    #[cfg(feature = "unreleased")]
    ("game.parse_action", |s| s.on(
        |game, action| Ok((format!("<move>{}</move>", game.action_name(action)?), game)),
        |(answer, game)| game.parse_action(answer),
    )),
    #[cfg(feature = "unreleased")]
    ("game.why_illegal", |s| s.on_games(|game| game.why_illegal(0))),
    #[cfg(feature = "unreleased")]
    ("game.rules_text", |s| s.on_games(|game| game.rules_text())),
    #[cfg(feature = "unreleased")]
    ("game.labelled", |s| s.on_games(|game| game.labelled())),
    ("game.would_remove", |s| s.on_moves(|game, action| game.would_remove(action))),
    #[cfg(feature = "unreleased")]
    ("game.clearing_line", |s| s.on_games(|game| game.clearing_line())),
    ("game.tiles", |s| s.on_games(|game| Opaque(game.tiles()))),
    ("game.render", |s| s.on_games(|game| game.to_string())),
    #[cfg(feature = "unreleased")]
    ("game.draw", |s| s.on_games(|game| game.draw().into_bytes())),
    ("game.save", |s| s.on_games(|game| game.save())),
    ("game.load", |s| s.on(|game, _| Ok(game.save()), |text| AnyGame::load(text))),
    ("game.game_id", |s| s.on_games(|game| notation::game_id(game))),
    ("game.fumen", |s| s.on_games(|game| notation::fumen(game))),
    #[cfg(feature = "unreleased")]
    ("game.options", |s| s.repeat(s.spec()?, |spec| gridrules::options(spec).map(Opaque))),
    #[cfg(feature = "unreleased")]
    ("game.to_preset", |s| s.on_games(|game| game.to_preset("guideline"))),
    #[cfg(feature = "unreleased")]
    ("game.place", |s| s.on(
        |game, _| Ok((first_placement(&game)?, game)),
        |(placement, game)| game.place(placement),
    )),
    #[cfg(feature = "unreleased")]
    ("position.placements", |s| s.on_positions(|position, _| {
        position.tetris().map(|tetris| Opaque(tetris.list_placements(true)))
    })),
    #[cfg(feature = "unreleased")]
    ("position.ratings", |s| s.on_positions(|p, _| p.tetris().map(|t| Opaque(t.ratings(true))))),
    #[cfg(feature = "unreleased")]
    ("placement.keys", |s| s.on(
        |game, _| Ok((first_placement(&game)?, game.any_position())),
        |(placement, position)| position.tetris().map(|tetris| tetris.keys(placement)),
    )),
    ("guideline.placements", |s| s.on(|g, _| guideline(&g), |g| g.position().placements().len())),
    ("guideline.place", |s| s.on(
        |game, _| { let game = guideline(&game)?; Ok((lowest!(game)?, game)) },
        |(placement, game)| game.place(placement),
    )),
    ("guideline.add_garbage", |s| s.on(|g, _| guideline(&g), |game| game.add_garbage(2, 3))),
    ("research.placements", |s| s.on(
        |game, _| Ok(ResearchTetris::load(&game.save())?),
        |game| std::hint::black_box(&game.position().placements()).len(),
    )),

    ("position.board", |s| s.on_positions(|position, _| position.board())),
    #[cfg(feature = "unreleased")]
    ("position.state", |s| s.on_positions(|position, _| position.state())),
    ("position.legal_actions", |s| s.on_positions(|position, _| position.legal_actions())),
    ("position.distinct_actions", |s| s.on_positions(|position, _| position.distinct_actions())),
    ("position.would_remove", |s| s.on_positions(|position, action| position.would_remove(action))),
    ("position.afterstate", |s| s.on_positions(|position, action| position.afterstate(action))),
    ("afterstate.board", |s| s.on_afterstate(|after, _| after.board())),
    ("afterstate.outcomes", |s| s.on_afterstate(|after, _| Opaque(after.outcomes()))),
    ("afterstate.apply", |s| s.on_afterstate(|after, outcome| after.apply(outcome))),

    #[cfg(feature = "unreleased")]
    ("document.open", |s| s.on(|game, _| Ok(game.save()), |text| {
        gridrules::Document::open(text, None).map(drop)
    })),
    #[cfg(feature = "unreleased")]
    ("notation.read_game", |s| s.reading(|text, spec, cells| {
        notation::read_game(text, spec, cells, None)
    })),
    ("notation.read_board", |s| s.reading(|text, spec, cells| {
        notation::read_board(text, spec, cells).map(|reading| reading.board)
    })),

    ("replay.new", |s| s.repeat(s.spec()?, |spec| Replay::new(spec))),
    ("replay.step", |s| {
        let spec = s.spec()?;
        in_turn(move || Replay::new(&spec), s.inputs()?, |replay, input| replay.play(*input))
    }),
    ("replay.save", |s| s.repeat(s.replay()?, |replay| replay.save())),
    ("replay.load", |s| s.repeat(s.replay()?.save()?, |text| Replay::load(text))),
    ("replay.fumen", |s| s.repeat(s.replay()?, |replay| notation::replay_fumen(replay))),
    #[cfg(feature = "unreleased")]
    ("replay.up_to", |s| s.repeat(s.replay()?, |replay| replay.up_to(replay.inputs().len() / 2))),
    #[cfg(feature = "unreleased")]
    ("replay.audit", |s| s.repeat(s.replay()?, |replay| replay.audit().map(drop))),
    #[cfg(feature = "unreleased")]
    ("replay.verify", |s| s.repeat((s.replay()?.save()?, s.spec()?), |(text, spec)| {
        Replay::verify(text, spec, gridrules::Allow::Steps)
    })),
    ("versus.new", |s| s.repeat(Options::new(), |options| Versus::new(options))),
    ("versus.step", |s| in_turn(
        || Versus::new(&Options::new()),
        s.versus()?.turns().to_vec(),
        |versus, turn| versus.play(*turn).map(drop),
    )),
    ("versus.save", |s| s.repeat(s.versus()?, |versus| versus.save())),
    ("versus.load", |s| s.repeat(s.versus()?.save()?, |text| Versus::load(text))),
    #[cfg(feature = "unreleased")]
    ("versus.draw", |s| s.repeat(s.versus()?, |versus| versus.draw().into_bytes())),

    #[cfg(feature = "unreleased")]
    ("session.new", |s| s.repeat(s.spec()?, |spec| Session::new(spec).map(drop))),
    #[cfg(feature = "unreleased")]
    ("session.resume", |s| s.repeat(s.replay()?, |replay| Session::of_replay(replay).map(drop))),
    #[cfg(feature = "unreleased")]
    ("session.step", |s| on_sessions(s, |own, action| own.play(Input::Step(action)).map(u8::from))),
    #[cfg(feature = "unreleased")]
    ("session.press", |s| on_sessions(s, |own, _| u8::from(own.press(Control::Left)))),
    #[cfg(feature = "unreleased")]
    ("session.advance", |s| on_sessions(s, |own, _| u8::from(own.advance(1000)))),
    #[cfg(feature = "unreleased")]
    ("session.undo", |s| s.on(
        |_, _| Ok(Session::of_replay(&s.replay()?)?),
        |session| u8::from(session.undo()),
    )),

    ("bot.new", |s| s.repeat(s.bot.clone(), |spec| spec.parse::<Bot>())),
    ("bot.act", |s| s.on_bot(|bot, game| bot.act(game))),
    ("bot.values", |s| s.on_bot(|bot, game| bot.values(&game.any_position()))),
    ("bot.solve", |s| s.on_bot(|bot, game| bot.solve(&game.any_position()).map(|it| it.actions))),
    #[cfg(feature = "unreleased")]
    ("bot.placement", |s| s.on_bot(|bot, game| bot.placement(&game.any_position()).map(drop))),
    #[cfg(feature = "unreleased")]
    ("bot.advise", |s| s.on_bot(|bot, game| bot.advise(game, None).map(|it| Opaque(it.moves)))),
    #[cfg(feature = "unreleased")]
    ("bot.next_move", |s| s.on_bot(|bot, game| bot.next_move(game, None))),
    #[cfg(feature = "unreleased")]
    ("bot.grade", |s| s.with_bot(s.moves()?, |bot, (game, action)| bot.grade(game, *action).map(|it| it.rank))),
    ("bot.play", |s| {
        let most = Some(s.steps as u64);
        s.with_bot(vec![AnyGame::new(&s.spec()?)?], move |bot, game| {
            bot.play(&mut game.clone(), most).map(|actions| Counted(actions.len(), actions))
        })
    }),
    ("bot.act(batch)", |s| s.with_bot(vec![s.batch()?], |bot, batch| bot.act_in_batch(batch))),
    ("trainer.train", |s| {
        let (spec, steps) = (s.spec()?, s.steps as u64);
        each(move || Ok(vec![Trainer::new(&spec)?]), move |trainer| trainer.train(steps))
    }),
];
