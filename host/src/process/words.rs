//! A command that is given as one text.

/// Splits the command at spaces outside quotes. The result is `None` where it is empty, or a quote
/// is never closed.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    split(command, cfg!(windows))
}

/// On Windows a backslash separates folders, and escapes nothing.
fn split(command: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    // No argument can hold NUL, so it is free to stand in.
    let protected =
        if keeps_backslashes { command.replace('\\', "\0") } else { command.to_owned() };
    let words = shlex::split(&protected).filter(|words| !words.is_empty())?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn backslashes_stay_on_windows_and_escape_elsewhere() {
        let command = r#"C:\Python\python.exe "C:\My Rules\" 'a\b'"#;
        assert_eq!(
            split(command, true).unwrap(),
            [r"C:\Python\python.exe", r"C:\My Rules\", r"a\b"]
        );
        assert_eq!(split(r"a\ b c", false).unwrap(), ["a b", "c"]);
    }
}
