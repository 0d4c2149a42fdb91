//! Writes each target's first inputs to `corpus/`, from what gridrules itself makes.

use std::error::Error;
use std::fs;
use std::path::Path;

use gridrules::batch::Settings;
use gridrules::tetris::{GuidelineTetris, TetrisInput, Versus, VersusBatch};
use gridrules::{AnyGame, Batch, Game, Input, Replay, Rng, Spec, notation};
use gridrules_bots::tbp::{FromBot, FrontEnd, ToBot};
use gridrules_bots::{Bot, Trainer};
use gridrules_fuzz::bots::{QUICK_BOTS, QUICK_TRAINER, ask};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Every game and preset, with the smallest, the largest and odd sizes around each kernel's limit.
const GAMES: &[&str] = &[
    "2048(seed=7,rows=4,cols=4)",
    "2048(rows=2,cols=3)",
    "2048(rows=7,cols=5)",
    "2048(rows=8,cols=8)",
    "samegame(rows=1,cols=5,colors=2)",
    "samegame(seed=7,rows=5,cols=7,colors=3)",
    "samegame(preset=standard)",
    "samegame(rows=16,cols=16,colors=9)",
    "samegame(rows=17,cols=3)",
    "samegame(preset=standard,rows=32,cols=32)",
    "tetris(seed=7)",
    "tetris(preset=research)",
    "tetris(preset=research,rows=5,cols=5)",
    "tetris(preset=research,rows=32,cols=16)",
    "tetris(preset=guideline)",
    "tetris(preset=guideline,level=14)",
    "tetris(preset=guideline,queue=tioljszt,hold=t,combo=2,kicks=srs+,half_turns=true,max_piece_ms=900)",
    "tetris(preset=placements,bag=sz,reward=attack)",
    "crossclear(seed=7)",
    "crossclear(rows=4,cols=5,colors=2,level=19,grow=2)",
    "crossclear(rows=3,cols=17,colors=16)",
    "crossclear(rows=31,cols=1,colors=2)",
    "crossclear(rows=32,cols=32)",
];
const MID_GAME_INPUTS: usize = 12;
/// Random play on the large boards of 2048 goes on for far longer.
const MAX_INPUTS: usize = 600;
const MAX_FILE_BYTES: usize = 400;

fn main() -> Result {
    write("pattern", "I,*p4; [SZT]p2,[^O]p3 # both\n'[lj]!'")?;
    let rng = &mut Rng::new(0, 0);
    for spec in GAMES {
        write("spec", spec)?;
        game_seeds(spec, rng)?;
        batch_seeds(&spec.parse()?, rng)?;
    }
    for spec in QUICK_BOTS.iter().chain(Bot::NAMES) {
        write("spec", spec)?;
    }
    for spec in [QUICK_TRAINER, "ntuple", "contour(moves=32)"] {
        trainer_seeds(spec)?;
    }
    let bot = &mut "attacker(width=1)".parse()?;
    match_seed(bot)?;
    tbp_seed(bot)?;
    placement_seed(bot)
}

/// Both sides of a short game.
fn tbp_seed(bot: &mut Bot) -> Result {
    let mut game = GuidelineTetris::new(&Default::default())?;
    let (mut front_end, mut lines) = (FrontEnd::default(), vec![FrontEnd::RULES.to_string()]);
    for _ in 0..3 {
        let placement = bot.placement(game.position())?;
        let moves = vec![placement.into()];
        lines.extend(front_end.show(game.position()).iter().map(ToBot::to_string));
        game.place(&front_end.choose(game.position(), &moves).unwrap())?;
        lines.push(ToBot::Suggest.to_string());
        lines.push(FromBot::Suggestion { moves }.to_string());
    }
    write("tbp", lines.join("\n"))
}

fn match_seed(bot: &mut Bot) -> Result {
    let mut versus = Versus::new(&Default::default())?;
    for _ in 0..MID_GAME_INPUTS {
        let [first, second] = versus
            .games()
            .each_ref()
            .map(|game| bot.placement(game.position()));
        versus.play([first?, second?])?;
    }
    let mut batch = VersusBatch::new(versus.options(), 2, &Settings::default())?;
    let (mut buffers, mut actions) = (batch.buffers()?, [0; 4]);
    for seed in 0..8 {
        batch.random_actions(&mut Rng::new(seed, 0), &mut actions)?;
        batch.step(&actions, buffers.output())?;
    }
    write("save", batch.save()?)?;
    write("replay", versus.save()?)
}

