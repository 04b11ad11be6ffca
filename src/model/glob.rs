//! Patterns for the names of tests and solutions: `*` within a name, and `{a,b}`.

const MAX_BYTES: usize = 1024;
const MAX_ALTERNATIVES: usize = 4096;

#[derive(Clone)]
pub(crate) struct Glob {
    pub text: String,
    alternatives: Vec<String>,
}

impl Glob {
    pub fn new(text: &str) -> Result<Self, String> {
        if text.contains("**") || text.contains('[') {
            return Err("patterns have only `*` and `{a,b}`".into());
        }
        let mut alternatives = Vec::new();
        let mut pending = vec![text.to_owned()];
        let mut steps = 0;
        while let Some(pattern) = pending.pop() {
            steps += 1;
            if text.len() > MAX_BYTES || steps > MAX_ALTERNATIVES {
                return Err(format!(
                    "a pattern may have {MAX_BYTES} bytes and {MAX_ALTERNATIVES} alternatives"
                ));
            }
            // The last opening brace is an innermost one.
            let Some((before, rest)) = pattern.rsplit_once('{') else {
                alternatives.push(pattern.trim_end_matches('/').to_owned());
                continue;
            };
            let (choices, after) = rest.split_once('}').ok_or("a `{` is not closed")?;
            pending.extend(choices.split(',').map(|it| format!("{before}{}{after}", it.trim())));
        }
        Ok(Self { text: text.to_owned(), alternatives })
    }

    pub fn matches(&self, path: &str) -> bool {
        self.covers(path) && path.rsplit_once('/').is_none_or(|(folder, _)| !self.covers(folder))
    }

    /// Whether it matches `path`, or a folder that holds it.
    pub fn covers(&self, path: &str) -> bool {
        self.alternatives.iter().any(|pattern| {
            let mut names = path.split('/');
            pattern.split('/').all(|part| names.next().is_some_and(|name| matches(part, name)))
        })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(mut inside) = name.strip_prefix(start).and_then(|name| name.strip_suffix(end)) else {
        return false;
    };
    // Taking the first occurrence of each piece leaves the most room for the others.
    for piece in middle.split('*') {
        let Some((_, after)) = inside.split_once(piece) else { return false };
        inside = after;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_stay_within_a_name_and_folders_cover_their_contents() {
        let covers = |pattern, path| Glob::new(pattern).unwrap().covers(path);
        assert!(covers("secret", "secret/a/1") && covers("*/{a,b{c,d}}*.py", "x/bd1.py"));
        assert!(!covers("secret/*-easy", "secret/a/1-easy") && !covers("sec", "secret/1"));
        assert!(covers("a*b*c", "abbc") && !covers("ab*ba", "aba") && !covers("a/b", "a"));
        assert!(Glob::new(&"{a,b}".repeat(40)).is_err());
    }
}
