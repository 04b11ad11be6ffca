//! Java, whatever the file and its classes are called.

use std::fs;
use std::path::{Path, PathBuf};

use super::context::BuildContext;
use super::jvm::Classes;
use super::language::Language;
use super::sources::{SourceFile, Sources};
use crate::program::bytes::contains;
use crate::program::error::{IoContext, ProgramError};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How each kind of comment and literal opens and closes.
const COMMENTS_AND_LITERALS: [(&str, &str); 5] =
    [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];

pub fn compile(
    context: &BuildContext,
    language: &Language,
    sources: &Sources,
) -> Result<Classes, ProgramError> {
    let compiler = context.find_tool(&language.compiler, language)?;
    let flags = language.flags_or(&[]);
    let key = sources.add_to(compiler.cache_key("java").words(&flags));
    let entry = context.cache.find_or_make(&key, |folder| {
        let files = sources.files.iter().map(prepare_for_javac).collect();
        let renamed = Sources { files, ..sources.clone() };
        renamed.copy_to(folder)?;
        // Latin-1 accepts any bytes, such as comments in GBK.
        let is_utf8 = renamed.files.iter().all(|file| str::from_utf8(&file.text).is_ok());
        let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
        let step = compiler.launch.args(["-J-XX:-UsePerfData", "-encoding", encoding]);
        let step = step.args(["-d", "classes"]).args(&flags);
        let step = step.args(renamed.files.iter().map(SourceFile::argument));
        fs::create_dir_all(folder.join("classes")).path_context("write to", folder)?;
        context.compile(step, folder, &sources.path)?;
        let class = main_class(&folder.join("classes"), &renamed)?;
        fs::write(folder.join("main-class"), class).path_context("write to", folder)
    })?;
    let main_class = fs::read_to_string(entry.join("main-class")).path_context("read", &entry)?;
    Ok(Classes::Folder { path: entry.join("classes"), main_class })
}

/// javac wants a file without a byte-order mark, and named after its public class.
fn prepare_for_javac(source: &SourceFile) -> SourceFile {
    let text = source.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&source.text).to_vec();
    let name = match public_class(&String::from_utf8_lossy(&text)) {
        Some(class) => source.name.with_file_name(class + ".java"),
        // In some locales javac cannot open other names.
        None if !source.name.as_os_str().is_ascii() => "Program.java".into(),
        None => source.name.with_extension("java"),
    };
    SourceFile { name, text }
}

/// The `Main` in `public final class Main`.
fn public_class(text: &str) -> Option<String> {
    let top_level = top_level_text(text);
    let is_name_letter = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let mut words =
        top_level.split(|letter| !is_name_letter(letter)).filter(|word| !word.is_empty());
    words.find(|&word| word == "public")?;
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(str::to_owned)
}

/// The text with spaces in place of comments, literals and whatever is in braces.
fn top_level_text(mut text: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0;
    while let Some(next) = text.chars().next() {
        let opened = COMMENTS_AND_LITERALS.iter().find(|(open, _)| text.starts_with(open));
        if let Some((open, close)) = opened {
            text = after_comment_or_literal(text, open, close);
            kept.push(' ');
            continue;
        }
        match next {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        kept.push(if depth == 0 { next } else { ' ' });
        text = &text[next.len_utf8()..];
    }
    kept
}

/// `text` starts with `open`. Returns what follows the matching `close`.
fn after_comment_or_literal<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    let is_literal = open == close;
    let mut rest = text[open.len()..].chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix(close) {
            return after;
        }
        let Some(letter) = rest.next() else { return "" };
        if is_literal && letter == '\\' {
            rest.next();
        }
    }
}

/// The class with a `main` method. Of several, `Main` wins, then one named after a source file.
fn main_class(classes: &Path, sources: &Sources) -> Result<String, ProgramError> {
    // A class file holds the name of each method after its length, and its signature.
    let has_main = |class: &SourceFile| {
        contains(&class.text, b"\x00\x04main") && contains(&class.text, b"([Ljava/lang/String;)V")
    };
    let preference = |class: &PathBuf| {
        let is_main = class.file_stem().is_some_and(|stem| stem == "Main");
        let has_own_file =
            sources.files.iter().any(|file| file.name.file_stem() == class.file_stem());
        std::cmp::Reverse((is_main, has_own_file))
    };
    let candidates = Sources::folder(classes)?.files.into_iter().filter(has_main);
    let class = candidates.map(|class| class.name).min_by_key(preference);
    let class = class.ok_or_else(|| sources.not_a_program("no class has a main method".into()))?;
    Ok(class.with_extension("").to_string_lossy().replace(['/', '\\'], "."))
}
