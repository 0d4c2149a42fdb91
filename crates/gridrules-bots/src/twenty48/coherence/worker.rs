//! One thread's part of a generation. Each plays all the same games, but holds only some tuples.

use std::hint::select_unpredictable;

use gridrules::Rng;
use prefetch_index::prefetch_index;

use super::super::endgame;
use super::super::network::{SYMMETRIES, Symmetries, TUPLE_SIZE};
use super::super::packed::Packed;
use super::exchange::{Exchange, Sums};
use super::{Drill, LANES, Lane, Record, Settings};
use crate::CurvePoint;

const GAMES_A_GENERATION: u64 = 32;
/// A board learns this many moves later, from the errors of those.
const DELAY: usize = 4;
/// A board's weights share its error by their rates, with this much left over. So it learns nearly
/// all of the error while some weight is new, and little once all have settled.
const UNLEARNT: f32 = 2.0;
/// Keeps every weight finite, whatever the options.
const LARGEST_ERROR: f32 = 250_000.0;
/// A drill tries a random slide once in so many moves, if its value is [`NEAR`] the best. A search
/// will ask about those boards too.
const MOVES_A_TRIAL: u32 = 10;
const NEAR: f32 = 10_000.0;

/// The places of one board's weights in one tuple.
type Places = [u32; SYMMETRIES];

#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub(super) rate: f32,
    pub(super) lateness: f32,
    pub(super) settings: Settings,
    pub(super) drill: Option<&'a Drill>,
}

/// One tuple's weights, and where each lane's boards meet them.
pub(super) struct Share<'a> {
    tuple: usize,
    weights: &'a mut [f32; TUPLE_SIZE],
    records: &'a mut [Record; TUPLE_SIZE],
    slides: [[Places; 4]; LANES],
    past: [[Places; DELAY]; LANES],
    /// Those of the board that is due to learn.
    rates: [[f32; SYMMETRIES]; LANES],
}

impl<'a> Share<'a> {
    pub(super) fn new(tuple: usize, weights: &'a mut [f32], records: &'a mut [Record]) -> Self {
        Self {
            tuple,
            weights: weights.try_into().expect("they are one tuple's"),
            records: records.try_into().expect("they are one tuple's"),
            slides: Default::default(),
            past: Default::default(),
            rates: Default::default(),
        }
    }

    #[inline(always)]
    fn sum(&self, places: &Places) -> f32 {
        total(places.map(|place| self.weights[place as usize % TUPLE_SIZE]))
    }

    #[inline]
    fn sums(&mut self, choices: &[Choices; LANES], due: usize) -> Sums {
        let mut sums = Sums::default();
        for (lane, sums) in sums.iter_mut().enumerate() {
            for (sum, places) in sums
                .iter_mut()
                .zip(&self.slides[lane][..choices[lane].count])
            {
                *sum = self.sum(places);
            }
            for place in self.past[lane][(due + 1) % DELAY] {
                prefetch_index(&self.records[..], place as usize);
            }
            let places = &self.past[lane][due];
            let records = places.map(|place| self.records[place as usize % TUPLE_SIZE]);
            self.rates[lane] = records.map(|[errors, size, _]| {
                // Errors that agree in sign keep a weight learning. A new one has the full rate.
                let coherence = (errors.abs() + 1e-9) / (size + 1e-9);
                coherence * (coherence + 0.15)
            });
            (sums[4], sums[5]) = (self.sum(places), total(self.rates[lane]));
        }
        sums
    }

    #[inline(always)]
    fn learn(&mut self, lane: usize, due: usize, error: f32, step: f32, course: &Course) {
        let kept = 1.0 - course.settings.forgetting;
        for (place, rate) in self.past[lane][due].into_iter().zip(self.rates[lane]) {
            let (place, change) = (place as usize % TUPLE_SIZE, step * rate);
            self.weights[place] += change;
            let [errors, size, changes] = &mut self.records[place];
            *errors = *errors * kept + error;
            *size = *size * kept + error.abs();
            *changes += change * course.lateness;
        }
    }
}

#[inline(always)]
fn total([a, b, c, d, e, f, g, h]: [f32; SYMMETRIES]) -> f32 {
    ((a + b) + (c + d)) + ((e + f) + (g + h))
}

/// A board's legal slides, with their points.
#[derive(Clone, Copy, Default)]
struct Choices {
    slides: [(Packed, f32); 4],
    count: usize,
}

/// An afterstate that waits to learn.
#[derive(Clone, Copy)]
struct Pupil {
    /// Its value when it was chosen, plus its part of each error since.
    target: f32,
    /// Its part of the next error.
    trace: f32,
}

#[derive(Clone, Copy, Default)]
struct Past {
    /// By the round, as the places are.
    pupils: [Option<Pupil>; DELAY],
    last_value: f32,
}

