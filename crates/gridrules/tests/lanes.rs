//! Every kernel's batch against the portable one, which is a loop over the rules.
//!
//! The suite holds them all to the reference. This goes where that cannot: states, time and saves.

#[path = "suite/boards.rs"]
#[allow(dead_code, reason = "the suite uses the rest")]
mod boards;

use gridrules::batch::{Buffers, Settings};
use gridrules::kernel;
use gridrules::{Batch, Board, Rng, Spec};

use crate::boards::{rough_board, scattered};

/// Slots and steps. No size is a multiple of any level's lanes, and the last has two shards.
const RUNS: [(usize, usize); 4] = [(1, 300), (13, 300), (75, 150), (301, 40)];

struct Run {
    kernel: &'static str,
    batch: Batch,
    buffers: Buffers,
    finals: Buffers,
}

impl Run {
    fn new(kernel: &'static str, batch: Batch) -> Self {
        let (buffers, finals) = (batch.buffers(), batch.buffers());
        Self {
            kernel,
            batch,
            buffers,
            finals,
        }
    }

    /// Gives the random actions that would come next.
    fn step(&mut self, actions: &[u32], step: usize) -> Vec<u32> {
        let (batch, buffers) = (&mut self.batch, &mut self.buffers);
        // Whatever is left unwritten shows.
        buffers.observations.fill(99);
        buffers.states.fill(99);
        buffers.rewards.fill(0.5);
        for flags in [
            &mut buffers.masks,
            &mut buffers.terminated,
            &mut buffers.truncated,
        ] {
            flags.fill(step.is_multiple_of(2));
        }
        if step % 50 < 40 {
            batch.step(actions, buffers.output()).unwrap();
        } else {
            let finals = self.finals.finals();
            batch
                .step_and_reset(actions, buffers.output(), finals)
                .unwrap();
        }
        if step.is_multiple_of(7) {
            let mut observed = buffers.clone();
            batch.observe(observed.output()).unwrap();
            assert_eq!(observed, *buffers, "{} at step {step}", self.kernel);
            // This shows every slot by a step in which all rest, even those that are over.
            observed.observations.fill(99);
            let (mut rested, none) = (batch.clone(), vec![false; batch.size()]);
            rested.restart(&none, &|_| None, observed.output()).unwrap();
            assert_eq!(observed, *buffers, "{} resting at {step}", self.kernel);
            assert!(rested.progress().eq(batch.progress()));
            assert_eq!(
                rested.game(step % none.len()),
                batch.game(step % none.len())
            );
        }
        let mut next = vec![0; batch.size()];
        batch
            .random_actions(&mut Rng::new(1, step as u64), &mut next)
            .unwrap();
        next
    }
}

/// Starts from the batch that `make` gives, and halfway goes on from its save.
fn check(name: &str, steps: usize, make: impl Fn() -> Batch) {
    let (mut runs, rng) = (Vec::new(), &mut Rng::new(0, 0));
    kernel::for_each(|kernel| runs.push(Run::new(kernel, make())));
    let num_actions = runs[0].batch.layout().num_actions as u32;
    let mut actions = vec![0; runs[0].batch.size()];
    for step in 0..steps {
        for action in &mut actions {
            if rng.below(8) == 0 {
                *action = rng.below(num_actions);
            }
        }
        let (mut each, mut nexts) = (runs.iter_mut(), Vec::new());
        kernel::for_each(|_| nexts.push(each.next().unwrap().step(&actions, step)));
        let ((plain, tuned), next) = (runs.split_first().unwrap(), nexts.remove(0));
        let save = [steps / 2, steps - 1]
            .contains(&step)
            .then(|| plain.batch.save().unwrap());
        for (run, own_next) in tuned.iter().zip(nexts) {
            let place = format!(
                "{name} in {} slots, {}, step {step}",
                next.len(),
                run.kernel
            );
            assert_eq!(run.buffers, plain.buffers, "{place}");
            assert_eq!((&run.finals, &own_next), (&plain.finals, &next), "{place}");
            assert!(run.batch.progress().eq(plain.batch.progress()), "{place}");
            let slot = step % next.len();
            assert_eq!(run.batch.game(slot), plain.batch.game(slot), "{place}");
            if step.is_multiple_of(9) {
                assert_eq!(run.batch.positions(), plain.batch.positions(), "{place}");
            }
            if let Some(save) = &save {
                assert_eq!(run.batch.save().unwrap(), *save, "{place}");
            }
        }
        if let Some(save) = save {
            let mut runs = runs.iter_mut();
            kernel::for_each(|_| runs.next().unwrap().batch = Batch::load(&save).unwrap());
        }
        actions = next;
    }
}

fn check_spec(spec: &Spec, settings: &Settings) {
    for (size, steps) in RUNS {
        check(&spec.to_string(), steps, || {
            Batch::new(spec, size, settings).unwrap()
        });
    }
}

/// Each spec as it is, then with limits on its steps and with time passing.
fn check_specs(specs: &[&str]) {
    let mut limited = Settings::default();
    (limited.max_episode_steps, limited.max_idle_steps) = (Some(33), Some(5));
    for (spec, step_ms) in specs.iter().zip([170, 9000, 16].into_iter().cycle()) {
        limited.step_ms = step_ms;
        check_spec(&spec.parse().unwrap(), &Settings::default());
        check_spec(&spec.parse().unwrap(), &limited);
    }
}

