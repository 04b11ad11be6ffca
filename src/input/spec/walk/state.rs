//! Changes to variables and sets, and taking them back when the source is rewound.

use super::{SpecWalker, WalkResult, undefined};
use crate::input::Source;
use crate::input::spec::expr::Slot;
use crate::input::spec::plan::{Members, Update};
use crate::input::spec::sets::{Member, SetId, ValueSet};

/// What a walker must restore when its source is rewound. Fields' latest values need no restoring,
/// since they are read again before they are used.
pub(super) struct WalkerState {
    totals: Vec<i128>,
    open_loops: usize,
    item_hash: Option<u64>,
    changes: usize,
}

/// The changes since the oldest saved state. A set may be too large to copy for each line.
#[derive(Default)]
pub(super) struct UndoLog {
    changes: Vec<StateChange>,
    saved_states: usize,
}

enum StateChange {
    /// With the value before.
    Assigned(Slot, i128),
    Inserted(SetId, Member),
    Removed(SetId, Member),
    Cleared(SetId, Box<ValueSet>),
}

impl UndoLog {
    fn add(&mut self, change: StateChange) {
        if self.saved_states > 0 {
            self.changes.push(change);
        }
    }
}

impl SpecWalker<'_> {
    /// The state must be given to [`Self::discard`] in the end.
    pub(super) fn save(&mut self) -> WalkerState {
        self.undo.saved_states += 1;
        WalkerState {
            totals: self.values.totals.clone(),
            open_loops: self.loops.len(),
            item_hash: self.item_hash,
            changes: self.undo.changes.len(),
        }
    }

    pub(super) fn restore(&mut self, state: &WalkerState) {
        self.values.totals.clone_from(&state.totals);
        self.loops.truncate(state.open_loops);
        self.item_hash = state.item_hash;
        let sets = &mut self.values.sets;
        for change in self.undo.changes.drain(state.changes..).rev() {
            match change {
                StateChange::Assigned(slot, before) => self.values.latest[slot] = before,
                StateChange::Inserted(set, member) => _ = sets[set].remove(&member),
                StateChange::Removed(set, member) => _ = sets[set].insert(member),
                StateChange::Cleared(set, before) => sets[set] = *before,
            }
        }
    }

    pub(super) fn discard(&mut self, _: WalkerState) {
        self.undo.saved_states -= 1;
        if self.undo.saved_states == 0 {
            self.undo.changes.clear();
        }
    }

    pub(super) fn update(&mut self, update: &Update, source: &Source<'_>) -> WalkResult {
        match update {
            Update::Assign(slot, value) => {
                let value = self.eval(value, source)?;
                let before = std::mem::replace(&mut self.values.latest[*slot], value);
                self.undo.add(StateChange::Assigned(*slot, before));
            }
            Update::Clear(set) => self.clear_set(*set),
            Update::Insert(set, members) => {
                for member in self.members(members, source)? {
                    self.insert(*set, member);
                }
            }
            Update::Remove(set, members) => {
                for member in self.members(members, source)? {
                    if self.values.sets[*set].remove(&member) {
                        self.undo.add(StateChange::Removed(*set, member));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, set: SetId, member: Member) {
        if self.values.sets[set].insert(member.clone()) {
            self.undo.add(StateChange::Inserted(set, member));
        }
    }

    pub(super) fn clear_set(&mut self, set: SetId) {
        if self.values.sets[set].len() > 0 {
            let before = std::mem::take(&mut self.values.sets[set]);
            self.undo.add(StateChange::Cleared(set, Box::new(before)));
        }
    }

    fn members(&self, members: &Members, source: &Source<'_>) -> WalkResult<Vec<Member>> {
        Ok(match *members {
            Members::One(ref member) => {
                vec![member.eval(&self.values).ok_or_else(|| undefined(source))?]
            }
            Members::Elements(slot) if self.plan.fields[slot].domain.is_text() => {
                self.values.element_texts[slot].iter().cloned().map(Member::Text).collect()
            }
            Members::Elements(slot) => {
                (0..).map_while(|at| self.values.arrays[slot].get(at)).map(Member::Number).collect()
            }
        })
    }
}
