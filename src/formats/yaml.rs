//! YAML files as trees of text. Scalars stay as written, so `1e-6` and `007` reach programs intact.

use std::path::Path;

use foldhash::HashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::package_error::{bad_setting, unreadable};
use crate::error::Error;
use crate::files;

const MAX_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;
/// How large the tree may be with its aliases expanded: its text, and some bytes for each node.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
const NODE_BYTES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum YamlNode {
    Null,
    Text(String),
    List(Vec<YamlNode>),
    Map(Vec<(String, YamlNode)>),
}

/// Calls `each` with the keys and values of a file, if there is one. An error gets the file's name.
pub(super) fn read(
    path: &Path,
    each: impl FnMut(&str, &YamlNode) -> Result<(), String>,
) -> Result<(), Error> {
    load(path)?.each(each).map_err(bad_setting(path))
}

pub(super) fn load(path: &Path) -> Result<YamlNode, Error> {
    if path.symlink_metadata().is_err() {
        return Ok(YamlNode::Null);
    }
    let bytes = files::read_text(path, MAX_BYTES)?;
    parse(&String::from_utf8_lossy(&bytes)).map_err(unreadable(path))
}

fn parse(text: &str) -> Result<YamlNode, String> {
    let parser = Parser::new_from_str(text);
    let mut reader = TreeReader { parser, anchors: HashMap::default(), copied_bytes: 0, line: 1 };
    let mut root = None;
    loop {
        match reader.next()? {
            Event::StreamEnd => return Ok(root.unwrap_or(YamlNode::Null)),
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => match (reader.node(event, 0)?, &root) {
                (YamlNode::Null, _) => {}
                (node, None) => root = Some(node),
                (_, Some(_)) => return Err("it holds more than one document".into()),
            },
        }
    }
}

struct TreeReader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, YamlNode>,
    copied_bytes: usize,
    line: usize,
}

impl TreeReader<'_> {
    fn next(&mut self) -> Result<Event, String> {
        let (event, mark) = self.parser.next_token().map_err(|error| error.to_string())?;
        self.line = mark.line();
        Ok(event)
    }

    fn fault(&self, why: &str) -> String {
        format!("line {}: {why}", self.line)
    }

    /// Counts a copy of `node` at `depth` against the limits, since a few aliases of aliases can
    /// expand to gigabytes.
    fn count_copy(&mut self, node: &YamlNode, depth: usize) -> Result<(), String> {
        self.copied_bytes += node.bytes();
        if self.copied_bytes > MAX_EXPANDED_BYTES || depth + node.height() > MAX_DEPTH {
            return Err(self.fault("its aliases expand past 16 MiB or 32 levels"));
        }
        Ok(())
    }

    fn node(&mut self, event: Event, depth: usize) -> Result<YamlNode, String> {
        if depth > MAX_DEPTH {
            return Err(self.fault("it nests more than 32 levels deep"));
        }
        let (node, anchor) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if matches!(&*text, "" | "~" | "null") =>
            {
                (YamlNode::Null, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (YamlNode::Text(text), anchor),
            Event::SequenceStart(anchor, _) => (YamlNode::List(self.children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (self.map(depth)?, anchor),
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).cloned();
                let node = node.ok_or_else(|| self.fault("an alias refers to itself"))?;
                self.count_copy(&node, depth)?;
                return Ok(node);
            }
            _ => return Err(self.fault("expected a value")),
        };
        if anchor != 0 {
            self.count_copy(&node, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<YamlNode>, String> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd | Event::MappingEnd => return Ok(children),
                event => children.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<YamlNode, String> {
        let mut children = self.children(depth)?.into_iter();
        let mut entries = Vec::new();
        let mut seen = foldhash::HashSet::default();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let key = key.text().map_err(|_| self.fault("a key must be text"))?.to_owned();
            if !seen.insert(key.clone()) {
                return Err(format!("`{key}` is given twice"));
            }
            entries.push((key, value));
        }
        Ok(YamlNode::Map(entries))
    }
}

impl YamlNode {
    fn bytes(&self) -> usize {
        let inside = match self {
            YamlNode::Null => 0,
            YamlNode::Text(text) => text.len(),
            YamlNode::List(items) => items.iter().map(YamlNode::bytes).sum(),
            YamlNode::Map(entries) => {
                entries.iter().map(|(key, value)| key.len() + value.bytes()).sum()
            }
        };
        NODE_BYTES + inside
    }

    fn height(&self) -> usize {
        let tallest_child = match self {
            YamlNode::Null | YamlNode::Text(_) => None,
            YamlNode::List(items) => items.iter().map(YamlNode::height).max(),
            YamlNode::Map(entries) => entries.iter().map(|(_, value)| value.height()).max(),
        };
        tallest_child.map_or(0, |height| height + 1)
    }

    /// Visits a map. A key with no value counts as absent.
    pub fn each(
        &self,
        mut each: impl FnMut(&str, &YamlNode) -> Result<(), String>,
    ) -> Result<(), String> {
        let entries = match self {
            YamlNode::Null => return Ok(()),
            YamlNode::Map(entries) => entries,
            _ => return Err("expected `key: value` lines, with an ASCII colon and a space".into()),
        };
        for (key, value) in entries.iter().filter(|(_, value)| *value != YamlNode::Null) {
            each(key, value).map_err(|why| format!("{key}: {why}"))?;
        }
        Ok(())
    }

    pub fn get(&self, wanted: &str) -> Option<&YamlNode> {
        let YamlNode::Map(entries) = self else { return None };
        entries
            .iter()
            .find(|(key, value)| key == wanted && *value != YamlNode::Null)
            .map(|it| &it.1)
    }

    pub fn text(&self) -> Result<&str, String> {
        match self {
            YamlNode::Text(text) => Ok(text),
            _ => Err("expected a single value".into()),
        }
    }

    pub fn items(&self) -> Result<&[YamlNode], String> {
        match self {
            YamlNode::List(items) => Ok(items),
            _ => Err("expected a list".into()),
        }
    }

    /// A list, or text that is split at spaces.
    pub fn words(&self) -> Result<Vec<String>, String> {
        match self {
            YamlNode::List(items) => items.iter().map(|item| Ok(item.text()?.to_owned())).collect(),
            _ => Ok(self.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    pub fn number(&self, least: f64, most: f64) -> Result<f64, String> {
        let text = self.text()?.trim();
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}, not `{text}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_written_and_aliases_work() {
        let node = parse("a: &x [1E-6, 007, 'a b']\nb: *x\n").unwrap();
        assert_eq!(node.get("b").unwrap().words().unwrap(), ["1E-6", "007", "a b"]);
    }

    #[test]
    fn bombs_are_refused() {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
        let wide = format!("a0: &a0 x\n{}", (1..20).map(level).collect::<String>());
        assert!(parse(&wide).unwrap_err().contains("aliases"));
        assert!(parse(&"- ".repeat(100_000)).unwrap_err().contains("32 levels"));
        assert!(parse("a: &a [*a]").is_err());
    }
}
