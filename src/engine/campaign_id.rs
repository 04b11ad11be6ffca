//! Names a campaign by all that decides what it runs, so that its shards can be told from those of
//! another. Paths are left out, since shards may run in different folders on different machines.

use std::path::Path;

use crate::campaign::Settings;
use crate::files::{self, MAX_FILE_BYTES};
use crate::model::{ProblemModel, ProgramSource};
use crate::program::BuildOptions;
use crate::results::CampaignId;

pub(super) fn campaign_id(models: &[&ProblemModel], settings: &Settings) -> CampaignId {
    let mut inputs = blake3::Hasher::new();
    let mut programs = blake3::Hasher::new();
    let mut options = blake3::Hasher::new();
    for model in models {
        let generator = model.id.generator.as_ref().map(|generator| &generator.hash);
        add(&mut inputs, (&model.name, &model.id.source.hash, generator));
        for test in model.suite.iter().flat_map(|suite| &suite.tests) {
            add(&mut inputs, (&test.name, &test.arguments));
            for path in [&test.input].into_iter().chain(&test.answer) {
                add_content(&mut inputs, path);
            }
        }

        let rules = &model.rules;
        let solutions = model.programs.iter().map(|program| &program.source);
        let tools = rules.validating_programs().chain(rules.judging_programs());
        for source in solutions.chain(&model.reference).chain(tools) {
            add_program(&mut programs, source);
        }
        add(&mut programs, (model.programs.len(), model.rust_solvers.len()));

        for call in rules.validators.iter().chain(&rules.checkers).chain(&rules.interactor) {
            add(&mut options, (call.protocol, &call.arguments));
        }
        add(&mut options, (rules.comparison, model.limits, model.compare_up_to));
        let BuildOptions { pypy, sanitize, .. } = model.builder.options;
        add(&mut options, (pypy, sanitize, model.is_disagreement_a_failure));
        for (name, language) in &model.builder.languages {
            add(&mut options, (name, language.without_paths()));
        }
    }
    // Timed shards may each be given the time that their machine has.
    let shards = settings.shard.map(|shard| shard.count);
    add(&mut options, (settings.seed, settings.cases, shards, &settings.sizes, settings.kind));
    // Another version may run the cases in another order.
    add(&mut options, env!("CARGO_PKG_VERSION"));
    CampaignId::new(inputs.finalize(), programs.finalize(), options.finalize())
}

fn add(hasher: &mut blake3::Hasher, value: impl std::fmt::Debug) {
    hasher.update(format!("{value:?}\n").as_bytes());
}

fn add_program(hasher: &mut blake3::Hasher, source: &ProgramSource) {
    add(hasher, source.path.file_name());
    let paths = if source.path.is_dir() {
        files::list_recursively(&source.path).unwrap_or_default()
    } else {
        vec![source.path.clone()]
    };
    for path in paths {
        add_content(hasher, &path);
    }
}

fn add_content(hasher: &mut blake3::Hasher, path: &Path) {
    // A file that cannot be read is reported when it is used.
    let text = files::read_text(path, MAX_FILE_BYTES).unwrap_or_default();
    // An executable differs from one machine's build to the next, so only its name counts.
    if !text.contains(&0) {
        add(hasher, blake3::hash(&text));
    }
}