/// A replay with placements and some garbage.
fn placement_seed(bot: &mut Bot) -> Result {
    let mut replay = Replay::new(&"tetris(preset=guideline)".parse()?)?;
    for _ in 0..MID_GAME_INPUTS {
        replay.play(bot.placement(&replay.game().any_position())?.into())?;
    }
    replay.play(TetrisInput::Garbage { rows: 2, hole: 3 }.into())?;
    replay.play(TetrisInput::Rise { rows: 1, hole: 5 }.into())?;
    write(
        "c_calls",
        format!("gr_open\t{}\ngr_replay_up_to\t0\t5\n", replay.save()?),
    )?;
    write("replay", without_score(&replay)?)
}

fn write(target: &str, input: impl AsRef<[u8]>) -> Result {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(target);
    fs::create_dir_all(&folder)?;
    let name = format!("seed-{:08x}", crc32fast::hash(input.as_ref()));
    Ok(fs::write(folder.join(name), input)?)
}

/// A game that is fresh, under way and over.
fn game_seeds(spec: &str, rng: &mut Rng) -> Result {
    let mut replay = Replay::new(&spec.parse()?)?;
    for inputs in [0, MID_GAME_INPUTS, MAX_INPUTS] {
        while replay.inputs().len() < inputs
            && let Some(action) = replay.game().legal_actions().choose(rng)
        {
            replay.play(match replay.inputs().len() {
                3 => Input::Advance(700),
                5 => Input::Reseed {
                    seed: 1,
                    episode: 2,
                },
                _ => Input::Step(action),
            })?;
        }
        let game = replay.game();
        write("save", game.save())?;
        write("replay", without_score(&replay)?)?;
        write("spec", format!("{spec}\n{}", cells(game, "\n")))?;
        notation_seeds(spec, game)?;
        answer_seeds(game)?;
        if inputs == MID_GAME_INPUTS {
            game_scripts(spec, game)?;
            let mut given = game.spec();
            given.options = given.options.board(game.board());
            write("replay", Replay::new(&given)?.save()?)?;
        }
    }
    if replay.play(Input::NextLevel).is_ok() {
        write("replay", without_score(&replay)?)?;
    }
    Ok(())
}

