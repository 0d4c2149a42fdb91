//! Lists and numbers as people read them.

use std::fmt::Display;

use thousands::Separable;

/// A list in which a run is counted.
///
/// ```
/// assert_eq!(gridrules::words::counted(["left", "left", "drop"]), "left x2, drop");
/// ```
pub fn counted(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    let names = Vec::from_iter(names);
    let runs = names.chunk_by(|a, b| a.as_ref() == b.as_ref());
    let runs = runs.map(|run| match (run[0].as_ref(), run.len()) {
        (name, 1) => name.to_owned(),
        (name, count) => format!("{name} x{count}"),
    });
    Vec::from_iter(runs).join(", ")
}

/// A number with commas between its thousands.
///
/// ```
/// assert_eq!(gridrules::words::grouped(format_args!("{:.1}", 12345.67)), "12,345.7");
/// ```
pub fn grouped(number: impl Display) -> String {
    number.separate_with_commas()
}

/// A choice, such as "left, up or down".
pub(crate) fn either(names: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(names).split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => String::new(),
    }
}

/// A board's size, such as "1 row and 5 columns".
pub(crate) fn sides((rows, cols): (usize, usize)) -> String {
    let ending = |count| if count == 1 { "" } else { "s" };
    format!(
        "{rows} row{} and {cols} column{}",
        ending(rows),
        ending(cols)
    )
}
