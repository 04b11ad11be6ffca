//! The choices that the caller makes about a report for people.

use anstyle::{AnsiColor, Style};

use crate::results::{Finding, ProblemResult, SolutionResult, Status};

/// Gives the command or the code that shows a finding again.
pub(crate) type Reproduce<'a> =
    &'a dyn Fn(&ProblemResult, &SolutionResult, &Finding) -> Option<String>;

#[derive(Clone, Copy)]
pub(crate) struct Presentation<'a> {
    pub palette: Palette,
    pub reproduce: Reproduce<'a>,
    /// Whether to show a finding's input as it was before shrinking, too.
    pub shows_original: bool,
    /// Whether [`HumanReport::start`](super::HumanReport::start) has been printed, and is to be left out.
    pub is_start_shown: bool,
}

/// The default has no colours.
#[derive(Clone, Copy, Default)]
pub(crate) struct Palette {
    pub bad: Style,
    pub good: Style,
    pub caution: Style,
    pub title: Style,
}

impl Palette {
    pub const COLOURED: Self = Self {
        bad: AnsiColor::Red.on_default().bold(),
        good: AnsiColor::Green.on_default().bold(),
        caution: AnsiColor::Yellow.on_default().bold(),
        title: Style::new().bold(),
    };

    pub(super) fn of(self, status: Status) -> Style {
        match status {
            Status::Passed => self.good,
            Status::Failed => self.bad,
            Status::Error => self.caution,
        }
    }

    /// The last line of a report, such as "failed: 1 finding, seed 7".
    pub(super) fn status_line(self, status: Status, facts: &[String]) -> String {
        let word = status.name();
        let style = self.of(status);
        format!("{style}{word}{style:#}: {}", facts.join(", "))
    }
}
