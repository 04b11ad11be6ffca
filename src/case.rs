//! One input to run a solution on, with where it came from.

use std::path::Path;
use std::sync::Arc;

use crate::input::Input;
use crate::input::recipe::ScaledRecipe;
use crate::input::sampler_v1::CaseId;

#[derive(Clone, Default)]
pub(crate) struct Case {
    pub input: Input,
    pub origin: Origin,
    /// The answer that is stored beside the input.
    pub answer: Option<Vec<u8>>,
    pub attachments: Option<Arc<Attachments>>,
}

#[derive(Clone, Default)]
pub(crate) enum Origin {
    /// With the campaign's seed, the id is enough to make the case again.
    Generated(CaseId),
    /// Made by the guided search, from what it had learned by then.
    Derived,
    /// The same, from a recipe.
    Recipe(ScaledRecipe),
    /// A file in the corpus, in a folder of tests, or on the command line.
    Stored(Arc<Path>),
    /// Text that is in no file, such as standard input or a fuzzer's artifact.
    #[default]
    Given,
    /// An edit of a failing case.
    Shrunk,
}

/// What a test gives a program beside its standard input.
#[derive(Default)]
pub(crate) struct Attachments {
    pub arguments: Vec<String>,
    /// Files for the working folder, each with its relative name.
    pub files: Vec<(String, Vec<u8>)>,
    pub streams: StreamFiles,
}

/// The files that a problem has its solutions use in place of the standard streams.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct StreamFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl StreamFiles {
    /// They are made in a run's working folder, and must stay in it.
    pub fn check_names(&self) -> Result<(), String> {
        let is_plain =
            |name: &&String| Path::new(name).file_name().is_some_and(|it| it == name.as_str());
        match self.input.iter().chain(&self.output).find(|name| !is_plain(name)) {
            Some(name) => Err(format!("`{name}` is not the name of a file in the working folder")),
            None => Ok(()),
        }
    }
}

impl Case {
    pub fn new(input: Input, origin: Origin) -> Self {
        Self { input, origin, answer: None, attachments: None }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.input.text
    }

    pub fn arguments(&self) -> &[String] {
        self.attachments.as_ref().map_or(&[], |attachments| &attachments.arguments)
    }

    pub fn streams(&self) -> Option<&StreamFiles> {
        self.attachments.as_ref().map(|attachments| &attachments.streams)
    }

    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let files = self.attachments.iter().flat_map(|attachments| &attachments.files);
        files.map(|(name, content)| (name.as_str(), content.as_slice())).collect()
    }
}

impl Origin {
    pub fn case_id(&self) -> Option<CaseId> {
        match self {
            Origin::Generated(id) => Some(*id),
            _ => None,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Origin::Stored(path) => Some(path),
            _ => None,
        }
    }
}
