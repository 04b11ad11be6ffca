//! A row for each solution, and what was covered, so that "passed" means something.

use std::fmt::{self, Formatter};

use duipai_reference::ball::MAX_MOVES;
use unicode_width::UnicodeWidthStr;

use super::Human;
use super::excerpt::{clipped, on_one_line};
use super::human::DETAILED;
use crate::Size;
use crate::campaign::Standing;
use crate::input::sampler_v1::Exhausted;
use crate::text::{counted, grouped, printable};

impl Standing {
    pub(crate) fn has_passed(&self) -> bool {
        self.finding.is_none() && self.error.is_none()
    }

    /// What its campaign covered, a fact a line.
    pub(crate) fn coverage(&self) -> Vec<String> {
        let (tally, mut facts) = (&self.tally, Vec::new());
        if let Some(largest) = &self.largest {
            let (distinct, is_exact) = tally.distinct();
            let about = if is_exact { "" } else { "about " };
            facts.push(format!(
                "{about}{}; the largest has {largest}",
                counted(distinct, "distinct input")
            ));
            let sizes = Size::ALL.iter().zip(tally.by_size).filter(|&(_, cases)| cases > 0);
            let sizes: Vec<_> =
                sizes.map(|(size, cases)| format!("{} {}", grouped(cases), size.name())).collect();
            facts.extend(
                (sizes.len() > 1 && tally.has_counts)
                    .then(|| format!("sizes: {}", sizes.join(", "))),
            );
        }
        facts.extend(self.exhausted.as_ref().map(exhaustion));
        let unjudged = tally.cases - tally.compared + self.replayed - self.replayed_compared;
        if unjudged > 0 && self.has_judge {
            let reach = self
                .largest_compared
                .as_ref()
                .map(|largest| format!("answers compared up to {largest}"));
            let values = (tally.magnitude_compared < tally.magnitude / 2)
                .then(|| format!("values up to {}", grouped(tally.magnitude_compared)));
            let rest = format!(
                "{} not compared: checked for crashes and limits only",
                counted(unjudged, "case")
            );
            facts.push(
                [reach, values, Some(rest)].into_iter().flatten().collect::<Vec<_>>().join("; "),
            );
        } else if unjudged > 0 && self.replayed_compared > 0 {
            let inputs = counted(unjudged, "input");
            facts.push(format!(
                "{inputs} with no stored answer: checked for crashes and limits only"
            ));
        } else if unjudged > 0 {
            facts.push(
                "no reference or checker: only crashes and limits were looked for".to_owned(),
            );
        }
        if tally.rejected > 0 {
            facts.push(format!(
                "{} thrown away by `require` or the validator",
                counted(tally.rejected, "input")
            ));
        }
        facts
    }
}

fn exhaustion(done: &Exhausted) -> String {
    let inputs = counted(done.inputs, "tiny input");
    let sizes = match done.growth {
        0 => "the least sizes".to_owned(),
        growth => format!("sizes that total up to {growth} above the least"),
    };
    let values = format!("the {} simplest values", grouped(done.values));
    match (done.cut_counts, done.cut_values) {
        (false, false) => format!("exhausted: all {}", counted(done.inputs, "legal input")),
        (true, false) => format!("exhausted: {inputs}, including all with {sizes}"),
        (false, true) => format!("exhausted: {inputs}, including all with {values}"),
        (true, true) => {
            format!("exhausted: {inputs}, including all with {values} and {sizes}")
        }
    }
}

