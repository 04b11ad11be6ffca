//! Reads the list of files that a compiler used, which it writes as a rule for `make`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::os;

/// The prerequisites of the first rule in the file; none if it cannot be read.
pub fn read_dependencies(makefile: &Path) -> Vec<PathBuf> {
    parse(&fs::read(makefile).unwrap_or_default())
}

fn parse(text: &[u8]) -> Vec<PathBuf> {
    let Some(colon) = text.windows(2).position(|pair| pair == b": ") else { return Vec::new() };
    let mut rest = &text[colon + 2..];
    // The paths without their escapes, with a zero byte between one and the next.
    let mut paths = Vec::new();
    loop {
        let (byte, after) = match rest {
            // The rule ends with its line, unless a backslash continues that.
            [] | [b'\n' | b'\r', ..] => break,
            [b'\\', b'\r', b'\n', after @ ..] | [b'\\', b'\n', after @ ..] => (0, after),
            [b' ', after @ ..] => (0, after),
            [b'\\', escaped @ (b' ' | b'#'), after @ ..] => (*escaped, after),
            [b'$', b'$', after @ ..] => (b'$', after),
            [byte, after @ ..] => (*byte, after),
        };
        paths.push(byte);
        rest = after;
    }
    let paths = paths.split(|&byte| byte == 0).filter(|path| !path.is_empty());
    paths.map(os::path_from_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continued_lines_are_read_and_later_rules_are_not() {
        let text = b"a.o: a.c my\\ value.h \\\n $$1.h \\\r\n \\#2.h C:\\x.h\nb.o: b.c\n";
        let expected = ["a.c", "my value.h", "$1.h", "#2.h", "C:\\x.h"];
        assert_eq!(parse(text), expected.map(PathBuf::from));
        assert!(parse(b"no rule").is_empty());
    }
}
