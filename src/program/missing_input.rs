//! Programs that open an input file which is not there, as with `freopen("in.txt", "r", stdin)`.
//!
//! Such a line is often harmless: it is compiled out, or tried before stdin. So the source only
//! gives a suspect, and a run that leaves stdin unread must bear it out.

use super::bytes::contains;
use super::file_names::InputNames;

/// A statement with one of these words opens a file, in some built-in language.
const OPENING_WORDS: [&str; 4] = ["open", "fstream", "File", "read_to_string"];
const WRITING_WORDS: [&str; 5] = ["ofstream", "Writer", "Output", "Print", "create"];

/// The paths that a source opens for reading, as its string literals spell them.
#[derive(Default)]
pub struct OpenedPaths(Vec<String>);

impl OpenedPaths {
    pub fn scan(text: &[u8]) -> OpenedPaths {
        // A program that maps stdin reads it without leaving a trace.
        if contains(text, b"mmap") {
            return OpenedPaths::default();
        }
        let text = String::from_utf8_lossy(text);
        let code = text.lines().map(|line| line.split("//").next().unwrap_or(line));
        OpenedPaths(code.flat_map(|line| line.split(';')).filter_map(path_opened_by).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The hint for a run that did not read stdin, and was `offered` its input under these names.
    /// `evidence` must have the path in it: it is the executable, or the run's error message.
    pub fn hint(&self, offered: &InputNames, evidence: &[u8]) -> Option<String> {
        let is_missing = |path: &&String| {
            // The name `1.in` is offered because of `data/1.in`. Any other may have been read.
            let may_have_read_input = offered.iter().any(|name| !path.ends_with(name));
            let is_offered = offered.contains(path.trim_start_matches("./"));
            !may_have_read_input && !is_offered && contains(evidence, path.as_bytes())
        };
        let path = self.0.iter().find(is_missing)?;
        Some(format!(
            "it opens the file \"{path}\", which does not exist here, and never reads its input; \
             read standard input, or a file called NAME.in or input.txt"
        ))
    }
}

fn path_opened_by(statement: &str) -> Option<String> {
    let mut parts = statement.split(['"', '\'']);
    let call = parts.next()?.trim_end();
    let path = parts.next()?;
    let mode = parts.nth(1).unwrap_or_default();
    let opens = call.ends_with(['(', '{']) && OPENING_WORDS.iter().any(|word| call.contains(word));
    let writes =
        mode.starts_with(['w', 'a']) || WRITING_WORDS.iter().any(|word| call.contains(word));
    let is_file = !path.is_empty() && !path.starts_with("/dev/") && !path.starts_with("/proc/");
    let is_printable = !path.contains(char::is_control);
    (opens && !writes && is_file && is_printable).then(|| path.replace(r"\\", r"\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_are_opened_for_reading_are_found() {
        let source = br#"freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout);
            std::ifstream in{"D:\\a.txt"}; std::ofstream out("b.txt"); // fopen("c.txt", "r");
            sys.stdin = open('data')
            new Scanner(new File("d.txt")); new FileWriter("e.txt"); open("/dev/stdin");
            puts("open");"#;
        assert_eq!(OpenedPaths::scan(source).0, ["in.txt", r"D:\a.txt", "data", "d.txt"]);
    }

    #[test]
    fn a_path_is_missing_only_if_no_offered_name_can_have_been_read() {
        let is_missing = |source: &str| {
            let text = source.as_bytes();
            OpenedPaths::scan(text).hint(&InputNames::scan(text), text).is_some()
        };
        assert!(is_missing("open('in.txt')") && is_missing("open('data/1.in')"));
        assert!(!is_missing("open('a.in')") && !is_missing("open('./a.in')"));
        assert!(!is_missing("open('in.txt'); open('a.in')"));
    }
}
