//! Java, whatever the file and its classes are called.

use std::fs;
use std::path::{Path, PathBuf};

use super::language::Language;
use super::sources::{Source, Sources};
use super::workshop::Workshop;
use crate::program::error::{Context, ProgramError};
use crate::program::fresh::Launch;
use crate::program::run::{MIB, contains};

/// What the virtual machine needs beside its heap.
const OVERHEAD: u64 = 256 * MIB;
const RUN_FLAGS: [&str; 6] = [
    "-Xmx{memory}m",
    "-Xss256m",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-DONLINE_JUDGE=true",
];

pub fn build(
    workshop: &Workshop,
    language: &Language,
    sources: &Sources,
) -> Result<Launch, ProgramError> {
    let compiler = workshop.tool(&language.compiler, language)?;
    let machine = workshop.tool(&language.interpreter, language)?;
    let flags = language.flags_or(&[]);
    let key = sources.add_to(compiler.key("java").words(&flags));
    let entry = workshop.cache.entry(&key, |folder| {
        let files = sources.files.iter().map(as_javac_wants).collect();
        let renamed = Sources { files, ..sources.clone() };
        renamed.copy_to(folder)?;
        // Latin-1 accepts any bytes, such as comments in GBK.
        let is_utf8 = renamed.files.iter().all(|file| str::from_utf8(&file.text).is_ok());
        let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
        let compile = compiler.launch.args(["-J-XX:-UsePerfData", "-encoding", encoding]);
        let compile = compile.args(["-d", "classes"]).args(&flags);
        let compile = compile.args(renamed.files.iter().map(Source::argument));
        fs::create_dir_all(folder.join("classes")).at("write to", folder)?;
        workshop.compile(compile, folder, &sources.path)?;
        let class = main_class(&folder.join("classes"), &renamed)?;
        fs::write(folder.join("main-class"), class).at("write to", folder)
    })?;
    let class = fs::read_to_string(entry.join("main-class")).at("read", &entry)?;
    // The user's own options come later, and so win.
    let launch = Launch::new(&machine.launch.executable).args(RUN_FLAGS).args(machine.launch.args);
    let launch = launch.args(["-cp".into(), entry.join("classes")]).args([class]);
    Ok(Launch { overhead: OVERHEAD, ..launch })
}

/// Without a byte-order mark, and named after its public class.
fn as_javac_wants(source: &Source) -> Source {
    let text = source.text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&source.text).to_vec();
    let name = match public_class(&String::from_utf8_lossy(&text)) {
        Some(class) => source.name.with_file_name(class + ".java"),
        // In some locales javac cannot open other names.
        None if !source.name.as_os_str().is_ascii() => "Program.java".into(),
        None => source.name.with_extension("java"),
    };
    Source { name, text }
}

fn public_class(text: &str) -> Option<String> {
    let outline = outline(text);
    let words = outline.split(|it: char| !(it.is_alphanumeric() || "_$".contains(it)));
    let mut words = words.filter(|word| !word.is_empty()).skip_while(|&word| word != "public");
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(str::to_owned)
}

/// The text outside braces, comments and literals.
fn outline(mut text: &str) -> String {
    let (mut outline, mut depth) = (String::new(), 0);
    let delimiters = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    while let Some(next) = text.chars().next() {
        if let Some((open, close)) = delimiters.iter().find(|(open, _)| text.starts_with(open)) {
            text = skip_past(&text[open.len()..], close, open == close);
            outline.push(' ');
            continue;
        }
        depth += i32::from(next == '{') - i32::from(next == '}');
        outline.push(if depth == 0 { next } else { ' ' });
        text = &text[next.len_utf8()..];
    }
    outline
}

fn skip_past<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut rest = text.chars();
    loop {
        if let Some(after) = rest.as_str().strip_prefix(close) {
            return after;
        }
        match rest.next() {
            None => return "",
            Some('\\') if has_escapes => drop(rest.next()),
            Some(_) => {}
        }
    }
}

/// The class with a `main` method. Of several, `Main` or one that names a source file wins.
fn main_class(classes: &Path, sources: &Sources) -> Result<String, ProgramError> {
    let has_main = |class: &Source| {
        contains(&class.text, b"\x00\x04main") && contains(&class.text, b"([Ljava/lang/String;)V")
    };
    let rank = |class: &PathBuf| {
        let names_file = sources.files.iter().any(|it| it.name.file_stem() == class.file_stem());
        (class.file_stem().is_none_or(|stem| stem != "Main"), !names_file)
    };
    let candidates = Sources::folder(classes)?.files.into_iter().filter(has_main);
    let class = candidates.map(|class| class.name).min_by_key(rank);
    let class = class.ok_or_else(|| sources.not_a_program("no class has a main method".into()))?;
    Ok(class.with_extension("").to_string_lossy().replace(['/', '\\'], "."))
}
