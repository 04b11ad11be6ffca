//! From a path to something that can be started. Begin with `builder`, which picks the language.

mod abilities;
mod builder;
mod built_in;
mod c_family;
mod cache;
mod context;
mod custom;
mod dependencies;
mod executable;
mod header;
mod java;
mod jvm;
mod kotlin;
mod language;
mod language_settings;
mod languages;
mod manifest;
mod python;
mod recipe;
mod rust;
mod server;
mod sources;
mod standard;

pub(super) use abilities::Ability;
pub use builder::ProgramBuilder;
pub use c_family::CFamilyProgram;
pub use context::programs_being_built;
pub use language::resolve_path;
pub(super) use language::{Language, LanguageKind};
pub use language_settings::LanguageSettings;
pub use languages::Languages;
pub use recipe::{BuildRecipe, PlainBuild};
pub use server::ServerBuild;
