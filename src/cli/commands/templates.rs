//! The programs that a new problem folder starts with: the user's own templates, or ours.

use std::path::Path;

use crate::cli::args::TemplateLanguage;
use crate::error::Error;
use crate::files;
use crate::formats::{SettingsFiles, TemplateKind};

const MAX_TEMPLATE_BYTES: u64 = 16 << 20;

/// The input of the example that our programs are for: the largest sum of a run of an array.
pub(super) const SPEC: &str = include_str!("template/input.spec");
/// The input of the interactive example: guessing a number.
pub(super) const INTERACTIVE_SPEC: &str = include_str!("template/interactive.spec");
/// The options that follow those which name the problem's files.
pub(super) const CONFIG: &str = include_str!("template/duipai.toml");

/// The two texts of one of our programs.
macro_rules! cpp_and_python {
    ($name:literal) => {
        [
            include_str!(concat!("template/cpp/", $name, ".cpp")),
            include_str!(concat!("template/python/", $name, ".py")),
        ]
    };
}

pub(super) struct Template {
    pub file_name: String,
    pub text: Vec<u8>,
}

impl Template {
    pub fn of_user(kind: TemplateKind, settings: &SettingsFiles) -> Result<Option<Self>, Error> {
        let Some((path, _)) = settings.template(kind) else { return Ok(None) };
        let named = Path::new(stem_of(kind)).with_extension(path.extension().unwrap_or_default());
        let text = files::read_bytes(path, MAX_TEMPLATE_BYTES)?;
        Ok(Some(Self { file_name: files::name_of(&named), text }))
    }

    pub fn built_in(kind: TemplateKind, language: TemplateLanguage) -> Self {
        let texts = match kind {
            TemplateKind::Solution => cpp_and_python!("solution"),
            TemplateKind::Reference => cpp_and_python!("brute"),
            TemplateKind::Checker => cpp_and_python!("checker"),
            TemplateKind::Interactor => cpp_and_python!("interactor"),
            TemplateKind::Generator => cpp_and_python!("gen"),
        };
        Self::in_language(kind, texts, language)
    }

    /// A solution that talks to our interactor.
    pub fn interactive_solution(language: TemplateLanguage) -> Self {
        Self::in_language(TemplateKind::Solution, cpp_and_python!("guess"), language)
    }

    /// A generator of inputs for our interactor.
    pub fn interactive_generator(language: TemplateLanguage) -> Self {
        Self::in_language(TemplateKind::Generator, cpp_and_python!("gen_secret"), language)
    }

    fn in_language(
        kind: TemplateKind,
        [cpp, python]: [&str; 2],
        language: TemplateLanguage,
    ) -> Self {
        let (extension, text) = match language {
            TemplateLanguage::Cpp => ("cpp", cpp),
            TemplateLanguage::Python => ("py", python),
        };
        Self { file_name: format!("{}.{extension}", stem_of(kind)), text: text.into() }
    }
}

/// These are names that a run recognises without being told.
fn stem_of(kind: TemplateKind) -> &'static str {
    match kind {
        TemplateKind::Solution => "solution",
        TemplateKind::Reference => "brute",
        TemplateKind::Checker => "checker",
        TemplateKind::Interactor => "interactor",
        TemplateKind::Generator => "gen",
    }
}
