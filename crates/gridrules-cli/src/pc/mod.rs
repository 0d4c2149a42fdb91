//! `gridrules pc`.

mod report;

use std::collections::HashSet;
use std::ffi::OsString;

use anyhow::{Context, Result, ensure};
use gridrules::{AnyGame, Replay, Spec, notation};
use gridrules_bots::perfect::{self, Chance, MAX_ROWS, Pattern, PerfectClear, Queue, Settings};

use crate::arguments::{page, whole};
use crate::{boards, signals, streams, terminal};

const EMPTY_ROW: &str = "..........";
/// The orders of a bag. A board may have fewer solutions than are wanted, over millions of queues.
const MOST_QUEUES_TRIED: usize = 5040;

#[derive(clap::Args)]
pub struct Args {
    /// A file, a fumen, the rows themselves, or the word empty [default: stdin]
    board: Option<OsString>,
    /// The pieces, as in TIO, or a pattern such as "I,*p4" [default: those that the board's text names]
    #[arg(long, value_name = "PATTERN")]
    queue: Option<String>,
    /// The piece in hold
    #[arg(long, value_name = "PIECE")]
    hold: Option<String>,
    /// Never use hold
    #[arg(long, conflicts_with = "hold")]
    no_hold: bool,
    /// The most rows to clear [default: 4, or the fewest that the stack needs]
    #[arg(long, value_name = "N", value_parser = whole(1..=MAX_ROWS))]
    rows: Option<usize>,
    /// The Tetris whose turns count, such as "tetris(kicks=srs+,half_turns=true)" [default: guideline]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// The page of a fumen, from 1
    #[arg(long, value_name = "N", value_parser = page())]
    page: Option<usize>,
    /// How many solutions to show
    #[arg(long, value_name = "N", default_value = "3", value_parser = whole(0..=1_000_000_usize))]
    solutions: usize,
    /// Show every solution of every queue
    #[arg(long, conflicts_with = "solutions")]
    all: bool,
    /// List the queues that fail
    #[arg(long)]
    failures: bool,
    /// How many threads search
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(1..=256_usize))]
    threads: usize,
    /// Print JSON, with rows and columns counted from 0
    #[arg(long)]
    json: bool,
}

/// A position, and the queues to try in it.
struct Question {
    /// With the board.
    spec: Spec,
    game: AnyGame,
    pattern: Pattern,
    /// The pattern as it was written.
    pieces: String,
    settings: Settings,
}

struct Answer {
    chance: Chance,
    /// Why no queue of the pattern's length could clear.
    reason: Option<String>,
    solutions: Vec<Solution>,
}

struct Solution {
    /// The first that has it.
    queue: Queue,
    clear: PerfectClear,
    fumen: String,
}

pub fn main(args: &Args) -> Result<()> {
    let question = Question::new(args)?;
    let limit = (!args.all).then_some(args.solutions);
    let answer = signals::deferred(|| signals::stoppable(|| question.answer(limit)))?;
    match args.json {
        true => streams::say_json(&report::as_json(&question, &answer, args)),
        false => streams::say(report::in_words(&question, &answer, args)),
    }
}

/// The game of the flags, which is checked before a board is asked for.
fn rules(args: &Args) -> Result<Spec> {
    let mut spec: Spec = args.game.as_deref().unwrap_or("tetris").parse()?;
    let preset = spec.options.get("preset").unwrap_or("guideline").to_owned();
    if spec.name == "tetris" {
        spec.options = spec.options.preset(&preset);
    }
    ensure!(
        matches!(
            AnyGame::new(&spec)?,
            AnyGame::GuidelineTetris(_) | AnyGame::PlacementTetris(_)
        ),
        "--game must be tetris with the preset guideline or placements, not {spec}"
    );
    if let Some(piece) = &args.hold {
        spec.options = spec.options.set("hold", piece);
        AnyGame::new(&spec)?;
    }
    Ok(spec)
}

