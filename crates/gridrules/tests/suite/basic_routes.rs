//! The placement search of Tetris `basic`, against one that tries every key from every pose.

use std::collections::{HashSet, VecDeque};

use gridrules::tetris::{BasicPosition, DROP, LEFT, RIGHT, ROTATE, TICK, TetrisPosition};
use gridrules::{Board, Options, Outcome, Position, Rng, Tetris};

use crate::common::{below, on_each_kernel, sorted};

type Route = ([(i32, i32); 4], Vec<usize>);

/// Each landing with the first of its shortest routes, in the order of those.
fn plain_routes(start: BasicPosition) -> Vec<Route> {
    let (mut routes, mut seen) = (Vec::<Route>::new(), HashSet::from([start]));
    let mut queue = VecDeque::from([(start, vec![])]);
    while let Some((position, keys)) = queue.pop_front() {
        let falling = position.falling().unwrap();
        let (landing, with) = (sorted(falling.landing), |key| [&keys[..], &[key]].concat());
        if routes.iter().all(|route| route.0 != landing) {
            routes.push((landing, with(DROP)));
        }
        let tick = (falling.cells != falling.landing).then_some(TICK);
        for key in [ROTATE, LEFT, RIGHT].into_iter().chain(tick) {
            let next = position
                .afterstate(key)
                .map(|after| after.apply(Outcome::CERTAIN).unwrap());
            queue.extend(
                next.filter(|&next| seen.insert(next))
                    .map(|next| (next, with(key))),
            );
        }
    }
    routes
}

#[test]
fn the_routes_are_those_of_the_plain_search_in_its_order() {
    on_each_kernel(|| {
        let (rng, mut tucks) = (&mut Rng::new(0, 0), 0);
        for seed in 0..100 {
            let (mut rows, percent) = ([[0; 10]; 20], 5 + rng.below(35));
            for row in &mut rows[3 + below(rng, 14)..] {
                row.fill_with(|| u8::from(rng.below(100) < percent));
            }
            let options = Options::new()
                .seed(seed)
                .board(Board::from_rows(rows).unwrap());
            let mut game = Tetris::new(&options).unwrap();
            for _ in 0..below(rng, 12) {
                game.step([LEFT, RIGHT, ROTATE, TICK][below(rng, 4)])
                    .unwrap();
            }
            if game.is_over() {
                continue;
            }
            let routes = game.position().routes(false).into_iter();
            let routes: Vec<_> = routes.map(|(own, keys)| (own.cells(), keys)).collect();
            assert_eq!(routes, plain_routes(*game.position()), "in\n{game}");
            let (position, mut unordered) = (game.position(), game.position().unordered_ratings());
            let ratings = position.ratings(false);
            unordered.sort_by_key(|own| ratings.iter().position(|listed| listed == own));
            assert_eq!(unordered, ratings, "in\n{game}");
            for (rating, (_, keys)) in ratings.iter().zip(&routes) {
                assert_eq!(position.keys(&rating.placement).as_ref(), Some(keys));
            }
            tucks += routes
                .iter()
                .filter(|route| route.1.contains(&TICK))
                .count();
        }
        assert!(tucks > 300, "only {tucks} tucks");
    });
}
