//! Makes up recipes, and variations of those that did well.

use super::formula::{Amount, Base, Formula, IndexShape};
use super::{CountRule, Ladder, Phase, Recipe, TreeLabels};
use crate::input::Dictionary;
use crate::input::number_theory::NotableNumber;
use crate::input::record::{Role, Site};
use crate::input::sampler_v1::Rng;

const MAX_PHASES: usize = 5;
const PHASE_WEIGHTS: [u64; 8] = [0, 1, 1, 1, 2, 2, 3, 4];

pub(crate) struct RecipeMaker<'a> {
    pub ladder: &'a Ladder,
    pub dictionary: &'a Dictionary,
    pub rng: &'a mut Rng,
}

impl RecipeMaker<'_> {
    pub fn any(&mut self) -> Recipe {
        let mut phases = vec![self.any_phase()];
        for _ in 0..self.rng.choose(&[0, 0, 1, 1, 1, 2]) {
            // Often one field changes its ways, and the others go on as before.
            let mut phase = self.any_phase();
            if self.rng.one_in(2) {
                phase.formulas.clone_from(&phases[0].formulas);
                self.change_formula(&mut phase);
            }
            phases.push(phase);
        }
        let mut recipe = Recipe {
            counts: Vec::new(),
            phases,
            interleaves: self.rng.one_in(4),
            joins_lists: self.rng.one_in(2),
            tree_labels: TreeLabels::AsBuilt,
            seed: self.rng.below(u64::MAX),
        };
        // The first count is usually the size, and a later one may have to be a part of it.
        for &site in self.ladder.counts.iter().skip(1) {
            if self.rng.one_in(4) {
                recipe.counts.push((site, CountRule::Part(2)));
            }
        }
        while self.rng.one_in(3) {
            self.change_count(&mut recipe);
        }
        recipe
    }

    /// Random values, with counts of very different sizes. A weak hash needs just that: much data.
    pub fn any_lopsided(&mut self) -> Recipe {
        use CountRule::{Few, Most, Random, SquareRoot};
        let mut recipe = self.any();
        recipe.phases.truncate(1);
        for (_, formula) in &mut recipe.phases[0].formulas {
            *formula = Formula::RANDOM;
        }
        let any_rule =
            |&site: &Site| (site, self.rng.choose(&[Most, Most, SquareRoot, Few(9), Random]));
        recipe.counts = self.ladder.counts.iter().map(any_rule).collect();
        recipe
    }

    /// `parent` with a few changes, which may take a phase from `donor`.
    pub fn variation(&mut self, parent: &Recipe, donor: &Recipe) -> Recipe {
        let mut recipe = parent.clone();
        loop {
            self.change(&mut recipe, donor);
            if self.rng.one_in(2) {
                return recipe;
            }
        }
    }

    /// `parent` with the same formulas in other proportions. Once a pattern is slow, a larger part of
    /// the input for it gains the last factor of two, whereas a new formula nearly always breaks it.
    pub fn reproportioned(&mut self, parent: &Recipe) -> Recipe {
        let mut recipe = parent.clone();
        let at = self.rng.index(recipe.phases.len());
        match self.rng.below(4) {
            0 if !recipe.counts.is_empty() => {
                recipe.counts.remove(self.rng.index(recipe.counts.len()));
            }
            1 if recipe.phases.len() > 1 => _ = recipe.phases.remove(at),
            2 if recipe.phases.len() > 1 => {
                recipe.phases[at].weight = self.rng.choose(&PHASE_WEIGHTS)
            }
            _ if self.ladder.counts.is_empty() => recipe.seed = self.rng.below(u64::MAX),
            _ => {
                let site = self.rng.choose(&self.ladder.counts);
                let short = CountRule::Short(self.rng.choose(&[1, 2, 3]));
                let rule = self.rng.choose(&[short, short, CountRule::Most, CountRule::Part(2)]);
                recipe.counts.retain(|&(known, _)| known != site);
                recipe.counts.push((site, rule));
            }
        }
        recipe
    }

    fn change(&mut self, recipe: &mut Recipe, donor: &Recipe) {
        let phases = &mut recipe.phases;
        let at = self.rng.index(phases.len());
        let other = self.rng.index(phases.len());
        let has_room = phases.len() < MAX_PHASES;
        match self.rng.below(16) {
            0 if has_room => phases.insert(self.rng.index(phases.len() + 1), self.any_phase()),
            1 if has_room => {
                let mut copy = phases[at].clone();
                self.change_formula(&mut copy);
                phases.insert(other + self.rng.index(2), copy);
            }
            2 if has_room => phases.push(donor.phases[self.rng.index(donor.phases.len())].clone()),
            3 if phases.len() > 1 => _ = phases.remove(at),
            4 => phases[at].weight = self.rng.choose(&PHASE_WEIGHTS),
            5 => phases.swap(at, other),
            6 => self.change_layout(recipe),
            7 => self.change_count(recipe),
            8 if !self.ladder.fields.is_empty() => {
                let fields = self.ladder.fields.len();
                let copied = phases[other].formulas[self.rng.index(fields)].1;
                phases[at].formulas[self.rng.index(fields)].1 = copied;
            }
            _ => self.change_formula(&mut phases[at]),
        }
    }

    fn change_layout(&mut self, recipe: &mut Recipe) {
        use TreeLabels::{AsBuilt, Reversed, Shuffled};
        match self.rng.below(5) {
            0 | 1 => recipe.interleaves = !recipe.interleaves,
            2 => recipe.joins_lists = !recipe.joins_lists,
            3 => recipe.tree_labels = self.rng.choose(&[AsBuilt, Reversed, Shuffled]),
            _ => recipe.seed = self.rng.below(u64::MAX),
        }
    }

    fn change_count(&mut self, recipe: &mut Recipe) {
        use CountRule::{Few, Most, Part, Random, SquareRoot, UpTo};
        if self.ladder.counts.is_empty() {
            return;
        }
        let site = self.rng.choose(&self.ladder.counts);
        let special = UpTo(self.special_number() + self.rng.choose(&[0, 0, 1, -1]));
        let few = Few(self.rng.choose(&[0, 1, 2, 9]));
        let rules = [Most, Most, Part(2), Part(2), Part(8), SquareRoot, few, few, special, Random];
        recipe.counts.retain(|&(known, _)| known != site);
        recipe.counts.push((site, self.rng.choose(&rules)));
    }

    /// It has a formula for each of the ladder's fields, in their order.
    fn any_phase(&mut self) -> Phase {
        let fields = &self.ladder.fields;
        let formulas = (0..fields.len()).map(|at| (fields[at].0, self.any_formula(at))).collect();
        Phase { weight: self.rng.choose(&PHASE_WEIGHTS), formulas }
    }

    fn any_formula(&mut self, field: usize) -> Formula {
        let (site, role) = self.ladder.fields[field];
        if self.ladder.parameters.contains(&site) && self.rng.one_in(2) {
            return Formula { base: Base::Scaled, falls: true, ..Formula::LOWEST };
        }
        let is_option = matches!(role, Role::Choice | Role::Letter | Role::Available(_));
        match self.rng.below(16) {
            0 | 1 => return Formula::RANDOM,
            2..=8 if is_option => {
                return Formula {
                    offset: Amount::Fixed(self.rng.choose(&[0, 0, 0, 1, 1, 2, 3])),
                    ..Formula::LOWEST
                };
            }
            2 if role == Role::Number => return self.colliding_keys(),
            3 if role == Role::Number => {
                let base = Base::Notable(self.rng.choose(&NotableNumber::ALL));
                return Formula { base, falls: true, ..Formula::LOWEST };
            }
            _ => {}
        }
        let mut formula = Formula::LOWEST;
        self.change_base(&mut formula, field);
        if self.rng.one_in(2) {
            formula.offset = if self.rng.one_in(2) { Amount::ONE } else { self.any_amount() };
        }
        if self.rng.one_in(2) {
            formula.step = self.any_step();
        }
        while self.rng.one_in(6) {
            self.change_term(&mut formula);
        }
        formula
    }

    /// Multiples of a number that a hash table may divide by.
    fn colliding_keys(&mut self) -> Formula {
        let from_zero = Formula { base: Base::Zero, ..Formula::LOWEST };
        let special = Amount::Fixed(self.special_number());
        let in_range = Amount::BucketsInRange;
        self.rng.choose(&[
            Formula { step: in_range, period: in_range, ..Formula::LOWEST },
            Formula { step: Amount::Buckets, period: Amount::Buckets, ..Formula::LOWEST },
            // Here it is the running sums that collide.
            Formula { offset: Amount::Buckets, ..from_zero },
            Formula { offset: special, step: special, ..from_zero },
        ])
    }

    fn change_formula(&mut self, phase: &mut Phase) {
        if phase.formulas.is_empty() {
            return;
        }
        let field = self.rng.index(phase.formulas.len());
        let (_, formula) = &mut phase.formulas[field];
        match self.rng.below(8) {
            0 | 1 => *formula = self.any_formula(field),
            2 => self.change_base(formula, field),
            3 => formula.offset = self.any_amount(),
            4 => formula.step = if self.rng.one_in(4) { Amount::ZERO } else { self.any_step() },
            _ => self.change_term(formula),
        }
    }

    fn change_base(&mut self, formula: &mut Formula, field: usize) {
        let fields = &self.ladder.fields;
        let site_of = |at: usize| -> Site { fields[at].0 };
        let any = site_of(self.rng.index(fields.len()));
        formula.base = self.rng.weighted(&[
            (6, Base::Lowest),
            (5, Base::Highest),
            (1, Base::Zero),
            (3, Base::Latest(site_of(field.saturating_sub(1)))),
            (1, Base::Latest(any)),
            (1, Base::Earlier(any)),
        ]);
        formula.falls = match formula.base {
            Base::Lowest => false,
            Base::Highest | Base::Scaled | Base::Notable(_) => true,
            Base::Zero | Base::Latest(_) | Base::Earlier(_) => self.rng.one_in(2),
        };
    }

    /// Changes one of the parts that most formulas do without.
    fn change_term(&mut self, formula: &mut Formula) {
        use IndexShape::{Linear, Ones, Ruler, Square};
        let amount = self.any_amount();
        match self.rng.below(8) {
            0 | 1 => formula.every = amount,
            2 | 3 => formula.period = amount,
            4 => formula.shape = self.rng.choose(&[Linear, Square, Ruler, Ones]),
            _ => {
                formula.noise =
                    self.rng.choose(&[Amount::ZERO, Amount::ONE, Amount::WHOLE_RANGE, amount])
            }
        }
    }

    fn any_step(&mut self) -> Amount {
        let any = self.any_amount();
        self.rng.weighted(&[(6, Amount::ONE), (2, Amount::Fixed(2)), (1, Amount::Spread), (1, any)])
    }

    fn any_amount(&mut self) -> Amount {
        let eighths = 1 + self.rng.below(8) as u8;
        match self.rng.below(16) {
            0..=6 => Amount::Fixed(self.rng.between(0, 3)),
            7 | 8 => Amount::Roots(self.rng.choose(&[1, 2])),
            9..=11 => Amount::EighthsOfLength(eighths),
            12 | 13 => Amount::EighthsOfRange(eighths),
            14 => Amount::Row,
            _ => Amount::Fixed(self.special_number()),
        }
    }

    /// A number of the dictionary, or a power of two.
    fn special_number(&mut self) -> i128 {
        let power = 1 << self.rng.between(2, 32);
        let known = self.dictionary.number_up_to(i128::MAX, self.rng);
        self.rng.choose(&[power, known.unwrap_or(power)])
    }
}
