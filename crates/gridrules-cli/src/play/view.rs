//! Lays out the screen: the board, its figures, the keys and a line of news.

use gridrules::tetris::{GuidelinePosition, Piece, Placement, RuleSet, Spin};
use gridrules::words::grouped;
use gridrules::{AnyGame, AnyPosition, Game};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::console::{Console, Prompt};
use super::duel::Duel;
use super::keys::{self, Entry};
use super::pictures::{self, POINTING_CELL_WIDTH};
use super::text::{Block, faint, gap, side_by_side, strong, width, wrapped};

/// Room for the longest seed, so that the well stays put.
const FIGURES_WIDTH: usize = 20;
/// What two wells and the previews leave of 80 columns for each player's figures.
const PANEL_WIDTH: usize = 12;
const MATCH_KEYS: &str = "left right move, up z turn, down one row, space drop, c hold";

/// What a window shows: blocks in its middle, one under another, and a status line.
#[derive(PartialEq)]
pub struct Page {
    parts: Vec<Block>,
    status: Line<'static>,
    window: (usize, usize),
}

impl Page {
    pub fn new(console: &Console, size: Size) -> Self {
        let window = (size.width.into(), size.height.into());
        let page = |parts| Self {
            parts,
            status: status(console, window.0),
            window,
        };
        if console.prompt == Some(Prompt::Help) {
            return page(vec![help(console)]);
        }
        if let Some(duel) = &console.duel {
            return page(vec![versus(console, duel)]);
        }
        if keys::is_tetris(console.game()) {
            return page(vec![tetris(console)]);
        }
        let roomy = page(under_banner(console, true));
        if roomy.fits() {
            roomy
        } else {
            page(under_banner(console, false))
        }
    }

    /// Why the window does not do, if it does not.
    pub fn complaint(&self) -> Option<String> {
        let ((columns, rows), (width, height)) = (self.needs(), self.window);
        (!self.fits()).then(|| {
            format!("the window is too small: this needs {columns} x {rows} (columns x rows), and it is {width} x {height}")
        })
    }

    /// The cell of SameGame or Cross Clear that is drawn at a place.
    pub fn cell_at(&self, game: &AnyGame, x: usize, y: usize) -> Option<usize> {
        let (left, top) = (
            self.indent(width(self.parts.get(1)?)),
            self.top() + self.parts[0].len(),
        );
        let (row, col) = (
            y.checked_sub(top + 1)?,
            x.checked_sub(left + 1)? / POINTING_CELL_WIDTH,
        );
        (row < game.rows() && col < game.cols()).then(|| row * game.cols() + col)
    }

    fn needs(&self) -> (usize, usize) {
        let columns = self.parts.iter().map(width).max().unwrap_or(0);
        (columns, self.parts.iter().map(Vec::len).sum::<usize>() + 1)
    }

    fn fits(&self) -> bool {
        let (columns, rows) = self.needs();
        columns <= self.window.0 && rows <= self.window.1
    }

    fn top(&self) -> usize {
        self.window.1.saturating_sub(self.needs().1) / 2
    }

    fn indent(&self, width: usize) -> usize {
        self.window.0.saturating_sub(width) / 2
    }
}

impl Widget for &Page {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if let Some(mut complaint) = self.complaint() {
            complaint[..1].make_ascii_uppercase();
            return Paragraph::new(complaint)
                .wrap(Wrap { trim: true })
                .render(area, buffer);
        }
        let (mut rows, status) = (area.rows().skip(self.top()), vec![self.status.clone()]);
        for part in self.parts.iter().chain([&status]) {
            let left = self.indent(width(part)) as u16;
            for (line, row) in part.iter().zip(&mut rows) {
                buffer.set_line(left, row.y, line, row.width.saturating_sub(left));
            }
        }
    }
}

fn title(game: &AnyGame) -> &'static str {
    match game {
        AnyGame::Game2048(_) => "2048",
        AnyGame::SameGame(_) => "SameGame",
        AnyGame::CrossClear(_) => "Cross Clear",
        _ => "Tetris",
    }
}

/// The game's own, without the count of moves where lines or a clock are what matters.
fn figures(game: &AnyGame) -> Vec<(&'static str, String)> {
    let mut figures = game.figures();
    if let Some(rows) = game.rows_cleared() {
        figures.retain(|(name, _)| !["Moves", "Lines"].contains(name));
        figures.insert(1, ("Lines", grouped(rows)));
        if let Some(own) = game.any_position().guideline() {
            figures.push(("Attack", grouped(own.attack())));
            let has_chain = own.rule_set().counts_chain();
            figures.extend(has_chain.then(|| ("Chain", grouped(own.chain()))));
        }
    } else if game.has_clock() {
        figures.retain(|(name, _)| *name != "Moves");
    }
    figures
}

