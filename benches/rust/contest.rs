//! Runs two versions of one piece of work under criterion, and keeps their times for a table.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};

pub struct Contests {
    criterion: Criterion,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    unit: &'static str,
    /// Nanoseconds for each unit: the plain side's, then the tuned one's.
    times: [f64; 2],
}

/// Names a piece of work, of which one call does `count` units.
pub struct Work<'a> {
    pub group: &'a str,
    pub case: &'a str,
    pub unit: &'static str,
    pub count: usize,
}

impl Contests {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_millis(500))
            .sample_size(10)
            .nresamples(10_000)
            .configure_from_args();
        Self {
            criterion,
            rows: Vec::new(),
        }
    }

    /// Measures both sides, having checked that their first calls give the same result.
    pub fn run<T: PartialEq + Debug>(
        &mut self,
        work: Work<'_>,
        mut plain: impl FnMut() -> T,
        mut tuned: impl FnMut() -> T,
    ) {
        self.run_in_place(work, (&(), |()| plain()), (&(), |()| tuned()));
    }

    /// The same for work that changes its input. Each call gets a copy, made outside the timing.
    pub fn run_in_place<A: Clone, B: Clone, T: PartialEq + Debug>(
        &mut self,
        work: Work<'_>,
        mut plain: (&A, impl FnMut(&mut A) -> T),
        mut tuned: (&B, impl FnMut(&mut B) -> T),
    ) {
        let name = format!("{}, {}", work.group, work.case);
        assert_eq!(
            plain.1(&mut plain.0.clone()),
            tuned.1(&mut tuned.0.clone()),
            "the two sides of {name} differ"
        );
        let (mut plain, mut tuned) = (timer(plain), timer(tuned));
        if self.measure(&work, "plain", &mut plain) & self.measure(&work, "tuned", &mut tuned) {
            let times =
                alternate(plain, tuned).map(|time| time.as_nanos() as f64 / work.count as f64);
            self.rows.push(Row {
                name,
                unit: work.unit,
                times,
            });
        }
    }

    /// For work too long to repeat: the sides take each part once, in turn. It runs only when named,
    /// as in `cargo bench -- perft`.
    #[allow(dead_code, reason = "not every benchmark program has such work")]
    pub fn run_once<P, T: PartialEq + Debug>(
        &mut self,
        work: Work<'_>,
        parts: &[P],
        plain: impl Fn(&P) -> T,
        tuned: impl Fn(&P) -> T,
    ) {
        if !std::env::args().any(|argument| argument == work.group) {
            return;
        }
        let mut times = [0.0; 2];
        for part in parts {
            let start = Instant::now();
            let expected = plain(part);
            let middle = Instant::now();
            assert_eq!(tuned(part), expected);
            times[0] += (middle - start).as_nanos() as f64 / work.count as f64;
            times[1] += middle.elapsed().as_nanos() as f64 / work.count as f64;
        }
        self.rows.push(Row {
            name: format!("{}, {}", work.group, work.case),
            unit: work.unit,
            times,
        });
    }

    /// Returns whether criterion's filter let this benchmark run.
    fn measure(
        &mut self,
        work: &Work<'_>,
        side: &str,
        mut timed: impl FnMut() -> Duration,
    ) -> bool {
        let mut ran = false;
        let mut group = self.criterion.benchmark_group(work.group);
        group.throughput(Throughput::Elements(work.count as u64));
        group.bench_function(BenchmarkId::new(work.case, side), |bencher| {
            ran = true;
            bencher.iter_custom(|calls| (0..calls).map(|_| timed()).sum());
        });
        group.finish();
        ran
    }

    pub fn print_table(&self) {
        println!("\nKernel: {}\n", gridrules::kernel_name());
        println!(
            "| work | each | plain, ns | tuned, ns | ratio |\n| --- | --- | ---: | ---: | ---: |"
        );
        for Row {
            name,
            unit,
            times: [plain, tuned],
        } in &self.rows
        {
            println!(
                "| {name} | {unit} | {plain:.1} | {tuned:.1} | {:.2} × |",
                plain / tuned
            );
        }
    }
}

/// Times one call on a fresh copy of its input.
fn timer<I: Clone, T>(
    (input, mut call): (&I, impl FnMut(&mut I) -> T),
) -> impl FnMut() -> Duration {
    let mut copy = input.clone();
    move || {
        copy.clone_from(input);
        let start = Instant::now();
        black_box(call(black_box(&mut copy)));
        start.elapsed()
    }
}

/// The median times of calls in turn, so that a shared machine's changing load falls on both alike.
fn alternate(
    mut plain: impl FnMut() -> Duration,
    mut tuned: impl FnMut() -> Duration,
) -> [Duration; 2] {
    let (start, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
    while times[0].len() < 5 || start.elapsed() < Duration::from_secs(1) {
        times[0].push(plain());
        times[1].push(tuned());
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}
