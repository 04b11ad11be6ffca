//! The ways to load the model of a problem: a built-in name, a spec, a problem folder with a
//! `duipai.toml`, a folder of tests, or another judge's package. Nothing else knows a file layout.

mod choices;
mod companion;
mod corpus_problems;
mod data_folder;
mod error;
mod export;
mod folder_contents;
mod guess;
mod hydro;
mod includes;
mod kattis;
mod lemon;
mod load;
mod load_package;
mod luogu;
mod options;
mod package;
mod package_error;
mod package_format;
mod polygon;
mod problem_files;
mod replay;
mod samples;
mod settings_files;
mod settings_in_use;
mod solutions;
mod test_folders;
mod tool_command;
pub(crate) mod units;
mod watched;
mod yaml;

pub(crate) use choices::name_of_choice;
pub(crate) use companion::{CompanionProblem, FolderClaim};
pub(crate) use corpus_problems::problems_to_check;
pub(crate) use export::{Export, ExportFormat, SuiteManifest};
pub(crate) use folder_contents::{FolderContents, SourcePurpose};
pub(crate) use guess::{GuessFor, Invocation, unused_validator};
pub(crate) use kattis::read as read_package;
pub(crate) use load::LoadedProblem;
pub(crate) use options::{CONFIG_FILE, Options, TemplateKind};
pub(crate) use problem_files::{
    ProblemFiles, is_builtin, is_problem_here, is_program_file, is_source_file,
    refuse_unfinished_config,
};
pub(crate) use replay::problem_of_token;
pub(crate) use samples::{find_samples, find_statement};
pub(crate) use settings_files::{SettingsFiles, user_file};
pub(crate) use settings_in_use::{SettingSource, SettingsInUse};
pub(crate) use test_folders::inputs_of as inputs_of_tests;
pub(crate) use watched::{FileStamps, WatchedFiles};