pub(super) struct Worker<'a> {
    shares: Vec<Share<'a>>,
    lanes: [Lane; LANES],
    past: [Past; LANES],
    rng: Rng,
    course: Course<'a>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        shares: Vec<Share<'a>>,
        lanes: [Lane; LANES],
        rng: Rng,
        course: Course<'a>,
    ) -> Self {
        Self {
            shares,
            lanes,
            past: Default::default(),
            rng,
            course,
        }
    }

    /// Gives the games that are under way at the end, whose last few boards never learn, and what
    /// each of those that ended adds to the curve.
    pub(super) fn run(mut self, exchange: &Exchange) -> ([Lane; LANES], Vec<CurvePoint>) {
        let (mut ended, mut games, mut round) = (Vec::new(), 0, 0);
        let (settings, drill) = (self.course.settings, self.course.drill);
        let mut choices = std::array::from_fn(|lane| self.look(lane));
        while games < GAMES_A_GENERATION {
            let due = round as usize % DELAY;
            for share in &mut self.shares {
                exchange.post(round, share.tuple, &share.sums(&choices, due));
            }
            for (lane, totals) in exchange.totals(round).into_iter().enumerate() {
                if !self.learn_and_play(lane, due, &choices[lane], totals) {
                    let game = self.lanes[lane].end(settings, drill, &mut self.rng);
                    games += game.games;
                    ended.push(game);
                }
                // Its weights arrive while the other lanes learn.
                choices[lane] = self.look(lane);
            }
            round += 1;
        }
        (self.lanes, ended)
    }

    /// Finds a lane's slides, and starts to load their weights.
    #[inline(always)]
    fn look(&mut self, lane: usize) -> Choices {
        let (board, mut choices) = (self.lanes[lane].board, Choices::default());
        for slide in board.slides() {
            choices.slides[choices.count % 4] = slide;
            choices.count += usize::from(slide.0 != board);
        }
        for (slide, &(slid, _)) in choices.slides[..choices.count].iter().enumerate() {
            let symmetries = match self.course.drill {
                Some(_) => endgame::symmetries(slid),
                None => Symmetries::of(slid),
            };
            for share in &mut self.shares {
                let places = symmetries.places(share.tuple);
                places
                    .into_iter()
                    .for_each(|at| prefetch_index(&share.weights[..], at as usize));
                share.slides[lane][slide] = places;
            }
        }
        choices
    }

    /// Gives whether the game goes on.
    #[inline(always)]
    fn learn_and_play(
        &mut self,
        lane: usize,
        due: usize,
        choices: &Choices,
        totals: [f32; 6],
    ) -> bool {
        let [values @ .., due_value, due_rates] = totals;
        let (course, slides) = (self.course, &choices.slides[..choices.count]);
        let wins = |slide: usize| course.drill.is_some() && endgame::is_won(slides[slide].0);
        let value = |slide: usize| match wins(slide) {
            true => slides[slide].1 + endgame::PRIZE,
            false => slides[slide].1 + values[slide],
        };
        let (mut best, mut most) = (0, f32::MIN);
        for (slide, value) in (0..slides.len()).map(value).enumerate() {
            (best, most) = select_unpredictable(value > most, (slide, value), (best, most));
        }
        let mut played = best;
        if course.drill.is_some() && slides.len() > 1 && self.rng.below(MOVES_A_TRIAL) == 0 {
            let other = self.rng.below(slides.len() as u32) as usize;
            played = if most - value(other) < NEAR {
                other
            } else {
                best
            };
        }
        let is_alive = !slides.is_empty() && !wins(played);
        let outcome = if slides.is_empty() { 0.0 } else { most };
        // What follows a trial says nothing of the boards before it, as in Watkins's Q(λ).
        let decay = if is_alive && played == best {
            course.settings.decay
        } else {
            0.0
        };
        let past = &mut self.past[lane];
        for pupil in past.pupils.iter_mut().flatten() {
            pupil.target += pupil.trace * (outcome - past.last_value);
            pupil.trace *= decay;
        }
        if let Some(pupil) = past.pupils[due].take() {
            let error = (pupil.target - due_value).clamp(-LARGEST_ERROR, LARGEST_ERROR);
            let step = course.rate * error / (due_rates + UNLEARNT);
            for share in &mut self.shares {
                share.learn(lane, due, error, step, &course);
            }
        }
        if is_alive {
            let ((slid, points), target) = (slides[played], values[played]);
            (past.pupils[due], past.last_value) = (Some(Pupil { target, trace: 1.0 }), target);
            for share in &mut self.shares {
                share.past[lane][due] = share.slides[lane][played];
            }
            self.lanes[lane].play(slid, points, course.settings.spawns, &mut self.rng);
        }
        is_alive
    }
}
