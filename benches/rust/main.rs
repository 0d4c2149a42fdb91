//! `cargo bench`: each tuned path beside the plain reference, then a table of the ratios.

mod batches;
mod contest;
mod games;
mod kernels;
mod placements;

fn main() {
    let mut contests = contest::Contests::new();
    kernels::slides(&mut contests);
    kernels::flood_fill(&mut contests);
    kernels::line_clear(&mut contests);
    kernels::cross_scan(&mut contests);
    games::random_games(&mut contests);
    batches::batches(&mut contests);
    placements::features(&mut contests);
    placements::perft(&mut contests);
    contests.print_table();
}