fn notation_seeds(spec: &str, game: &AnyGame) -> Result {
    let (rows, cols, grid) = (game.rows(), game.cols(), cells(game, "\n"));
    let list = serde_json::to_string(&game.board())?;
    let texts = [
        format!("{game}"),
        format!("{game:#}"),
        game.labelled(),
        format!("A title\n{rows} {cols}\n{grid}\n\n{grid}"),
        cells(game, ",\n").replace(' ', ","),
        format!(r#"{{"positions": [{list}]}}"#),
        list,
        r#"{"grid": {"cells": [[null, {"value": 2}], [{"value": 4}, null]]}}"#.into(),
    ];
    let codes = [notation::fumen(game), notation::game_id(game)];
    let mut texts = texts.into_iter().chain(codes.into_iter().flatten());
    texts.try_for_each(|text| write("notation", format!("{spec}\n{text}")))
}

fn answer_seeds(game: &AnyGame) -> Result {
    let name = game.action_name(game.legal_actions().first().unwrap_or(0))?;
    let answers = [
        format!("<think>not (2, 3)</think> <move>{name}</move>"),
        format!("I choose **{name}** or [{name}]. Final answer:\n```\n{name}\n```"),
        format!(r#"{{"move": "{name}"}} \boxed{{\text{{{name}}}}}"#),
    ];
    answers
        .iter()
        .try_for_each(|answer| write("answer", answer))
}

/// A stated score would get almost every changed replay refused.
fn without_score(replay: &Replay) -> Result<String> {
    let score = format!("\"score\":{},", replay.game().score());
    Ok(replay.save()?.replace(&score, ""))
}

fn cells(game: &AnyGame, between_rows: &str) -> String {
    let line = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = game.board().iter_rows().map(line).collect();
    lines.join(between_rows)
}

fn game_scripts(spec: &str, game: &AnyGame) -> Result {
    let (rows, cols, actions) = (game.rows(), game.cols(), game.num_actions());
    let (size, action) = (rows * cols, game.legal_actions().first().unwrap_or(0));
    let starts = [
        format!("gr_load\t{}", game.save()),
        format!(
            "gr_new_from_board\t{spec}\t{rows}\t{cols}\t{}",
            cells(game, " ")
        ),
    ];
    for start in starts {
        let script = format!(
            "{start}\ngr_would_remove\t{size}\t0\t{action}\ngr_step\t0\t{action}\ngr_size\t0\n\
             gr_board\t{size}\t0\ngr_picture\t{size}\t0\ngr_mask\t{actions}\t0\n\
             gr_value\t0\tlast_points\ngr_list\t{size}\t0\tcleared_cells\ngr_text\t99\t0\tspec\n"
        );
        write("c_calls", script)?;
    }
    let plays = |bot: &&&str| {
        bot.parse()
            .is_ok_and(|mut bot| ask(&mut bot, game).is_some())
    };
    let bot = QUICK_BOTS.iter().rfind(plays).unwrap_or(&QUICK_BOTS[0]);
    let script = format!(
        "gr_new\t{spec}\ngr_clone\t0\ngr_bot_new\t{bot}\ngr_hint\t2\t0\ngr_reseed\t0\t1\t2\n\
         gr_advance\t0\t200000\ngr_next_level\t0\ngr_copy\t0\t1\ngr_free\t0\ngr_save\t999\t1\n\
         gr_last_error\t99\ngr_version\t9\ngr_interface_version\ngr_free_all\n"
    );
    write("c_calls", script)?;
    let script = format!(
        "gr_replay_new\t{spec}\ngr_bot_new\t{bot}\ngr_step\t0\t{action}\ngr_state\t20\t0\n\
         gr_bot_values\t1\t0\t{actions}\ngr_bot_solve\t1\t0\t{size}\ngr_hint_placement\t1\t0\n\
         gr_replay_length\t0\ngr_replay_save\t999\t0\ngr_last_error_code\t20\n"
    );
    write("c_calls", script)?;
    placement_script(game)
}

fn placement_script(game: &AnyGame) -> Result {
    let position = game.any_position();
    let Some(first) = position
        .tetris()
        .ok()
        .and_then(|own| own.list_placements(false).pop())
    else {
        return Ok(());
    };
    let cells = first
        .cells()
        .map(|(row, col)| (row * game.cols() as i32 + col).to_string());
    let placement = format!("{} {} 0", cells.join(" "), first.spin() as u8);
    let script = format!(
        "gr_open\t{}\ngr_placements\t999\t0\t1\ngr_rate_placements\t99\t0\t1\n\
         gr_rate_placement\t0\t{placement}\ngr_placement_actions\t40\t0\t{placement}\n\
         gr_place\t0\t{placement}\ngr_add_garbage\t0\t2\t3\ngr_rise\t0\t1\t5\ngr_to_preset\t0\tplacements\n",
        game.save()
    );
    write("c_calls", script)
}

fn batch_seeds(spec: &Spec, rng: &mut Rng) -> Result {
    let cells = AnyGame::new(spec)?.board().cells().len();
    let size = if cells <= 16 { 9 } else { 2 };
    let mut settings = Settings::default();
    settings.max_episode_steps = Some(7);
    let mut batch = Batch::new(spec, size, &settings)?;
    let (mut buffers, mut actions) = (batch.buffers(), vec![0; size]);
    let mut script = format!("gr_batch_new\t{spec}\t{size}\t1\t0\t3\t0\ngr_batch_size\t0\n");
    for _ in 0..5 {
        batch.random_actions(rng, &mut actions)?;
        batch.step(&actions, buffers.output())?;
        let words: Vec<_> = actions.iter().map(u32::to_string).collect();
        script += &format!("gr_batch_step\t0\t70\t{}\n", words.join(" "));
    }
    script += &format!("gr_batch_game\t0\t1\ngr_batch_seed\t0\t7\ngr_batch_observe\t0\t{size}\n");
    script += "gr_batch_children\t0\t999\t1\n";
    write("save", batch.save()?)?;
    write("c_calls", script)
}

fn trainer_seeds(spec: &str) -> Result {
    let mut trainer = Trainer::new(&spec.parse()?)?;
    write("spec", trainer.spec().to_string())?;
    trainer.train(1)?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("weights");
    trainer.save(&path)?;
    let mut file = fs::read(path)?;
    if trainer.weights().as_linear().is_some() {
        let weights = str::from_utf8(&file)?;
        let script = format!(
            "gr_bot_new\tlinear\t{weights}\ngr_new\ttetris(preset=research)\ngr_hint\t0\t1\n"
        );
        write("c_calls", script)?;
    } else {
        // The target mends the length and the checksum of a table that is cut short.
        file.truncate(MAX_FILE_BYTES);
    }
    write("weights", file)
}
