//! A process that speaks the Tetris Bot Protocol, and that may do anything instead.

use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use gridrules::{Result, interrupt, quote};
use gridrules_bots::contest::Failure;
use gridrules_bots::tbp::{FromBot, ToBot};

use crate::tbp::lines;

/// The most messages that it may send while one is awaited, or that may wait to be read.
const MAX_MESSAGES: usize = 100;
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// How long a wait may go without noticing a signal.
pub const LONGEST_NAP: Duration = Duration::from_millis(20);

/// Threads do its reading and writing, so that no call waits past the timeout. Dropping it stops it.
pub struct Program {
    child: Child,
    outbox: Option<Sender<ToBot>>,
    inbox: Receiver<Result<FromBot>>,
    has_flooded: Arc<AtomicBool>,
    timeout: Duration,
}

impl Program {
    pub fn start(command: &mut Command, timeout: Duration) -> io::Result<Self> {
        // Its children can then be stopped with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let (input, output) =
            (child.stdin.take().zip(child.stdout.take())).expect("both are pipes");

        let (outbox, to_write) = mpsc::channel();
        let (received, inbox) = mpsc::sync_channel(MAX_MESSAGES);
        let has_flooded = Arc::new(AtomicBool::new(false));
        let program = Self {
            child,
            outbox: Some(outbox),
            inbox,
            has_flooded: has_flooded.clone(),
            timeout,
        };
        thread::Builder::new().spawn(move || read(output, &received, &has_flooded))?;
        thread::Builder::new().spawn(move || write(input, to_write))?;
        Ok(program)
    }

    pub fn send(&self, message: ToBot) {
        if let Some(outbox) = &self.outbox {
            // One that stops reading soon stops answering too.
            _ = outbox.send(message);
        }
    }

    /// What `pick` takes from the next message that it wants. The others are passed over.
    pub fn receive<T>(
        &mut self,
        wanted: &str,
        pick: impl Fn(FromBot) -> Option<T>,
    ) -> Result<T, Failure> {
        let (deadline, mut passed_over) = (Instant::now() + self.timeout, 0);
        let cause = loop {
            interrupt::check()?;
            let left = deadline.saturating_duration_since(Instant::now());
            let next = self.inbox.recv_timeout(left.min(LONGEST_NAP));
            if passed_over > MAX_MESSAGES || self.has_flooded.load(SeqCst) {
                break format!("it flooded its output with over {MAX_MESSAGES} messages");
            }
            match next {
                Ok(Ok(FromBot::Error { reason })) => {
                    break format!("it reported the error '{}'", quote::excerpt(&reason));
                }
                Ok(Ok(message)) => match pick(message) {
                    Some(picked) => return Ok(picked),
                    None => passed_over += 1,
                },
                Ok(Err(error)) => break format!("it broke the protocol: {error}"),
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => {}
                Err(RecvTimeoutError::Timeout) => {
                    break format!(
                        "it sent no {wanted} within {} s",
                        self.timeout.as_secs_f64()
                    );
                }
                Err(RecvTimeoutError::Disconnected) => match self.await_end() {
                    Some(status) => break format!("it ended, with the status {}", number(status)),
                    None => break "it closed its output".into(),
                },
            }
        };
        Err(Failure::Fault(cause))
    }

    fn await_end(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + TIME_TO_QUIT;
        loop {
            match self.child.try_wait().ok()? {
                None if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                status => return status,
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.send(ToBot::Quit);
        self.outbox = None;
        self.await_end();
        #[cfg(unix)]
        // SAFETY: the call takes only numbers, and the group is the one made for this program.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn read(output: ChildStdout, inbox: &SyncSender<Result<FromBot>>, has_flooded: &AtomicBool) {
    for line in lines(BufReader::new(output)).map_while(Result::ok) {
        let message = FromBot::read(&line);
        let is_broken = message.is_err();
        if inbox.try_send(message).is_err() {
            return has_flooded.store(true, SeqCst);
        }
        if is_broken {
            return;
        }
    }
}

fn write(mut input: ChildStdin, messages: Receiver<ToBot>) -> io::Result<()> {
    (messages.into_iter())
        .try_for_each(|message| input.write_all(format!("{message}\n").as_bytes()))
}

/// The exit code, or minus the signal that ended it.
fn number(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return -signal;
    }
    status.code().unwrap_or_default()
}
