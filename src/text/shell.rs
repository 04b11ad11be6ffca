//! Words quoted for a POSIX shell.

/// One word. Quoting only fails on a NUL, which cannot be in a path or an argument.
pub(crate) fn word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "%+-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).map(|quoted| quoted.into_owned()).unwrap_or_default()
}

/// A flag with its value. A value that starts with a dash is joined by `=`, so that it is not
/// taken for another flag.
pub(crate) fn flag(name: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("{name}{separator}{}", word(value))
}

/// A program with its arguments.
pub(crate) fn command(program: &str, arguments: &[String]) -> String {
    let mut words = vec![word(program)];
    words.extend(arguments.iter().map(|argument| word(argument)));
    words.join(" ")
}
