//! Named, timed parts of a command.

use std::time::Instant;

use anyhow::{Context, Result};

/// Does `work`, then prints how long it took or names it in the error.
pub fn stage<T, E>(name: &str, work: impl FnOnce() -> Result<T, E>) -> Result<T>
where
    Result<T, E>: Context<T, E>,
{
    let start = Instant::now();
    let output = work().with_context(|| format!("{name} failed"))?;
    eprintln!("== {name}: {:.1} s", start.elapsed().as_secs_f64());
    Ok(output)
}