impl Question {
    fn new(args: &Args) -> Result<Self> {
        let rules = rules(args)?;
        let given: Option<Pattern> = args.queue.as_deref().map(str::parse).transpose()?;
        let read = |text: &str| Ok(notation::read_spec(text, &rules, None, args.page)?);
        let spec = match args.board.as_deref() {
            Some(word) if word.eq_ignore_ascii_case("empty") => read(EMPTY_ROW),
            board => boards::read_argument(board, read),
        }?;
        let named = spec.options.get("queue").map(str::to_uppercase);
        let pieces = (args.queue.clone().or(named)).context(
            r#"which pieces come? Give them as in --queue TIO, or as a pattern such as --queue "*p7""#,
        )?;
        let mut question = Self {
            game: AnyGame::new(&spec)?,
            spec,
            pattern: given.map_or_else(|| pieces.parse(), Ok)?,
            pieces,
            settings: Settings::default(),
        };
        (question.settings.hold, question.settings.threads) = (!args.no_hold, args.threads);
        match args.rows {
            Some(rows) => question.settings.rows = rows,
            None => question.fit_rows()?,
        }
        Ok(question)
    }

    /// Raises the rows to the fewest that pieces could fill, if any could.
    fn fit_rows(&mut self) -> Result<()> {
        let mut settings = self.settings.clone();
        while settings.rows <= MAX_ROWS {
            if perfect::why_no_clear(&self.game, usize::MAX, &settings)?.is_none() {
                self.settings = settings;
                break;
            }
            settings.rows += 1;
        }
        Ok(())
    }

    fn answer(&self, limit: Option<usize>) -> Result<Answer> {
        let queues = self.pattern.queues()?;
        let bar = terminal::progress_bar(queues.len() as u64, "queues");
        let progress = |share| bar.set_position((share * queues.len() as f64) as u64);
        let chance =
            perfect::perfect_clear_chance(&self.game, &self.pattern, &self.settings, progress)?;
        drop(bar);
        // Both are in the pattern's order.
        let mut failures = chance.failures.iter().peekable();
        let clearing = (queues.into_iter()).filter(|own| failures.next_if_eq(&own).is_none());
        let most = limit.map_or(usize::MAX, |_| MOST_QUEUES_TRIED);
        Ok(Answer {
            solutions: self.solutions(clearing.take(most).collect(), limit)?,
            reason: perfect::why_no_clear(&self.game, self.pattern.pieces(), &self.settings)?,
            chance,
        })
    }

    /// Distinct ones, from the first of these queues.
    fn solutions(&self, queues: Vec<Queue>, limit: Option<usize>) -> Result<Vec<Solution>> {
        let bar = terminal::progress_bar(queues.len() as u64, "queues' solutions");
        let (mut solutions, mut seen) = (Vec::new(), HashSet::new());
        for queue in bar.wrap_iter(queues.into_iter()) {
            let wanted = limit.map_or(usize::MAX, |limit| limit - solutions.len());
            if wanted == 0 {
                break;
            }
            let mut spec = self.spec.clone();
            spec.options = spec.options.set("queue", queue);
            let mut settings = self.settings.clone();
            settings.known_pieces = Some(queue.pieces().count());
            let clears = perfect::perfect_clears(&AnyGame::new(&spec)?, limit, &settings)?;
            let is_new = |clear: &PerfectClear| seen.insert(clear.board.cells().to_vec());
            for clear in clears.into_iter().filter(is_new).take(wanted) {
                signals::check()?;
                let fumen = fumen(&spec, &clear)?;
                solutions.push(Solution {
                    queue,
                    clear,
                    fumen,
                });
            }
        }
        Ok(solutions)
    }
}

fn fumen(spec: &Spec, clear: &PerfectClear) -> Result<String> {
    let mut replay = Replay::new(spec)?;
    for &placement in &clear.placements {
        replay.play(placement.into())?;
    }
    Ok(notation::replay_fumen(&replay)?)
}
