//! `cargo bench --bench c`: what the C interface costs, beside the same work in Rust.

#[path = "../rust/contest.rs"]
mod contest;
mod library;

use std::ffi::CStr;

use gridrules::batch::{Batch, Settings};
use gridrules::{Game2048, Options, Rng};

use crate::contest::{Contests, Work};
use crate::library::Functions;

const GAMES: u64 = 64;
const SLOTS: usize = 1024;
const STEPS: usize = 128;

fn main() {
    let (mut contests, c) = (Contests::new(["C", "Rust"]), library::load());
    steps(&mut contests, &c);
    for spec in [
        c"2048",
        c"samegame(preset=standard)",
        c"tetris",
        c"crossclear",
    ] {
        batch(&mut contests, &c, spec);
    }
    contests.print_table();
}

#[track_caller]
fn ok(code: i32) {
    assert_eq!(code, 0, "a C call failed");
}

/// Whole games of 2048 on legal actions drawn beforehand. Rust plays the game's own type.
fn steps(contests: &mut Contests, c: &Functions) {
    let start = Game2048::new(&Options::new()).unwrap();
    let scripts: Vec<_> = (0..GAMES).map(|seed| script(start.clone(), seed)).collect();
    let [c_start, c_game] = [0; 2].map(|mut game| {
        // SAFETY: the spec ends with a NUL, and the output is writable.
        ok(unsafe { (c.new)(c"2048".as_ptr(), &mut game) });
        game
    });
    contests.run(
        Work {
            group: "step",
            case: "2048",
            unit: "step",
            count: scripts.iter().map(Vec::len).sum(),
        },
        || {
            let (mut total, mut reward, mut legal) = (0.0, 0.0, 0);
            for script in &scripts {
                // SAFETY: it takes no pointers.
                ok(unsafe { (c.copy)(c_start, c_game) });
                for &action in script {
                    // SAFETY: both outputs are writable.
                    ok(unsafe { (c.step)(c_game, action as i32, &mut reward, &mut legal) });
                    total += reward;
                }
            }
            total as i64
        },
        || {
            let mut total = 0;
            for script in &scripts {
                let mut game = start.clone();
                for &action in script {
                    total += game.step(action).unwrap().reward;
                }
            }
            total
        },
    );
}

/// Random legal actions, to the end of the game.
fn script(mut game: Game2048, seed: u64) -> Vec<usize> {
    let (mut rng, mut actions) = (Rng::new(seed, 1), Vec::new());
    while !game.is_over() {
        let action = rng.below(4) as usize;
        if game.step(action).unwrap().legal {
            actions.push(action);
        }
    }
    actions
}

/// Each call starts from a new deal, so that the recorded actions are legal.
fn batch(contests: &mut Contests, c: &Functions, c_spec: &CStr) {
    let (spec, settings) = (c_spec.to_str().unwrap(), Settings::default());
    let mut batch = Batch::new(&spec.parse().unwrap(), SLOTS, &settings).unwrap();
    let (mut buffers, mut rng) = (batch.buffers(), Rng::new(1, 0));
    let mut script = vec![[0; SLOTS]; STEPS];
    for actions in &mut script {
        batch.random_actions(&mut rng, actions).unwrap();
        batch.step(actions, buffers.output()).unwrap();
    }

    let (mut c_batch, mut c_buffers, slots) = (0, batch.buffers(), SLOTS as i32);
    let idle_steps = settings.max_idle_steps.unwrap_or(0) as i32;
    // SAFETY: the spec ends with a NUL, and the output is writable.
    ok(unsafe { (c.batch_new)(c_spec.as_ptr(), slots, 1, 0, 0, idle_steps, &mut c_batch) });
    contests.run(
        Work {
            group: "C batch",
            case: spec,
            unit: "slot's step",
            count: SLOTS * STEPS,
        },
        || {
            // SAFETY: the seed ends with a NUL.
            ok(unsafe { (c.batch_seed)(c_batch, c"0".as_ptr()) });
            for actions in &script {
                // SAFETY: each buffer has room for every slot, and flags are written as 0 or 1.
                ok(unsafe {
                    (c.batch_step)(
                        c_batch,
                        actions.as_ptr().cast(),
                        c_buffers.observations.as_mut_ptr(),
                        c_buffers.states.as_mut_ptr(),
                        c_buffers.masks.as_mut_ptr().cast(),
                        c_buffers.rewards.as_mut_ptr(),
                        c_buffers.terminated.as_mut_ptr().cast(),
                        c_buffers.truncated.as_mut_ptr().cast(),
                        slots,
                    )
                });
            }
            (c_buffers.observations.clone(), c_buffers.masks.clone())
        },
        || {
            batch.seed(0).unwrap();
            for actions in &script {
                batch.step(actions, buffers.output()).unwrap();
            }
            (buffers.observations.clone(), buffers.masks.clone())
        },
    );
}
