//! Runs two versions of one piece of work under criterion, and keeps their times for a table.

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
    /// Nanoseconds for each unit: the baseline's, then ours.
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
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_secs(1))
            .sample_size(30)
            .nresamples(10_000)
            .configure_from_args();
        Self { criterion, rows: Vec::new() }
    }

    /// Measures both sides, having checked that their first calls give the same result.
    pub fn run<T>(&mut self, work: Work<'_>, mut plain: impl FnMut() -> T, mut tuned: impl FnMut() -> T)
    where
        T: PartialEq + std::fmt::Debug,
    {
        let name = format!("{}, {}", work.group, work.case);
        assert_eq!(plain(), tuned(), "the two sides of {name} differ");
        let times = (self.measure(&work, "plain", plain), self.measure(&work, "tuned", tuned));
        if let (Some(plain), Some(tuned)) = times {
            self.rows.push(Row { name, unit: work.unit, times: [plain, tuned] });
        }
    }

    /// The median of criterion's samples, unless its filter leaves this benchmark out.
    fn measure<T>(&mut self, work: &Work<'_>, side: &str, mut call: impl FnMut() -> T) -> Option<f64> {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(work.group);
        group.throughput(Throughput::Elements(work.count as u64));
        group.bench_function(BenchmarkId::new(work.case, side), |bencher| {
            bencher.iter_custom(|calls| {
                let start = Instant::now();
                for _ in 0..calls {
                    black_box(call());
                }
                let elapsed = start.elapsed();
                samples.push(elapsed.as_nanos() as f64 / (calls as f64 * work.count as f64));
                elapsed
            });
        });
        group.finish();
        samples.sort_by(f64::total_cmp);
        samples.get(samples.len() / 2).copied()
    }

    pub fn print_table(&self) {
        println!("\nKernel: {}\n", gridrules::kernel_name());
        println!("| work | each | plain, ns | tuned, ns | ratio |\n| --- | --- | ---: | ---: | ---: |");
        for Row { name, unit, times: [plain, tuned] } in &self.rows {
            println!("| {name} | {unit} | {plain:.1} | {tuned:.1} | {:.1} × |", plain / tuned);
        }
    }
}
