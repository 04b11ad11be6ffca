//! Turns a sanitizer's report into one line, such as "signed overflow at my.cpp:12".

/// Words in a report, and what we call that fault. The first match counts.
const FAULTS: &[(&str, &str)] = &[
    ("signed integer overflow", "signed overflow"),
    ("negation of", "signed overflow"),
    ("division by zero", "division by zero"),
    ("division of", "signed overflow"),
    ("out of bounds", "index out of bounds"),
    ("insufficient space", "out-of-bounds access"),
    ("shift", "invalid shift"),
    ("null pointer", "null pointer use"),
    ("value-returning function", "missing return"),
    ("heap-buffer-overflow", "out-of-bounds access on the heap"),
    ("stack-buffer-", "out-of-bounds access to a local array"),
    ("global-buffer-overflow", "out-of-bounds access to a global array"),
    ("heap-use-after-free", "use after free"),
    ("stack-use-after-", "use of a local variable after its end"),
    ("double-free", "double free"),
    ("SEGV", "invalid memory access"),
    ("size()' failed", "index out of bounds"),
    ("empty()' failed", "access to an empty container"),
];

/// Words in reports that show no undefined behaviour: the program ran out of space, or aborted.
const NOT_FAULTS: &[&str] =
    &["stack-overflow", "out of memory", "allocation size", "failed to", "ABRT", "rss limit"];

/// Describes the first report in `stderr`, if that is of a fault. `source_names` are the file names
/// of the user's own code, and the first place in one of them is the one that is shown.
pub fn summarize(stderr: &[u8], source_names: &[String]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let mut report = text.lines().skip_while(|line| headline(line).is_none()).peekable();
    let message = headline(report.peek()?)?;
    if NOT_FAULTS.iter().any(|words| message.contains(words)) {
        return None;
    }
    let fault = name_of_fault(message);
    match report.find_map(|line| place_in_source(line, source_names)) {
        Some(place) => Some(format!("{fault} at {place}")),
        None => Some(fault.to_owned()),
    }
}

/// The message, if this is the first line of a report by a sanitizer or by libstdc++'s checks.
fn headline(line: &str) -> Option<&str> {
    for marker in [": runtime error: ", "ERROR: AddressSanitizer: "] {
        if let Some((_, message)) = line.split_once(marker) {
            return Some(message);
        }
    }
    // libstdc++ quotes with '...'; a failure of the user's own `assert` starts with a backtick.
    let start = line.find("Assertion '")?;
    line.contains("/c++/").then(|| &line[start..])
}

/// Our name for the fault, or else the sanitizer's own words without the addresses and values.
fn name_of_fault(message: &str) -> &str {
    match FAULTS.iter().find(|(words, _)| message.contains(words)) {
        Some((_, fault)) => fault,
        None => text_before(": ", text_before(" on ", message)),
    }
}

fn text_before<'a>(separator: &str, text: &'a str) -> &'a str {
    text.split_once(separator).map_or(text, |(before, _)| before)
}

/// The `my.cpp:12` in a line of a report.
fn place_in_source(line: &str, source_names: &[String]) -> Option<String> {
    source_names.iter().find_map(|name| {
        let (before, after) = line.rsplit_once(&format!("{name}:"))?;
        let digits = after.split(|letter: char| !letter.is_ascii_digit()).next()?;
        let is_whole_name =
            !before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        (is_whole_name && !digits.is_empty()).then(|| format!("{name}:{digits}"))
    })
}
