//! The words of `--program` come back the same from quotes.

#![no_main]

use libfuzzer_sys::fuzz_target;

#[path = "../../crates/gridrules-cli/src/versus/words.rs"]
mod words;

fuzz_target!(|text: &str| {
    for has_escapes in [false, true] {
        if let Ok(found) = words::split(text, has_escapes) {
            let quote = |word: &String| format!("'{}' ", word.replace('\'', r#"'"'"'"#));
            let quoted: String = found.iter().map(quote).collect();
            assert_eq!(words::split(&quoted, has_escapes), Ok(found));
        }
    }
});
