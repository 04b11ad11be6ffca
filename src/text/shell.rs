//! Words quoted for a POSIX shell, or on Windows for both cmd and PowerShell.

use std::ffi::OsStr;
use std::path::Path;

/// One word. Quoting only fails on a NUL, which cannot be in a path or an argument.
pub(crate) fn word(word: &str) -> String {
    if cfg!(windows) {
        return windows_word(word);
    }
    let is_plain = |c: char| c.is_alphanumeric() || "%+-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).map(|quoted| quoted.into_owned()).unwrap_or_default()
}

/// Both shells keep text in double quotes, except that PowerShell expands `$` and a backtick there. Such a
/// word can only be written for PowerShell.
fn windows_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "+-./:=@_\\".contains(c);
    // PowerShell splits `-s=a.cpp` at the dot, and takes `@a` for a variable.
    let is_misread = word.starts_with('@') || (word.starts_with('-') && word.contains('.'));
    if !word.is_empty() && word.chars().all(is_plain) && !is_misread {
        return word.to_owned();
    }
    if word.contains(['$', '`', '"']) {
        return format!("'{}'", word.replace('\'', "''"));
    }
    // A backslash before the last quote would escape it.
    let ending = &word[word.trim_end_matches('\\').len()..];
    format!("\"{word}{ending}\"")
}

/// Splits at spaces outside quotes. On Windows a backslash is part of a path, and escapes nothing.
pub(crate) fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { shlex::split(&line.replace('\\', r"\\")) } else { shlex::split(line) }
}

/// One word of a command that a person will copy from a terminal. What cannot be shown there, such
/// as a name in GBK or an escape character, is spelled for `printf`.
pub(crate) fn visible_word(text: impl AsRef<OsStr>) -> String {
    let bytes = text.as_ref().as_encoded_bytes();
    let shown = super::printable(bytes);
    if shown.as_bytes() == bytes || cfg!(windows) {
        return word(&shown);
    }
    let spell = |&byte: &u8| match byte {
        b'.' | b'/' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"$(printf '{}')\"", bytes.iter().map(spell).collect::<String>())
}

/// A flag with its value. A value that starts with a dash is joined by `=`, so that it is not
/// taken for another flag.
pub(crate) fn flag(name: &str, value: impl AsRef<OsStr>) -> String {
    let is_dashed = value.as_ref().as_encoded_bytes().starts_with(b"-");
    format!("{name}{}{}", if is_dashed { '=' } else { ' ' }, visible_word(value))
}

/// A path as an argument of its own. One that starts with a dash would be taken for a flag.
pub(crate) fn positional(path: &Path) -> String {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    visible_word(if is_dashed { Path::new(".").join(path) } else { path.to_owned() })
}

/// A program with its arguments.
pub(crate) fn command(program: &str, arguments: &[String]) -> String {
    // It is itself put in double quotes on Windows, so its words get single ones.
    let quote = |text: &str| match cfg!(windows) {
        true if text.contains(' ') && !text.contains('\'') => {
            format!("'{}'", text.replace('\\', "/"))
        }
        _ => word(text),
    };
    let mut words = vec![quote(program)];
    words.extend(arguments.iter().map(|argument| quote(argument)));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_for_windows_keep_their_backslashes() {
        let words = [r"C:\题\a.cpp", r"my tests\", "a&b", "@a", "$a's", ""].map(windows_word);
        assert_eq!(
            words,
            [r"C:\题\a.cpp", r#""my tests\\""#, r#""a&b""#, r#""@a""#, "'$a''s'", r#""""#]
        );
    }
}
