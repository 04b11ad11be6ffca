//! Splits a statement in plain text, Markdown or LaTeX into words, names, numbers and signs.

use foldhash::HashSet;

use crate::text::decode::ascii_equivalent;

/// What stands for the same in plain text. One that starts with another comes before it.
const SPELLINGS: [(&str, &str); 38] = [
    ("\\leqslant", "≤"),
    ("\\leq", "≤"),
    ("\\left", ""),
    ("\\le", "≤"),
    ("\\lt", "<"),
    ("<=", "≤"),
    ("⩽", "≤"),
    ("&lt;", "<"),
    ("\\geqslant", "≥"),
    ("\\geq", "≥"),
    ("\\ge", "≥"),
    ("\\gt", ">"),
    (">=", "≥"),
    ("⩾", "≥"),
    ("&gt;", ">"),
    ("\\cdots", "…"),
    ("\\ldots", "…"),
    ("\\dots", "…"),
    ("...", "…"),
    ("\\cdot", "*"),
    ("\\times", "*"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("−", "-"),
    ("\\sum", "∑"),
    ("\\lvert", "|"),
    ("\\rvert", "|"),
    ("\\right", ""),
    ("\\ell", "l"),
    ("\\,", ""),
    ("{,}", ""),
    ("\\(", "$"),
    ("\\)", "$"),
    ("$$$", "$"),
    ("$$", "$"),
    ("\\InputFile", "\nInput\n"),
    ("\\OutputFile", "\nOutput\n"),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// The commands whose argument is a heading.
const HEADING_COMMANDS: [&str; 5] =
    ["\\begin{", "\\section*{", "\\section{", "\\subsection*{", "\\subsection{"];
/// Beyond these, a statement's own commands are left as they are.
const MAX_MACROS: usize = 100;
const MAX_MACRO_BYTES: usize = 40;

pub(super) struct Piece {
    pub kind: PieceKind,
    /// Where it starts in the text.
    pub offset: usize,
    pub is_in_formula: bool,
    pub follows_space: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum PieceKind {
    Number(String),
    /// Any word. `a_i` is the name `a` with an index, but `x_1` on its own is the name `x1`.
    Name {
        name: String,
        is_indexed: bool,
    },
    Command(String),
    Sign(char),
}

/// The text with one spelling for each sign, its own commands expanded, and each heading on a line.
pub(super) fn plain(text: &str) -> String {
    let mut text = expand_macros(text);
    for command in HEADING_COMMANDS {
        let mut sections = text.split(command);
        let first = sections.next().unwrap_or_default().to_owned();
        text = sections.fold(first, |all, section| all + "\n" + &section.replacen('}', "\n", 1));
    }
    for (written, plain) in SPELLINGS {
        text = text.replace(written, plain);
    }
    let mut out = String::with_capacity(text.len());
    let mut is_in_superscript = false;
    for letter in text.chars() {
        let digit = SUPERSCRIPTS.chars().position(|it| it == letter);
        if digit.is_some() && !is_in_superscript {
            out.push('^');
        }
        is_in_superscript = digit.is_some();
        out.push(
            digit.map_or(ascii_equivalent(letter).unwrap_or(letter), |it| {
                char::from(b'0' + it as u8)
            }),
        );
    }
    out
}

/// Replaces `\maxn` after `\newcommand{\maxn}{10^5}`.
fn expand_macros(text: &str) -> String {
    let mut macros = Vec::new();
    for definition in text.split("\\newcommand").skip(1).take(MAX_MACROS) {
        let line = definition.lines().next().unwrap_or_default().trim_start_matches('{');
        let name_length = 1 + line.chars().skip(1).take_while(char::is_ascii_alphabetic).count();
        if line.starts_with('\\')
            && let Some((_, body)) = line[name_length..].split_once('{')
            && let Some((body, _)) = body.rsplit_once('}')
            && body.len() <= MAX_MACRO_BYTES
        {
            macros.push((&line[1..name_length], body));
        }
    }
    let mut commands = text.split('\\');
    let mut out = commands.next().unwrap_or_default().to_owned();
    for command in commands {
        let (name, rest) =
            command.split_at(command.bytes().take_while(u8::is_ascii_alphabetic).count());
        match macros.iter().find(|(known, _)| *known == name) {
            Some((_, body)) => out.extend(["{", body, "}", rest]),
            None => out.extend(["\\", command]),
        }
    }
    out
}

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut is_in_formula = false;
    let arrays = array_names(text);
    let mut rest = text;
    loop {
        let trimmed =
            rest.trim_start_matches(|it: char| (it.is_whitespace() && it != '\n') || it == '~');
        let follows_space = trimmed.len() < rest.len();
        let Some(first) = trimmed.chars().next() else { return pieces };
        let (kind, length) = match first {
            '0'..='9' => number(trimmed, is_in_formula),
            'a'..='z' | 'A'..='Z' => name(trimmed, &arrays),
            '\\' if run(&trimmed[1..], char::is_ascii_alphabetic) > 0 => {
                let length = 1 + run(&trimmed[1..], char::is_ascii_alphabetic);
                (PieceKind::Command(trimmed[1..length].to_owned()), length)
            }
            '{' => (PieceKind::Sign('('), 1),
            '}' => (PieceKind::Sign(')'), 1),
            _ => (PieceKind::Sign(first), first.len_utf8()),
        };
        is_in_formula ^= first == '$';
        // A stray dollar sign must not turn the rest of the text into a formula.
        is_in_formula &= !trimmed.starts_with("\n\n");
        if first != '\n' || !is_in_formula {
            // Words in a formula, as in `\text{if}` or `i^{th}`, are no names.
            let is_argument = matches!(&pieces[..], [.., Piece { kind: PieceKind::Command(it), .. }, _] if it.starts_with("text"));
            let is_argument = is_argument || trimmed.starts_with("th}");
            let offset = text.len() - trimmed.len();
            pieces.push(Piece {
                kind,
                offset,
                is_in_formula: is_in_formula && !is_argument,
                follows_space,
            });
        }
        rest = &trimmed[length..];
    }
}

/// How many bytes at the start of `text` are ASCII letters or digits of this kind.
fn run(text: &str, is_wanted: fn(&char) -> bool) -> usize {
    text.chars().take_while(is_wanted).count()
}

/// `200000`, `200,000`, `200 000`, `0.5` or `2e5`.
fn number(text: &str, is_in_formula: bool) -> (PieceKind, usize) {
    let digits = |from: usize| run(&text[from..], char::is_ascii_digit);
    let mut length = digits(0);
    let is_group = |at: usize| {
        let spaces = text[at..].bytes().take_while(|&byte| byte == b' ').count();
        let separator = if text[at..].starts_with(',') { 1 } else { spaces };
        // In running text, two numbers may stand side by side.
        let may_group = is_in_formula || text[at + separator..].starts_with("000") || spaces == 0;
        (separator > 0 && may_group && digits(at + separator) == 3).then_some(separator + 3)
    };
    while let Some(group) = is_group(length) {
        length += group;
    }
    for marker in ['.', 'e'] {
        if text[length..].starts_with(marker) && digits(length + 1) > 0 {
            length += 1 + digits(length + 1);
        }
    }
    (PieceKind::Number(text[..length].replace([',', ' '], "")), length)
}

/// The names that have a subscript such as `i` or `n` somewhere, so that `a_1` is one of their elements.
fn array_names(text: &str) -> HashSet<&str> {
    let has_index = |&(at, _): &(usize, &str)| {
        text[at + 1..].trim_start_matches('{').starts_with(['i', 'j', 'n', 'N'])
    };
    let name_before = |(at, _): (usize, &str)| {
        let letters = text[..at].bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
        &text[at - letters..at]
    };
    text.match_indices('_').filter(has_index).map(name_before).collect()
}

/// A word, with its subscript or index.
fn name(text: &str, arrays: &HashSet<&str>) -> (PieceKind, usize) {
    let word = &text[..run(text, char::is_ascii_alphanumeric)];
    let after = &text[word.len()..];
    let closed_by = |close: char| {
        after
            .chars()
            .take(MAX_MACRO_BYTES)
            .position(|it| it == close)
            .filter(|&end| after.get(..end).is_some_and(str::is_ascii))
    };
    let (subscript, length) = match after.as_bytes() {
        [b'_', b'{', ..] if let Some(end) = closed_by('}') => (&after[2..end], end + 1),
        [b'[', ..] if let Some(end) = closed_by(']') => ("i", end + 1),
        [b'_', letter, ..] if letter.is_ascii_alphanumeric() => (&after[1..2], 2),
        _ => ("", 0),
    };
    let is_index = |subscript: &str| {
        ["i", "j", "k"].contains(&subscript)
            || !subscript.chars().all(|it| it.is_ascii_alphanumeric())
    };
    let is_indexed = !subscript.is_empty() && (is_index(subscript) || arrays.contains(word));
    let name = if is_indexed { word.to_owned() } else { format!("{word}{subscript}") };
    (PieceKind::Name { name, is_indexed }, word.len() + length)
}

/// The letters that only count along other names, as `i` does in "for each 1 <= i <= n".
pub(super) fn index_letters(text: &str) -> Vec<String> {
    let is_used = |letter: &&str| {
        ["_", "_{", "[", "_{i,", "_{i, "]
            .iter()
            .any(|start| text.contains(&format!("{start}{letter}")))
    };
    let is_ordinal = |letter: &&str| {
        ["$-", "$th", "^"].iter().any(|end| text.contains(&format!("${letter}{end}")))
    };
    ["i", "j"]
        .into_iter()
        .filter(|letter| is_used(letter) || is_ordinal(letter))
        .map(str::to_owned)
        .collect()
}
