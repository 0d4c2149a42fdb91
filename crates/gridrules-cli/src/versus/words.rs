//! Splitting a command into words.

/// The words as a shell finds them, except that a backslash escapes at most a space or a quote, outside
/// quotes. The libraries for this would drop those of a Windows path.
pub fn split(text: &str, has_escapes: bool) -> Result<Vec<String>, &'static str> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, ' ' | '\t' | '\r' | '\n') => words.extend(word.take()),
            (None, '"' | '\'') => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            (None, '\\') if has_escapes => {
                let escaped = letters.next_if(|next| " \"'".contains(*next));
                word.get_or_insert_default().push(escaped.unwrap_or(letter));
            }
            (Some(opening), _) if letter == opening => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    quote.map_or(Ok(words), |_| Err("no closing quotation"))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_programs_words_keep_the_backslashes_of_a_path() {
        #[rustfmt::skip]
        let cases: [(bool, &str, &[&str]); 8] = [
            (false, r"C:\bots\cc2.exe -c .\my.json", &[r"C:\bots\cc2.exe", "-c", r".\my.json"]),
            (false, r#""C:\My Bots\cc2.exe" "D:\" #1"#, &[r"C:\My Bots\cc2.exe", r"D:\", "#1"]),
            (false, r"\\server\share\cc2", &[r"\\server\share\cc2"]),
            (true, r"wine C:\bots\..\cc2.exe", &["wine", r"C:\bots\..\cc2.exe"]),
            (true, r#"./my\ bot\'s \"2 'a\ b'"#, &["./my bot's", "\"2", r"a\ b"]),
            (true, r"\\server\bots\cc.exe", &[r"\\server\bots\cc.exe"]),
            (true, r#"C:\bots\(x86)\cc.exe "D:\""#, &[r"C:\bots\(x86)\cc.exe", r"D:\"]),
            (true, r#" bot  "" --name='a "b"'c "#, &["bot", "", r#"--name=a "b"c"#]),
        ];
        for (has_escapes, text, words) in cases {
            assert_eq!(split(text, has_escapes).unwrap(), words);
        }
        assert!(split("bot 'open", true).is_err());
    }
}
