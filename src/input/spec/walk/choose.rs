//! One line of a `choose`.

use super::{SpecWalker, WalkResult};
use crate::input::drivers::TextCursor;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::spec::plan::ChooseBranch;
use crate::input::{Invalid, Source};

impl SpecWalker<'_> {
    pub(super) fn choose(
        &mut self,
        name: &str,
        branches: &[ChooseBranch],
        source: &mut Source<'_>,
    ) -> WalkResult {
        // The choice is recorded, but has no token of its own.
        let request = ValueRequest::new(name, Role::Choice, 0, branches.len() as i128 - 1);
        if source.reader().is_some() {
            return self.read_any_branch(&request, branches, source);
        }
        source.group(|source| {
            let proposed = source.decide(&request) as usize;
            let taken = self.open_branch(branches, proposed, source);
            // A search that was cut short makes an open branch seem closed, so this error comes first.
            self.check_search_budget(source)?;
            let taken = taken?;
            source.record_value(&request, taken as i128);
            self.block(branches[taken].block, source)
        })
    }

    /// `proposed` if that branch is open, or else one that is.
    fn open_branch(
        &mut self,
        branches: &[ChooseBranch],
        proposed: usize,
        source: &Source<'_>,
    ) -> WalkResult<usize> {
        if self.is_open(&branches[proposed], source) {
            return Ok(proposed);
        }
        let open: Vec<_> =
            (0..branches.len()).filter(|&at| self.is_open(&branches[at], source)).collect();
        if open.is_empty() {
            self.failed_searches += 1;
            return Err(source.invalid("no branch of `choose` is open".to_owned()));
        }
        // The round's number spreads the lines over the open branches.
        Ok(open[(proposed + source.position.index as usize) % open.len()])
    }

    fn is_open(&mut self, branch: &ChooseBranch, source: &Source<'_>) -> bool {
        branch.guard.as_ref().is_none_or(|(guard, _)| guard.holds(&self.values))
            && branch.may_run_out.iter().all(|&slot| self.has_possible_value(slot, source))
    }

    /// Takes the first branch that fits the line.
    fn read_any_branch(
        &mut self,
        request: &ValueRequest,
        branches: &[ChooseBranch],
        source: &mut Source<'_>,
    ) -> WalkResult {
        let checkpoint = source.checkpoint();
        let before = self.save();
        let mut failures = Vec::new();
        for (at, branch) in (0..).zip(branches) {
            source.is_trying_branches = true;
            let result = source.group(|source| {
                source.record_value(request, at);
                self.read_branch(branch, source)
            });
            source.is_trying_branches = false;
            let Err(invalid) = result else { break };
            failures.push((source.cursor(), invalid));
            source.rewind(&checkpoint);
            self.restore(&before);
        }
        self.discard(before);
        if failures.len() < branches.len() {
            Ok(())
        } else {
            Err(no_branch_fits(&failures, source))
        }
    }

    /// The line is read even if the branch is closed, so that a guard is only blamed for its own line.
    fn read_branch(&mut self, branch: &ChooseBranch, source: &mut Source<'_>) -> WalkResult {
        let broken_guard = branch.guard.as_ref().filter(|(guard, _)| !guard.holds(&self.values));
        self.block(branch.block, source)?;
        broken_guard.map_or(Ok(()), |(_, rule)| Err(source.invalid(rule.clone())))
    }
}

/// The error for a line that fits no branch. The branches that got furthest explain it best.
fn no_branch_fits(failures: &[(TextCursor, Invalid)], source: &mut Source<'_>) -> Invalid {
    let cursors = failures.iter().map(|(cursor, _)| *cursor);
    let furthest = cursors.max_by_key(|cursor| cursor.progress()).unwrap_or_default();
    let rules: Vec<_> = failures
        .iter()
        .filter(|(cursor, _)| cursor.progress() == furthest.progress())
        .map(|(_, invalid)| invalid.rule())
        .collect();
    if let Some(reader) = source.reader() {
        reader.point_back(furthest);
    }
    source.invalid(match rules[..] {
        [only] => only.to_owned(),
        _ => format!("no branch of `choose` fits this line: {}", rules.join("; or ")),
    })
}