fn under_banner(console: &Console, is_roomy: bool) -> Vec<Block> {
    let game = console.game();
    let mut banner = Line::from(strong(title(game)));
    for (name, value) in figures(game) {
        banner
            .spans
            .extend([faint(format!("  {name} ")), strong(value)]);
    }
    let board = match console.session.cursor() {
        Some(_) => pictures::pointing_board(&console.session, console.is_players_turn()),
        None => pictures::sliding_board(game, is_roomy),
    };
    let entries = keys::main_commands(is_roomy && game.has_clock()).into_iter();
    let keys = entries.flat_map(|(key, name)| [gap(2), strong(key), faint(format!(" {name}"))]);
    let seed = faint(format!("Seed {}", game.seed()));
    vec![
        vec![banner],
        board,
        vec![seed.into()],
        vec![keys.skip(1).collect()],
    ]
}

fn tetris(console: &Console) -> Block {
    let (session, game) = (&console.session, console.game());
    let aimed = if console.bot_plays() {
        None
    } else {
        session.aimed()
    };
    let position = game.any_position();
    let mut left: Block = vec![strong(title(game)).into(), gap(FIGURES_WIDTH).into()];
    if let Some(position) = position.guideline() {
        let held = match aimed.as_ref().is_some_and(Placement::holds) {
            true => position.falling().map(|falling| falling.piece),
            false => position.held(),
        };
        left.push(faint("Hold").into());
        left.extend(pictures::piece(held));
        left.push(Line::default());
    }
    for (name, value) in figures(game) {
        left.push(vec![faint(format!("{name:<7}")), strong(value)].into());
    }
    left.extend(
        [
            gap(0),
            faint("Seed"),
            faint(game.seed().to_string()),
            gap(0),
        ]
        .map(Line::from),
    );
    left.extend(
        position
            .guideline()
            .into_iter()
            .flat_map(|own| feats(own, session.last_placement()))
            .map(|feat| strong(feat).into()),
    );
    let keys = [
        keys::moves(session),
        vec![("", "")],
        keys::main_commands(true),
    ]
    .concat();
    side_by_side(
        [
            left,
            pictures::well(game, session.hint(), aimed),
            previews(&position),
            key_table(&keys),
        ],
        2,
    )
}

/// The player's well and the opponent's, each with its figures on the outside.
fn versus(console: &Console, duel: &Duel) -> Block {
    let (session, versus) = (&console.session, &duel.versus);
    let position = session.game().any_position();
    let own = position.guideline().expect("a match is of guideline");
    let figure = |(name, value): (&str, String)| -> Block {
        match PANEL_WIDTH.checked_sub(name.len() + value.len()) {
            Some(room @ 1..) => vec![vec![faint(name), gap(room), strong(value)].into()],
            _ => [vec![faint(name).into()], wrapped(&value, PANEL_WIDTH)].concat(),
        }
    };
    let heading = |name: &str| vec![strong(name).into(), gap(PANEL_WIDTH).into()];
    let [own_figures, their_figures] =
        (versus.figures()).map(|all| all.into_iter().flat_map(figure));

    let mut left: Block = heading("You");
    left.extend(own_figures);
    left.extend([Line::default(), faint("Hold").into()]);
    left.extend(pictures::piece(own.held()));
    left.push(Line::default());
    let last = session.last_placement();
    for feat in feats(own, last.or(versus.turns().last().map(|turn| turn[0]))) {
        left.extend(wrapped(&feat, PANEL_WIDTH));
    }

    let mut right: Block = heading(&duel.bots_name);
    right.extend(their_figures);
    right.push(Line::default());
    right.extend(figure(("Turns", grouped(versus.turns().len()))));
    right.extend(figure(("Seed", session.game().seed().to_string())));
    right.push(Line::default());
    right.extend(key_table(&keys::main_commands(true)));

    let waiting = versus.defences().each_ref().map(|own| own.waiting_rows());
    let own_well = pictures::well(session.game(), session.hint(), None);
    let their_well = pictures::well(&versus.games()[1], None, None);
    side_by_side(
        [
            left,
            pictures::with_meter(own_well, waiting[0]),
            previews(&position),
            pictures::with_meter(their_well, waiting[1]),
            right,
        ],
        1,
    )
}

fn previews(position: &AnyPosition) -> Block {
    let (heading, pieces) = match position {
        AnyPosition::Tetris(own) => ("Next", vec![own.next_piece()]),
        AnyPosition::ResearchTetris(own) => ("Piece", vec![own.piece()]),
        _ => (
            "Next",
            position
                .guideline()
                .into_iter()
                .flat_map(GuidelinePosition::queue)
                .collect(),
        ),
    };
    let mut block = vec![faint(heading).into()];
    for piece in pieces {
        block.extend(pictures::piece(Some(piece)));
        block.push(Line::default());
    }
    block
}