impl Human<'_> {
    pub(super) fn summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (report, title) = (self.report, self.palette.title);
        let is_all_said = matches!(&report.standings[..], [only] if !only.has_passed());
        for solutions in
            report.standings.chunk_by(|a, b| a.problem == b.problem).filter(|_| !is_all_said)
        {
            writeln!(f, "{title}{}{title:#}", printable(solutions[0].problem.as_bytes()))?;
            let width = solutions
                .iter()
                .map(|standing| clipped(standing.solution.as_bytes(), 200).width())
                .max();
            solutions.iter().try_for_each(|standing| self.row(f, standing, width.unwrap_or(0)))?;
            let passed = solutions.iter().filter(|standing| standing.has_passed());
            // A user's programs are all held to the coverage of the one that got least far.
            let is_builtin = solutions[0].executor.is_none();
            let shown = if is_builtin {
                passed.take(1).next()
            } else {
                passed.min_by_key(|standing| standing.tally.cases)
            };
            let facts = shown.map(Standing::coverage).unwrap_or_default();
            facts.iter().try_for_each(|fact| writeln!(f, "  - {}", printable(fact.as_bytes())))?;
        }
        self.last_line(f)
    }

    fn row(&self, f: &mut Formatter<'_>, standing: &Standing, width: usize) -> fmt::Result {
        let name = clipped(standing.solution.as_bytes(), 200);
        write!(f, "  {name}{:1$}  ", "", width - name.width())?;
        let super::Palette { bad, good, caution, .. } = self.palette;
        match (&standing.finding, &standing.error) {
            (Some(finding), _) => {
                write!(
                    f,
                    "{bad}{:<14}{bad:#}  {}",
                    finding.verdict(),
                    on_one_line(&finding.input, 40)
                )?;
                if self.report.findings().count() > DETAILED {
                    let message = finding.full_message().replace('\n', "; ");
                    write!(f, "  ({})", clipped(message.as_bytes(), 100))?;
                    finding.file.iter().try_for_each(|file| {
                        write!(f, "  {}", printable(file.as_os_str().as_encoded_bytes()))
                    })?;
                }
                writeln!(f)
            }
            (None, Some(error)) => {
                let gist = error.message.lines().next().unwrap_or_default().trim_end_matches(':');
                writeln!(
                    f,
                    "{caution}{:<14}{caution:#}  {}",
                    "error",
                    clipped(gist.as_bytes(), 100)
                )
            }
            (None, None) => {
                let facts = [
                    (standing.tally.cases > 0).then(|| counted(standing.tally.cases, "case")),
                    (standing.replayed > 0).then(|| counted(standing.replayed, "stored input")),
                    standing
                        .executor
                        .as_ref()
                        .filter(|_| self.report.seed.is_some())
                        .map(|tier| format!("{tier} executor")),
                    standing.tally.most_moves.map(|moves| {
                        format!("at most {} of {} moves", grouped(moves), grouped(MAX_MOVES as u64))
                    }),
                ];
                writeln!(
                    f,
                    "{good}{:<14}{good:#}  {}",
                    "passed",
                    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    fn last_line(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (report, palette) = (self.report, self.palette);
        let findings = report.findings().count() as u64;
        let (style, status) = match (report.all_errors().is_empty(), findings) {
            (false, _) => (palette.caution, "error"),
            (true, 0) => (palette.good, "passed"),
            (true, _) => (palette.bad, "failed"),
        };
        let executor = match &report.standings[..] {
            [only] if !only.has_passed() && report.cases() > 0 => only.executor.as_ref(),
            _ => None,
        };
        let facts = [
            (findings > 0).then(|| counted(findings, "finding")),
            report.seed.filter(|_| report.cases() > 0).map(|_| {
                format!(
                    "{} in {:.1} s",
                    counted(report.cases(), "case"),
                    report.search_time.as_secs_f64()
                )
            }),
            (report.replayed() > 0 || report.seed.is_none())
                .then(|| counted(report.replayed(), "input") + " replayed"),
            executor.map(|tier| format!("{tier} executor")),
            (report.seed.is_some() && report.cases() + report.replayed() == 0)
                .then(|| "no case was judged".to_owned()),
            report.seed.map(|seed| format!("seed {seed}")),
            report.interrupted.then(|| "interrupted".to_owned()),
        ];
        writeln!(
            f,
            "{style}{status}{style:#}: {}",
            facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    }
}
