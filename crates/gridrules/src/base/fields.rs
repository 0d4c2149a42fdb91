//! The named numbers that a game adds to a save.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::error::bail;
use crate::base::quote::quoted;
use crate::base::{Result, Value};

/// The named numbers of a save. Loading takes each out, and one that is left is an error.
///
/// A field holds a number, a list of numbers or [`Value::None`], and is not named `board`.
///
/// ```
/// use gridrules::Value;
/// use gridrules::traits::Fields;
///
/// let mut fields = Fields::from([("lives", Value::Number(3)), ("keys", Value::List(vec![2, 9]))]);
/// assert_eq!(fields.number("lives", 0..=5_u8)?, 3);
/// assert!(fields.list("keys", 0..=7_u8).is_err());
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, Value>);

impl<const N: usize> From<[(&str, Value); N]> for Fields {
    fn from(fields: [(&str, Value); N]) -> Self {
        fields.into_iter().collect()
    }
}

impl<'a> FromIterator<(&'a str, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (&'a str, Value)>>(fields: I) -> Self {
        let owned = |(name, value): (&str, Value)| (name.to_owned(), value);
        // `collect` would link a sort, which a page must download.
        let mut map = BTreeMap::new();
        map.extend(fields.into_iter().map(owned));
        Self(map)
    }
}

/// An integer type that a field can be read as.
pub trait Integer: TryFrom<i64> + Display + PartialOrd {}

impl<T: TryFrom<i64> + Display + PartialOrd> Integer for T {}

impl Fields {
    /// Whether a field that may be left out is there.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn take(&mut self, name: &str) -> Result<Value> {
        match self.0.remove(name) {
            Some(value) => Ok(value),
            None => bail!(Save, "the field {name} is missing"),
        }
    }

    /// Takes a number within the range.
    pub fn number<T: Integer>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T> {
        in_range(name, &self.take(name)?, &range)
    }

    /// Takes such a number, or a null.
    pub fn optional<T: Integer>(
        &mut self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        match self.take(name)? {
            Value::None => Ok(None),
            value => in_range(name, &value, &range).map(Some),
        }
    }

    /// Takes a list of such numbers.
    pub fn list<T: Integer>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<Vec<T>> {
        let Value::List(numbers) = self.take(name)? else {
            bail!(Save, "{name} must be a list of whole numbers");
        };
        let name = format!("each entry of {name}");
        numbers
            .into_iter()
            .map(|number| in_range(&name, &Value::Number(number), &range))
            .collect()
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.0.keys().next() {
            Some(name) => bail!(Save, "the field {} is unknown", quoted(name)),
            None => Ok(()),
        }
    }
}

fn in_range<T: Integer>(name: &str, value: &Value, range: &RangeInclusive<T>) -> Result<T> {
    let Value::Number(number) = *value else {
        bail!(Save, "{name} must be {}", whole_number(range));
    };
    match T::try_from(number) {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => bail!(Save, "{name} must be {}, not {number}", whole_number(range)),
    }
}

fn whole_number<T: Display + PartialEq>(range: &RangeInclusive<T>) -> String {
    match (range.start(), range.end()) {
        (only, high) if only == high => only.to_string(),
        (low, high) => format!("a whole number from {low} to {high}"),
    }
}