/// What the last piece achieved. A save does not say which piece that was.
fn feats(position: &GuidelinePosition, last: Option<Placement>) -> Vec<String> {
    let Some(lock) = position.last_lock() else {
        return Vec::new();
    };
    let only_piece = (position.rule_set() == RuleSet::Guideline).then_some(Piece::T);
    let spin = match (lock.spin, last.map(|last| last.piece()).or(only_piece)) {
        (Spin::None, _) => String::new(),
        (Spin::Mini, Some(piece)) => format!("Mini {}-spin", piece.letter()),
        (Spin::Mini, None) => "Mini spin".into(),
        (Spin::Full, _) => "T-spin".into(),
    };
    let clear = ["", "Single", "Double", "Triple", "Tetris"][usize::from(lock.rows).min(4)];
    let (name, combo) = (
        format!("{spin} {clear}").trim().to_owned(),
        position.combo(),
    );
    let feats = [
        (!name.is_empty()).then_some(name),
        lock.back_to_back.then(|| "Back-to-back".into()),
        (combo > 1).then(|| format!("{combo} clears in a row")),
        lock.perfect.then(|| "Perfect clear".into()),
    ];
    feats.into_iter().flatten().collect()
}

fn status(console: &Console, columns: usize) -> Line<'static> {
    let (state, mut news) = match (console.prompt, state(console)) {
        (Some(Prompt::Help), _) => return faint("Any key goes back").into(),
        (Some(Prompt::NewGame), _) => (
            "New game?",
            "n again gives this one up, another key goes on".into(),
        ),
        (None, (state, _)) if !console.message.is_empty() => (state, console.message.clone()),
        (None, state) => state,
    };
    let mut line = Line::default();
    if !state.is_empty() {
        line.spans
            .extend([strong(format!(" {state} ")).reversed(), gap(1)]);
    }
    let room = columns.saturating_sub(line.width());
    if news.chars().count() > room {
        news = news
            .chars()
            .take(room.saturating_sub(3))
            .chain("...".chars())
            .collect();
    }
    line.push_span(news);
    line
}

/// A word for the state of play, and what can be done in it.
fn state(console: &Console) -> (&'static str, String) {
    let (session, game) = (&console.session, console.game());
    if let Some(duel) = console.duel.as_ref().filter(|_| console.is_over()) {
        let state = match duel.versus.winner() {
            Some(0) => "You won",
            Some(_) => "You lost",
            None => "Draw",
        };
        (state, "n new match, u undo, q quit".into())
    } else if console.is_over() {
        let onward = match game {
            AnyGame::CrossClear(_) if game.is_won() => "next level",
            AnyGame::CrossClear(_) => "try again",
            _ => "new game",
        };
        let state = if game.is_won() {
            "You won"
        } else {
            "Game over"
        };
        (state, format!("n {onward}, u undo, q quit"))
    } else if session.is_paused() {
        ("Paused", "p goes on".into())
    } else if console.bot_plays() {
        (
            "Bot playing",
            format!(
                "{} a second: + faster, - slower, b takes over",
                console.speed
            ),
        )
    } else if console.awaits_opponent() {
        ("", "Your opponent is thinking...".into())
    } else if console.is_thinking() {
        ("", "Thinking...".into())
    } else if let Some(hint) = session.hint() {
        ("", format!("Hint: {}", hint.words))
    } else if session.is_waiting() {
        ("Waiting", "The clock starts with your next move".into())
    } else if let Some(cell) = session.cursor() {
        ("", worth(game, cell).unwrap_or_default())
    } else if console.duel.is_some() {
        ("", MATCH_KEYS.into())
    } else if game.is_won() {
        ("You won", "Play on for more".into())
    } else {
        ("", String::new())
    }
}

fn worth(game: &AnyGame, cell: usize) -> Option<String> {
    let tiles = game.would_remove(cell).ok()?.len();
    let points = game.clone().step(cell).ok()?.reward;
    (tiles > 0).then(|| {
        format!(
            "{tiles} tiles: {} points",
            grouped(format_args!("{points:+}"))
        )
    })
}

fn help(console: &Console) -> Block {
    let (game, moves) = (console.game(), keys::moves(&console.session));
    let heading = vec![
        strong(format!("{} keys", title(game))).into(),
        Line::default(),
    ];
    [
        heading,
        key_table(&[&moves[..], &keys::commands(game)].concat()),
        vec![Line::default()],
    ]
    .concat()
}

fn key_table(entries: &[Entry]) -> Block {
    let size = entries
        .iter()
        .map(|(keys, _)| keys.len())
        .max()
        .unwrap_or(0);
    let line = |(keys, purpose): &Entry| {
        vec![
            strong(format!("{keys:>size$}")),
            faint(format!(" {purpose}")),
        ]
        .into()
    };
    entries.iter().map(line).collect()
}
