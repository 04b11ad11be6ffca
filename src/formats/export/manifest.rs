//! The record of a test set, from which the same files can be made again. Users keep it, so a manifest
//! of any earlier release must still be read.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::layout::SuiteLayout;
use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};
use crate::formats::data_folder::MANIFEST_FILE;
use crate::formats::package_error::unreadable;
use crate::model::{RecordedInput, RecordedTest};
use crate::results::TestReason;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct SuiteManifest {
    version: u32,
    tests: Vec<ManifestTest>,
    /// All that was written beside it, each with its hash. `--force` may replace those that are unchanged.
    files: BTreeMap<String, String>,
}

/// It has either a token or a text.
#[derive(Serialize, Deserialize)]
struct ManifestTest {
    name: String,
    subtask: Option<String>,
    reason: TestReason,
    /// Of the input and of the answer.
    blake3: [String; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl SuiteManifest {
    pub(super) fn of(layout: &SuiteLayout) -> Self {
        let tests =
            layout.set.tests.iter().zip(&layout.tests).map(|(test, [name, _])| ManifestTest {
                name: name.clone(),
                subtask: test.subtask.map(|at| layout.model.subtasks[at].heading.name.clone()),
                reason: test.reason,
                blake3: [&test.input, &test.answer].map(|text| RecordedTest::hash_of(text)),
                token: test.token.as_ref().map(ToString::to_string),
                text: test
                    .token
                    .is_none()
                    .then(|| String::from_utf8_lossy(&test.input).into_owned()),
            });
        let with_hash = |(path, text): (&str, _)| (path.to_owned(), RecordedTest::hash_of(text));
        let files = layout.files().map(with_hash).collect();
        Self { version: VERSION, tests: tests.collect(), files }
    }

    /// `path` may also be the folder that holds it.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let path = &if path.is_dir() { path.join(MANIFEST_FILE) } else { path.to_owned() };
        let text = files::read_text(path, MAX_FILE_BYTES)?;
        match serde_json::from_slice::<Self>(&text) {
            Ok(manifest) if manifest.version > VERSION => Err("a newer duipai wrote it".to_owned()),
            Ok(manifest) if manifest.tests.is_empty() => Err("it has no test".to_owned()),
            result => result.map_err(|cause| format!("it is no manifest: {cause}")),
        }
        .map_err(unreadable(path))
    }

    pub fn tests(&self) -> Result<Vec<RecordedTest>, Error> {
        let recorded = |test: &ManifestTest| {
            let [input_hash, answer_hash] = test.blake3.clone();
            let input = match &test.token {
                Some(token) => RecordedInput::Token(token.parse()?),
                None => RecordedInput::Text(test.text.clone().unwrap_or_default()),
            };
            let ManifestTest { name, subtask, reason, .. } = test;
            Ok(RecordedTest {
                name: name.clone(),
                subtask: subtask.clone(),
                reason: *reason,
                input,
                input_hash,
                answer_hash,
            })
        };
        self.tests.iter().map(recorded).collect()
    }

    /// Only those that lie below its folder, whatever has been written in it since.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        let is_below =
            |path: &&str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        self.files.keys().map(String::as_str).filter(is_below)
    }

    pub(super) fn has_written(&self, path: &str, text: &[u8]) -> bool {
        self.files.get(path) == Some(&RecordedTest::hash_of(text))
    }
}
