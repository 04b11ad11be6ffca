//! Strings that are looked at whole before they are written: those that match a pattern, spell a long
//! integer, are compared, counted or kept in a set.

use super::quotas::LetterCounter;
use super::string_shape::StringShape;
use super::{SpecWalker, WalkResult};
use crate::input::compound::{Alphabet, LetterSink};
use crate::input::notation::WordList;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::sampler_v1::Rng;
use crate::input::spec::allowed::Effort;
use crate::input::spec::expr::{Expr, Slot};
use crate::input::spec::restrictions::StringForm;
use crate::input::spec::sets::{Member, SetId};
use crate::input::spec::texts::compare_integers;
use crate::input::{Source, fingerprint};

// These numbers are tuned by hand and not critical.

/// How many variations of a string are tried: this many, and in a thorough search more for each
/// string that it must differ from. That nearly always finds even the last one that is free.
const VARIATIONS: usize = 48;
const VARIATIONS_PER_MEMBER: usize = 20;
/// The variations from this one on may have another length.
const FIRST_RESIZED_VARIATION: usize = 4;

impl<'p> SpecWalker<'p> {
    /// Returns the length of the string.
    pub(super) fn restricted_string(
        &mut self,
        slot: Slot,
        length: ValueRequest<'_>,
        alphabet: &'p Alphabet,
        source: &mut Source<'_>,
    ) -> WalkResult<i128> {
        let is_negative = self.sign_of_integer(slot, source)?;
        let shape = self.shape(slot, length, alphabet, is_negative);
        if is_negative {
            source.start_joined_token();
            source.read_next_part(|_| 1);
            source.fixed(length.name, &WordList(&["-"]))?;
            source.read_next_part(|reader| reader.rest_of_token(usize::MAX).len());
        }
        let string = self.legal_string(slot, &shape, source)?;
        source.put_string(&shape.length, alphabet, &string)?;
        if is_negative {
            source.end_joined_token()?;
        }
        self.add_to_item_hash(is_negative);
        let mut counter = LetterCounter::new(self, slot, string.len(), alphabet.len(), source);
        string.iter().for_each(|&letter| counter.take(letter));
        // Without a mark at the end, "ab" and "c" would hash like "a" and "bc".
        self.add_to_item_hash(u32::MAX);
        Ok(string.len() as i128)
    }

    pub(super) fn has_possible_string(
        &mut self,
        slot: Slot,
        length: ValueRequest<'_>,
        alphabet: &'p Alphabet,
    ) -> bool {
        [false, true].into_iter().any(|is_negative| {
            let shape = self.shape(slot, length, alphabet, is_negative);
            let simplest = vec![0; shape.fit_length(shape.length.lo as usize)];
            self.string_near(slot, &shape, simplest, &[]).is_some()
        })
    }

    /// Reads or decides whether a long integer is negative. It is false for any other string.
    fn sign_of_integer(&mut self, slot: Slot, source: &mut Source<'_>) -> WalkResult<bool> {
        let field = &self.plan.fields[slot];
        let Some(StringForm::Integer { lo, hi }) = &field.restrictions.string_form else {
            return Ok(false);
        };
        let lo = lo.eval(&self.values);
        let hi = hi.eval(&self.values);
        if compare_integers(lo, hi).is_gt() {
            return Err(
                source.invalid(format!("{} has no legal value: its range is empty", field.name))
            );
        }
        let [least, most] = [hi, lo].map(|bound| i128::from(bound.starts_with('-')));
        let request = ValueRequest::new(&field.name, Role::Choice, least, most).for_part(0);
        let sign = match source.reader() {
            Some(reader) => i128::from(reader.ahead().starts_with(b"-")).clamp(least, most),
            None => source.decide(&request),
        };
        source.record_value(&request, sign);
        Ok(sign == 1)
    }

