//! The command that shows a finding again.

use crate::evaluation::Verdict;
use crate::formats::{Options, ProblemFiles, name_of_choice};
use crate::results::{Finding, SolutionResult};
use crate::text::shell::{self, positional};

/// `flags` are the options that were typed or chosen. Those in a `duipai.toml` will be read again.
pub(super) fn command(
    files: &ProblemFiles,
    flags: &Options,
    solution: &SolutionResult,
    finding: &Finding,
) -> Option<String> {
    let grading = solution.grading.as_ref();
    let can_shrink = grading.map_or(files.format.is_some(), |grading| grading.passes_every_test());
    let mut words = vec![match (&finding.token, &files.given, &finding.file) {
        (Some(token), ..) => format!("duipai replay {}", shell::word(&token.to_string())),
        (None, Some(problem), Some(file)) if can_shrink => {
            format!("duipai shrink {} {}", positional(problem), positional(file))
        }
        (None, Some(problem), _) => format!("duipai check {}", positional(problem)),
        (None, None, _) => match &flags.generator {
            Some(generator) => format!("duipai check {}", shell::flag("--gen", generator)),
            None => "duipai check".to_owned(),
        },
    }];
    // With -s a package's submission is expected to pass, and so stops at its first failing test.
    // That would hide a later test that breaks its own claim.
    let shows_with_flag = grading.is_none_or(|grading| {
        grading.unmet.as_ref().and_then(|unmet| unmet.test) == grading.first_failing()
    });
    if finding.verdict() == Verdict::Disagreement {
        words.extend(flags.solutions.iter().map(|path| shell::flag("-s", path)));
        words.push("--cross-check".to_owned());
    } else if let (Some(path), true) = (&solution.path, shows_with_flag) {
        words.push(shell::flag("-s", path));
    }
    words.extend(judging_flags(flags));
    Some(words.join(" "))
}

/// The flags that judge a solution as `options` do.
fn judging_flags(options: &Options) -> Vec<String> {
    let tolerance = |tolerance: Option<f64>| tolerance.map(|number| format!("{number:e}"));
    let size = |bytes: u64| {
        if bytes.is_multiple_of(1 << 20) {
            format!("{}M", bytes >> 20)
        } else {
            format!("{bytes}B")
        }
    };
    let with_paths = [
        ("-r", &options.reference),
        ("--checker", &options.checker),
        ("--validator", &options.validator),
        ("--interactor", &options.interactor),
        ("--corpus", &options.corpus),
    ];
    let with_values = [
        ("--checker-style", options.checker_style.map(name_of_choice)),
        ("--subtask", options.subtask.clone()),
        ("--compare", options.compare.map(name_of_choice)),
        ("--time-limit", options.time_limit.map(|limit| format!("{}s", limit.as_secs_f64()))),
        ("--memory-limit", options.memory_limit.map(size)),
        ("--output-limit", options.output_limit.map(size)),
        ("--compare-up-to", options.compare_up_to.map(|count| count.to_string())),
        ("--tolerance", tolerance(options.tolerance)),
        ("--abs-tolerance", tolerance(options.abs_tolerance)),
        ("--rel-tolerance", tolerance(options.rel_tolerance)),
    ];
    let switches = [
        ("--exact", options.exact),
        ("--lines", options.lines),
        ("--ignore-case", options.ignore_case),
        ("--jury-fault-is-wrong", options.jury_fault_is_wrong),
        ("--trust-checker", options.trust_checker),
        ("--sanitize", options.sanitize),
        ("--pypy", options.pypy),
    ];
    let mut flags = Vec::new();
    for (name, path) in with_paths {
        if let Some(path) = path {
            flags.push(shell::flag(name, path));
        }
    }
    flags.extend(options.tests.iter().map(|folder| shell::flag("--tests", folder)));
    for (name, value) in with_values {
        if let Some(value) = value {
            flags.push(shell::flag(name, &value));
        }
    }
    for (name, is_on) in switches {
        if is_on {
            flags.push(name.to_owned());
        }
    }
    flags
}
