//! Runs a console on a terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, MouseButton, MouseEventKind};

use super::console::{Console, Leaving};
use super::keys;
use super::screen::{self, Screen};
use super::view::Page;
use crate::signals;

const TICK: Duration = Duration::from_millis(16);
/// A process that was suspended or starved does not charge the player for all of that time.
const LONGEST_TICK_MS: u64 = 500;

/// What the terminal says.
enum Report {
    /// Whether it can tell when a key is let go. This comes first.
    Releases(bool),
    Event(Event),
}

/// Plays until the player leaves, a signal comes or the terminal goes.
pub fn run(console: &mut Console) -> Result<()> {
    let leaving = play(console).ok().flatten();
    if leaving == Some(Leaving::Interrupted) {
        signals::ctrl_c();
    }
    signals::check()?;
    leaving.map(drop).context("the terminal has gone")
}

fn play(console: &mut Console) -> io::Result<Option<Leaving>> {
    let mut screen = Screen::open(console.session.cursor().is_some())?;
    let mut page = Page::new(console, screen::size()?);
    screen.draw(&page)?;
    let interest = Arc::new(());
    let reports = listen(keys::is_tetris(console.game()), &interest);
    // The clock stands until keys can be read.
    let mut clock: Option<Instant> = None;
    // Without SIGHUP, nothing else tells of a terminal that has gone.
    while signals::received().is_none() && io::stdin().is_terminal() {
        let first = match reports.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => break,
            report => report.ok(),
        };
        if let Some(last) = &mut clock {
            let ms = last.elapsed().as_millis() as u64;
            *last += Duration::from_millis(ms);
            console.tick(ms.min(LONGEST_TICK_MS));
        }
        for report in first.into_iter().chain(reports.try_iter()) {
            match report {
                Report::Releases(can_tell) => {
                    if can_tell {
                        screen.report_releases()?;
                    }
                    (console.hears_releases, clock) = (can_tell, Some(Instant::now()));
                }
                Report::Event(event) => {
                    if let Some(leaving) = handle(console, &page, event) {
                        return Ok(Some(leaving));
                    }
                }
            }
        }
        let next = Page::new(console, screen::size()?);
        console.is_cramped = next.complaint().is_some();
        if next != page {
            page = next;
            screen.draw(&page)?;
        }
    }
    Ok(None)
}

fn handle(console: &mut Console, page: &Page, event: Event) -> Option<Leaving> {
    match event {
        Event::Key(key) => return console.key(key),
        Event::Mouse(mouse) => {
            let cell = page.cell_at(console.game(), mouse.column.into(), mouse.row.into())?;
            console.point(cell, mouse.kind == MouseEventKind::Down(MouseButton::Left));
        }
        // The release of a key that is held would go to another window.
        Event::FocusLost => console.release_all(),
        _ => {}
    }
    None
}

/// Reads the terminal for as long as `interest` lives. It takes a thread, since crossterm can block on
/// half a sequence or a terminal that has gone, and waits two seconds for one that does not answer.
fn listen(wants_releases: bool, interest: &Arc<()>) -> Receiver<Report> {
    let ((sender, reports), listener) = (mpsc::channel(), Arc::downgrade(interest));
    thread::spawn(move || -> io::Result<()> {
        let can_tell =
            wants_releases && crossterm::terminal::supports_keyboard_enhancement().unwrap_or(false);
        _ = sender.send(Report::Releases(can_tell));
        while listener.strong_count() > 0 {
            if event::poll(4 * TICK)? {
                _ = sender.send(Report::Event(event::read()?));
            }
        }
        Ok(())
    });
    reports
}
