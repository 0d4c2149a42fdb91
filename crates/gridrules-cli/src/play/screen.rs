//! Takes over the terminal, draws on it, and gives it back.

use std::env;
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;

use crossterm::event::{
    DisableFocusChange, DisableMouseCapture, EnableFocusChange, EnableMouseCapture,
    KeyboardEnhancementFlags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;
use ratatui::style::Color;

use super::view::Page;

/// The whole terminal, which is restored when this is dropped.
pub struct Screen {
    /// Its own drop complains on stderr of a terminal that has gone.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    convert_color: fn(Color) -> Color,
    reports_mouse: bool,
    reports_releases: bool,
}

pub fn size() -> io::Result<Size> {
    terminal::size().map(|(columns, rows)| Size::new(columns, rows))
}

impl Screen {
    pub fn open(reports_mouse: bool) -> io::Result<Self> {
        // A frame that is written at once does not flicker.
        let output = BufWriter::with_capacity(1 << 16, io::stdout());
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(output))?),
            convert_color: color_conversion(),
            reports_mouse,
            reports_releases: false,
        };
        terminal::enable_raw_mode()?;
        let clear = terminal::Clear(terminal::ClearType::All);
        execute!(io::stdout(), EnterAlternateScreen, clear, DisableLineWrap)?;
        if reports_mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        Ok(screen)
    }

    /// Has a terminal that can do so tell presses, repeats and releases apart.
    pub fn report_releases(&mut self) -> io::Result<()> {
        self.reports_releases = true;
        // With fewer flags, the repeats of a key that types text come as presses.
        let flags = PushKeyboardEnhancementFlags(KeyboardEnhancementFlags::all());
        execute!(io::stdout(), flags, EnableFocusChange)
    }

    pub fn draw(&mut self, page: &Page) -> io::Result<()> {
        let convert = self.convert_color;
        self.terminal.draw(|frame| {
            frame.render_widget(page, frame.area());
            for cell in &mut frame.buffer_mut().content {
                (cell.fg, cell.bg) = (convert(cell.fg), convert(cell.bg));
            }
        })?;
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // The terminal may be gone, and then there is nothing to restore.
        if self.reports_releases {
            _ = execute!(
                io::stdout(),
                PopKeyboardEnhancementFlags,
                DisableFocusChange
            );
        }
        if self.reports_mouse {
            _ = execute!(io::stdout(), DisableMouseCapture);
        }
        _ = execute!(
            io::stdout(),
            EnableLineWrap,
            LeaveAlternateScreen,
            cursor::Show
        );
        _ = terminal::disable_raw_mode();
    }
}

fn color_conversion() -> fn(Color) -> Color {
    if !crate::terminal::has_color() {
        return |_| Color::Reset;
    }
    if matches!(env::var("COLORTERM").as_deref(), Ok("truecolor" | "24bit")) {
        return |color| color;
    }
    |color| match color {
        Color::Rgb(red, green, blue) => {
            Color::Indexed(anstyle_lossy::rgb_to_xterm((red, green, blue).into()).0)
        }
        other => other,
    }
}
