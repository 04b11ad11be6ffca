//! Says what a solution was run on, so that "passed" means something.

use crate::input::Size;
use crate::input::sampler_v1::Exhausted;
use crate::results::{Conclusion, Coverage, InputSize, Reach, SolutionResult, Usage};
use crate::text::{counted, excerpt, grouped, quoted};
use crate::warning::Gap;

/// An input is described by at most this many of its counts.
const MAX_COUNTS_SHOWN: usize = 4;
const MAX_RULE_CHARS: usize = 80;
/// This many of the commonest answers are named. Among very many, each must be this common.
const MAX_ANSWERS_SHOWN: usize = 3;
const MIN_PERCENT_SHOWN: u64 = 5;

/// A sentence for each fact.
pub(super) fn coverage_facts(solution: &SolutionResult) -> Vec<String> {
    let generated = &solution.generated;
    let no_reach = Reach::default();
    let reach = match &solution.conclusion {
        Conclusion::Passed(reach) | Conclusion::Interrupted(reach) => reach,
        Conclusion::Failed(_) | Conclusion::Errored(_) => &no_reach,
    };
    let mut facts = Vec::new();
    if let Some(largest) = &reach.largest {
        let about = if generated.is_distinct_exact() { "" } else { "about " };
        let distinct = counted(generated.distinct(), "distinct input");
        facts.push(format!("{about}{distinct}; the largest has {}", describe(largest)));
        facts.extend(cases_by_size(generated));
    }
    facts.extend(guidance(generated));
    facts.extend(reach.exhausted.as_ref().map(describe_exhausted));
    facts.extend(not_compared(solution, reach));
    facts.extend(spread_of_answers(generated));
    if generated.discards.attempts > 0 {
        let inputs = counted(generated.discards.attempts, "input");
        facts.push(match &generated.discards.reason {
            Some(rule) => {
                let rule = excerpt::on_one_line(rule.as_bytes(), MAX_RULE_CHARS);
                format!("{inputs} thrown away as illegal, the last because {rule}")
            }
            None => format!("{inputs} thrown away as illegal"),
        });
    }
    facts.extend(reach.gaps.iter().map(Gap::to_string));
    facts
}

/// Such as `slowest case 0.31 s of 2 s, memory 12 MiB of 512 MiB`.
pub(super) fn describe_usage(usage: &Usage) -> String {
    let limit = usage.time_limit.as_secs_f64();
    let mut text = format!("slowest case {:.3} s of {limit} s", usage.highest.time.as_secs_f64());
    if let (Some(limit), memory @ 1..) = (usage.memory_limit, usage.highest.memory) {
        let mebibytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
        text += &format!(", peak memory {:.1} MiB of {} MiB", mebibytes(memory), mebibytes(limit));
    }
    text
}

/// Such as `answers: 62% "NO", 38% "YES"`.
fn spread_of_answers(generated: &Coverage) -> Option<String> {
    let answers = &generated.answers;
    // A long Rust value is not counted, and the short ones alone would give a false picture.
    if answers.total() < generated.compared.max(1) {
        return None;
    }
    let mut parts = Vec::new();
    let mut shown = 0;
    for (answer, count) in answers.commonest().into_iter().take(MAX_ANSWERS_SHOWN) {
        let percent = (count * 100 + answers.total() / 2) / answers.total();
        if percent < MIN_PERCENT_SHOWN && !answers.is_exact() {
            break;
        }
        let text = match answer.text() {
            Some([]) => "blank".to_owned(),
            Some(text) => quoted(text).replace('\n', " "),
            None => "one long answer".to_owned(),
        };
        let percent = if percent == 0 { "under 1".to_owned() } else { percent.to_string() };
        parts.push(format!("{percent}% {text}"));
        shown += count;
    }
    if parts.is_empty() {
        return Some("answers: many different ones, and none is common".to_owned());
    }
    if shown < answers.total() {
        parts.push("and others".to_owned());
    }
    Some(format!("answers: {}", parts.join(", ")))
}