    fn shape(
        &self,
        slot: Slot,
        length: ValueRequest<'_>,
        alphabet: &'p Alphabet,
        is_negative: bool,
    ) -> StringShape<'p> {
        let field = &self.plan.fields[slot];
        let mut shape = StringShape {
            length: ValueRequest { name: &field.name, ..length },
            step: field.restrictions.length_step.unwrap_or(1),
            alphabet,
            pattern: None,
            magnitudes: None,
            sign: "",
        };
        match &field.restrictions.string_form {
            Some(StringForm::Pattern(pattern)) => shape.pattern = Some(pattern),
            Some(StringForm::Integer { lo, hi }) => {
                let lo = lo.eval(&self.values);
                let hi = hi.eval(&self.values);
                let magnitudes = match lo.strip_prefix('-') {
                    Some(greatest) if is_negative => {
                        shape.sign = "-";
                        [hi.strip_prefix('-').unwrap_or("1"), greatest]
                    }
                    Some(_) => ["0", hi],
                    None => [lo, hi],
                };
                let [least, greatest] =
                    magnitudes.map(|it| alphabet.indices(it).unwrap_or_default());
                let lengths = (least.len() as i128, greatest.len() as i128);
                (shape.length.lo, shape.length.hi) = lengths;
                let (shortest, longest) = length.preferred;
                shape.length.preferred =
                    (shortest.min(lengths.1).max(lengths.0), longest.min(lengths.1).max(lengths.0));
                shape.magnitudes = Some([least, greatest]);
            }
            None => {}
        }
        shape
    }

    /// Reads a string or makes one up, and makes it the field's latest.
    fn legal_string(
        &mut self,
        slot: Slot,
        shape: &StringShape<'p>,
        source: &mut Source<'_>,
    ) -> WalkResult<Vec<u32>> {
        let (first_member, mut string) =
            match self.draw_member(slot, source) {
                Some((index, _)) => (index, None),
                None => (
                    0,
                    Some(source.proposed_string(&shape.length, shape.alphabet, |it| {
                        shape.fit_length(it)
                    })?),
                ),
            };
        if let Some(read) = string.take_if(|_| source.reader().is_some()) {
            if !shape.is_fit(&read) {
                return Err(source.invalid(shape.fault(&read)));
            }
            self.set_string(slot, shape, &read);
            self.check_restrictions(slot, source)?;
            return Ok(read);
        }
        let Some(mut string) = string else {
            let member = self.legal_member(slot, shape, first_member);
            self.check_search_budget(source)?;
            return member.map_or_else(|| self.no_value_left(slot, source), Ok);
        };
        self.steer_letters(slot, shape.alphabet, &mut string, source);
        let steering = self.steering_conditions(slot, source);
        let mut found = self.string_near(slot, shape, string.clone(), &steering);
        if found.is_none() && !steering.is_empty() {
            found = self.string_near(slot, shape, string, &[]);
        }
        self.check_search_budget(source)?;
        found.map_or_else(|| self.no_value_left(slot, source), Ok)
    }

    fn steer_letters(
        &mut self,
        slot: Slot,
        alphabet: &Alphabet,
        string: &mut [u32],
        source: &mut Source<'_>,
    ) {
        if self.plan.fields[slot].restrictions.quotas.is_empty() {
            return;
        }
        // The letters are counted for good once the string is final.
        let before = self.save();
        let mut counter = LetterCounter::new(self, slot, string.len(), alphabet.len(), source);
        for letter in string {
            *letter = counter.steer(*letter, source);
            counter.take(*letter);
        }
        self.restore(&before);
        self.discard(before);
    }

    /// A string that keeps the shape, the restrictions and `steering`, and is like `proposed`.
    fn string_near(
        &mut self,
        slot: Slot,
        shape: &StringShape<'p>,
        mut proposed: Vec<u32>,
        steering: &[&Expr],
    ) -> Option<Vec<u32>> {
        if shape.fit(&mut proposed) && self.is_legal_string(slot, shape, &proposed, steering) {
            return Some(proposed);
        }
        let restrictions = &self.plan.fields[slot].restrictions;
        if restrictions.drawn_from().is_some() {
            return self.legal_member(slot, shape, 0);
        }
        let seed = fingerprint(shape.alphabet.spell(&proposed).as_bytes());
        if let Some(member) = self.member_for_conditions(slot, shape, seed, steering) {
            return Some(member);
        }
        let sets = restrictions
            .memberships
            .iter()
            .map(|it| it.set)
            .chain(restrictions.unique.iter().map(|it| it.set));
        let members: usize = sets.map(|set| self.values.sets[set].len()).sum();
        let is_thorough = self.effort() == Effort::Thorough && steering.is_empty();
        let variations = VARIATIONS + if is_thorough { VARIATIONS_PER_MEMBER * members } else { 0 };
        let rng = &mut Rng::new(seed, 0, members as u64);
        let mut tried = 0;
        let found = (0..variations).find_map(|attempt| {
            tried += 1;
            let mut string = variation(shape, &proposed, attempt, rng);
            (shape.fit(&mut string) && self.is_legal_string(slot, shape, &string, steering))
                .then_some(string)
        });
        self.search_budget.add_search(slot, tried);
        found
    }

    /// The first member of the field's set from this index on, going round, that the field can have.
    fn legal_member(
        &mut self,
        slot: Slot,
        shape: &StringShape<'p>,
        first: usize,
    ) -> Option<Vec<u32>> {
        let set = self.plan.fields[slot].restrictions.drawn_from()?;
        let mut indices = (first..self.values.sets[set].len()).chain(0..first);
        let mut tried = 0;
        let found = indices.find_map(|index| {
            tried += 1;
            self.member_if_legal(slot, shape, set, index, &[])
        });
        self.search_budget.add_search(slot, tried);
        found
    }

    /// A string from a set that some condition asks about, since no variation would hit on one.
    fn member_for_conditions(
        &mut self,
        slot: Slot,
        shape: &StringShape<'p>,
        seed: u64,
        steering: &[&Expr],
    ) -> Option<Vec<u32>> {
        let rules = self.plan.fields[slot].restrictions.rules.iter().map(|rule| &rule.condition);
        for part in rules.chain(steering.iter().copied()).flat_map(Expr::parts) {
            if let Expr::MemberTest(test) = part
                && test.is_member
            {
                let members = self.values.sets[test.set].len();
                for attempt in 0..members.min(VARIATIONS) {
                    let index = ((seed % members as u64) as usize + attempt) % members;
                    if let Some(found) =
                        self.member_if_legal(slot, shape, test.set, index, steering)
                    {
                        return Some(found);
                    }
                }
            }
        }
        None
    }

    fn member_if_legal(
        &mut self,
        slot: Slot,
        shape: &StringShape<'p>,
        set: SetId,
        index: usize,
        steering: &[&Expr],
    ) -> Option<Vec<u32>> {
        let Member::Text(text) = self.values.sets[set].member_at(index) else { return None };
        let string = shape.alphabet.indices(text.strip_prefix(shape.sign)?)?;
        (shape.is_fit(&string) && self.is_legal_string(slot, shape, &string, steering))
            .then_some(string)
    }

    fn is_legal_string(
        &mut self,
        slot: Slot,
        shape: &StringShape<'_>,
        string: &[u32],
        steering: &[&Expr],
    ) -> bool {
        self.set_string(slot, shape, string);
        self.keeps(slot, steering)
    }

    fn set_string(&mut self, slot: Slot, shape: &StringShape<'_>, string: &[u32]) {
        self.values.latest[slot] = string.len() as i128;
        if self.plan.fields[slot].keeps_text {
            self.values.texts[slot] = shape.sign.to_owned() + &shape.alphabet.spell(string);
        }
    }
}

/// `proposed` with its last letters drawn again. Later attempts change more of them, and the length.
fn variation(shape: &StringShape<'_>, proposed: &[u32], attempt: usize, rng: &mut Rng) -> Vec<u32> {
    let mut length = proposed.len();
    if attempt >= FIRST_RESIZED_VARIATION {
        let ValueRequest { lo, hi, preferred, .. } = shape.length;
        let longest = if attempt < VARIATIONS / 2 { preferred.1 } else { hi };
        let reach = attempt.min(VARIATIONS) as i128;
        let near = length as i128 + rng.between(-reach, reach);
        length = shape.fit_length(near.min(longest).max(lo) as usize);
    }
    let changed = 1 << (attempt / 2).min(usize::BITS as usize / 2);
    let mut string = proposed[..length.saturating_sub(changed).min(proposed.len())].to_vec();
    string.resize_with(length, || rng.index(shape.alphabet.len()) as u32);
    string
}