/// Random given boards, but for those on which no game can start.
fn check_boards(spec: &str, count: usize, mut board: impl FnMut(&mut Rng) -> Board) {
    let (rng, mut playable) = (&mut Rng::new(2, 0), 0);
    for number in 0..count {
        let (mut spec, mut settings): (Spec, _) = (spec.parse().unwrap(), Settings::default());
        spec.options = spec.options.board(board(rng));
        settings.step_ms = [0, 0, 300][number % 3];
        if Batch::new(&spec, 1, &settings).is_ok() {
            playable += 1;
            check(&format!("{spec:?}"), 60, || {
                Batch::new(&spec, 67, &settings).unwrap()
            });
        }
    }
    assert!(2 * playable > count, "most boards of {spec} were refused");
}

#[test]
fn twenty48() {
    check_specs(&["2048", "2048(rows=2,cols=8)", "2048(rows=5,cols=5)"]);
    for lowest in [1, 7, 14, 23, 30, 38] {
        check_boards("2048", 3, |rng| {
            Board::new(4, 4, &scattered(16, lowest..=lowest + 2, rng)).unwrap()
        });
    }
}

#[test]
fn samegame() {
    // On so small a board, some deals are over from the start and some games are won.
    check_specs(&["samegame(preset=standard,rows=2,cols=3,colors=3)"]);
    for spec in [
        "samegame(preset=standard)",
        "samegame",
        "samegame(preset=standard,rows=16,cols=16,colors=2)",
        "samegame(rows=16,cols=16,colors=1)",
        "samegame(rows=16,cols=1,colors=2)",
        "samegame(rows=1,cols=16,colors=2)",
        "samegame(preset=standard,rows=7,cols=9,colors=9)",
        "samegame(rows=3,cols=18,colors=4)",
    ] {
        for size in [1, 2, 19] {
            check(spec, 150, || {
                Batch::new(&spec.parse().unwrap(), size, &Settings::default()).unwrap()
            });
        }
    }
    // A given board may hold more colours than are dealt.
    check_boards("samegame(colors=2)", 2, |rng| {
        let cells: Vec<u8> = (0..72).map(|_| 6 + rng.below(4) as u8).collect();
        Board::new(8, 9, &cells).unwrap()
    });
}

#[test]
fn crossclear() {
    check_specs(&[
        "crossclear",
        "crossclear(level=19,colors=2)",
        "crossclear(rows=4,cols=5,colors=2)",
        "crossclear(rows=1,cols=32,colors=3)",
        "crossclear(rows=17,cols=16,colors=16)",
        "crossclear(rows=32,cols=3)",
    ]);
    check_boards("crossclear", 4, |rng| {
        Board::new(12, 21, &scattered(252, 13..=16, rng)).unwrap()
    });
}

#[test]
fn tetris_basic() {
    check_specs(&["tetris", "tetris(seed=1)"]);
    check_boards("tetris", 12, |rng| {
        rough_board(20, 10, 3 + rng.below(14) as usize, rng)
    });
}

#[test]
fn tetris_research() {
    check_specs(&[
        "tetris(preset=research)",
        "tetris(preset=research,rows=10)",
        "tetris(preset=research,rows=6,cols=4)",
        "tetris(preset=research,rows=32,cols=16)",
        "tetris(preset=research,rows=4,cols=7)",
    ]);
    check_boards("tetris(preset=research)", 8, |rng| {
        rough_board(20, 10, rng.below(16) as usize, rng)
    });
}

#[test]
fn tetris_guideline() {
    check_specs(&[
        "tetris(preset=guideline)",
        "tetris(preset=guideline,level=2)",
        "tetris(preset=guideline,level=14)",
        "tetris(preset=guideline,kicks=srs+,half_turns=true,max_piece_ms=400,queue=TIOLJSZIITTOO)",
    ]);
    for spec in [
        "tetris(preset=guideline)",
        "tetris(preset=guideline,half_turns=true,max_piece_ms=900)",
        "tetris(preset=guideline,kicks=srs+,half_turns=true)",
    ] {
        check_boards(spec, 6, |rng| {
            rough_board(40, 10, 20 + rng.below(12) as usize, rng)
        });
    }
}

#[test]
fn tetris_league() {
    check_specs(&["tetris(preset=guideline,rules=league,chain=300)"]);
    for spec in [
        "tetris(preset=guideline,rules=league,combo=1,chain=6)",
        "tetris(preset=guideline,rules=league,combo=3,kicks=srs,half_turns=false)",
    ] {
        check_boards(spec, 6, |rng| {
            rough_board(40, 10, 12 + rng.below(16) as usize, rng)
        });
    }
}

#[test]
fn modern_tetris() {
    for spec in [
        "tetris(preset=guideline,queue=TTIIOO,bag=SZ,hold=L,combo=3,back_to_back=true)",
        "tetris(preset=guideline,queue=TTIIOOL,kicks=srs+)",
        "tetris(preset=placements)",
    ] {
        check(spec, 100, || {
            Batch::new(&spec.parse().unwrap(), 13, &Settings::default()).unwrap()
        });
    }
}