/// Such as `n = 200,000, q = 5`.
fn describe(size: &InputSize) -> String {
    match size {
        InputSize::Bytes(bytes) => counted(*bytes, "byte"),
        InputSize::Counts(counts) => {
            let shown = counts.iter().take(MAX_COUNTS_SHOWN);
            let shown = shown.map(|(name, value)| format!("{name} = {}", grouped(*value)));
            shown.collect::<Vec<_>>().join(", ")
        }
    }
}

/// Such as `guided by answers, cost and coverage: 900 inputs mutated or listed, 80 built from recipes`.
fn guidance(generated: &Coverage) -> Option<String> {
    if generated.derived + generated.from_recipes == 0 {
        return None;
    }
    let signals =
        if generated.has_traces { "answers, cost and coverage" } else { "answers and cost" };
    let mut text = format!(
        "guided by {signals}: {} mutated or listed, {} built from recipes",
        counted(generated.derived, "input"),
        grouped(generated.from_recipes)
    );
    if generated.only_timed > 0 {
        text += &format!("; {} checked for crashes and limits only", grouped(generated.only_timed));
    }
    Some(text)
}

fn cases_by_size(generated: &Coverage) -> Option<String> {
    let mut sizes = Vec::new();
    for (size, cases) in Size::ALL.iter().zip(generated.by_size) {
        if cases > 0 {
            sizes.push(format!("{} {}", grouped(cases), size.name()));
        }
    }
    (sizes.len() > 1 && generated.has_counts()).then(|| format!("sizes: {}", sizes.join(", ")))
}

fn not_compared(solution: &SolutionResult, reach: &Reach) -> Option<String> {
    const CHECKED: &str = "checked for crashes and limits only";
    let SolutionResult { given, generated, .. } = solution;
    let cases = generated.not_compared() + given.not_compared();
    if cases == 0 {
        return None;
    }
    if !solution.has_judge {
        return Some(if given.compared > 0 {
            format!("{} with no stored answer: {CHECKED}", counted(cases, "input"))
        } else {
            "no reference or checker: only crashes and limits were looked for".to_owned()
        });
    }
    let mut parts = Vec::new();
    if let Some(largest) = &reach.largest_compared {
        parts.push(format!("answers compared up to {}", describe(largest)));
    }
    if generated.magnitude_compared < generated.magnitude / 2 {
        parts.push(format!("values up to {}", grouped(generated.magnitude_compared)));
    }
    parts.push(format!("{} not compared: {CHECKED}", counted(cases, "case")));
    Some(parts.join("; "))
}

fn describe_exhausted(exhausted: &Exhausted) -> String {
    let mut bounds = Vec::new();
    if exhausted.cut_counts {
        bounds.push(match (&exhausted.count_total, exhausted.growth) {
            (Some(total), _) => format!("{} ≤ {}", total.names.join(" + "), total.most),
            (None, 0) => "every count at its lower bound".to_owned(),
            (None, growth) => format!("counts at most {growth} above their lower bounds in total"),
        });
    }
    if exhausted.cut_values {
        bounds.push(match exhausted.value_range {
            Some((least, most)) if least == most => format!("every value {least}"),
            Some((least, most)) if least + 1 == most => format!("values {least} and {most}"),
            Some((least, most)) => format!("values from {least} to {most}"),
            None if exhausted.values == 1 => "each value the smallest allowed".to_owned(),
            None => format!("each value among the {} smallest allowed", grouped(exhausted.values)),
        });
    }
    if bounds.is_empty() {
        format!("tried every legal input ({})", grouped(exhausted.inputs))
    } else {
        format!("tried every input with {}", bounds.join(" and "))
    }
}

/// Such as "scores 30 of 100 (30+0), but 50 is expected".
pub(super) fn score_fact(solution: &SolutionResult) -> Option<String> {
    let score = solution.score.as_ref()?;
    let mut fact = format!("scores {}", score.total);
    if score.subtasks().count() > 1 {
        fact += &format!(" ({})", score.by_subtask());
    }
    if let Some(expected) = &score.unmet {
        fact += &format!(", but {expected} is expected");
    }
    Some(fact)
}
