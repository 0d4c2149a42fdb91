//! Stepping allocates nothing. The counting allocator needs a binary of its own.

#[path = "suite/specs.rs"]
mod specs;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use gridrules::batch::Settings;
use gridrules::tetris::Piece;
use gridrules::traits::Rules;
use gridrules::{AnyGame, Batch, Game, Position, Rng, engine};

use self::specs::SPECS;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> u64 {
    // The first choice of a kernel copies an environment variable, once for the process.
    gridrules::kernel_name();
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| drop(black_box(Box::new(0)))), 1);
}

#[test]
fn games_step_advance_reseed_and_clone_without_allocating() {
    let rng = &mut Rng::new(0, 0);
    for spec in SPECS {
        let start: AnyGame = spec.parse().unwrap();
        let play = || {
            for episode in 0..20 {
                let mut game = start.clone();
                game.reseed(1, episode);
                while let Some(action) = game.legal_actions().choose(rng) {
                    game.step(action).unwrap();
                    game.step(0).unwrap();
                    game.advance(300);
                }
            }
        };
        assert_eq!(allocations(play), 0, "{spec}");
    }
}

fn search<R: Rules<Position: Position>>(game: &engine::Game<R>) {
    let (mut position, rng) = (*game.position(), &mut Rng::new(0, 0));
    while let Some(action) = position.distinct_actions().choose(rng) {
        let after = position.afterstate(action).unwrap();
        for outcome in after.outcomes() {
            black_box(after.apply(outcome).unwrap().legal_actions());
        }
        position = after.sample(rng);
    }
}

#[test]
fn positions_are_searched_without_allocating() {
    for spec in SPECS {
        let game: AnyGame = spec.parse().unwrap();
        let count = allocations(|| match &game {
            AnyGame::Game2048(game) => search(game),
            AnyGame::SameGame(game) => {
                black_box(game.position().groups().count());
                search(game);
            }
            AnyGame::Tetris(game) => search(game),
            AnyGame::ResearchTetris(game) => {
                for placement in game.position().placements().iter() {
                    black_box(placement.afterstate());
                }
                search(game);
            }
            AnyGame::GuidelineTetris(game) => {
                for piece in Piece::ALL {
                    let position = game.position().with_queue(&[piece]).unwrap();
                    for placement in position.placements().iter() {
                        black_box(position.place(&placement, piece).unwrap());
                    }
                }
                search(game);
            }
            AnyGame::PlacementTetris(game) => search(game),
            AnyGame::CrossClear(game) => search(game),
            _ => panic!("{spec} needs an arm here"),
        });
        assert_eq!(count, 0, "{spec}");
    }
}

#[test]
fn batches_step_and_reset_without_allocating() {
    const SIZE: usize = 33;
    let mut settings = Settings::default();
    (settings.step_ms, settings.max_episode_steps) = (100, Some(150));
    for spec in SPECS {
        let mut batch = Batch::new(&spec.parse().unwrap(), SIZE, &settings).unwrap();
        let (mut buffers, mut actions, rng) = (batch.buffers(), [0; SIZE], &mut Rng::new(0, 0));
        let run = || {
            for _ in 0..200 {
                batch.random_actions(rng, &mut actions).unwrap();
                batch.step(&actions, buffers.output()).unwrap();
            }
            assert!(batch.progress().all(|slot| slot.episode as u32 > 0));
            batch.reset(&[true; SIZE], buffers.output()).unwrap();
            batch.seed(5).unwrap();
            batch.observe(buffers.output()).unwrap();
        };
        assert_eq!(allocations(run), 0, "{spec}");
    }
}
