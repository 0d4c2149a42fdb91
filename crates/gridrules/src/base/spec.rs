//! The text that names a game and its options.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{bail, ensure};
use crate::base::quote::quoted;
use crate::base::{Error, Options, Result};

const MAX_BYTES: usize = 4096;

/// A game's name with its options. As text it is a name, alone or with `(key=value,…)`.
///
/// Letter case and spaces around words do not matter. The text has no place for a board.
///
/// ```
/// use gridrules::{Options, Spec};
///
/// let spec: Spec = " SameGame( Seed = 7, colors = 4 )".parse()?;
/// assert_eq!(spec, Spec::new("samegame", Options::new().seed(7).colors(4)));
/// assert_eq!(spec.to_string(), "samegame(seed=7,colors=4)");
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// The game's name.
    pub name: String,
    /// Its options.
    pub options: Options,
}

impl Spec {
    /// Joins a name and options. Both are checked when a game is made from them.
    pub fn new(name: &str, options: Options) -> Self {
        let name = Self::plain_name(name);
        Self { name, options }
    }

    /// "Cross Clear" and "cross-clear" are how people write "crossclear".
    pub(crate) fn plain_name(name: &str) -> String {
        let mut name = name.trim().to_ascii_lowercase();
        name.retain(|letter| !matches!(letter, ' ' | '-' | '_'));
        name
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_BYTES,
            Spec,
            "a spec has at most {MAX_BYTES} bytes"
        );
        let text = text.trim_start_matches('\u{feff}').trim();
        let Some((name, rest)) = text.split_once('(') else {
            return Ok(Self::new(text, Options::new()));
        };
        let Some(pairs) = rest.strip_suffix(')') else {
            bail!(Spec, "the spec {} must end with \")\"", quoted(text));
        };
        let mut options = Options::new();
        for pair in pairs
            .split(',')
            .map(str::trim)
            .filter(|pair| !pair.is_empty())
        {
            let Some((key, value)) = pair.split_once('=') else {
                bail!(Spec, "expected key=value in the spec, not {}", quoted(pair));
            };
            ensure!(
                options.get(key).is_none(),
                Spec,
                "the spec gives {} twice",
                quoted(key.trim())
            );
            options = options.set(key, value);
        }
        Ok(Self::new(name, options))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = self
            .options
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if pairs.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}({})", self.name, pairs.join(","))
        }
    }
}
