//! One of a few options.

use crate::input::notation::WordList;
use crate::input::provider::Provider;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

impl Source<'_> {
    /// One of some different words without spaces; returns its index. It shrinks towards the first.
    #[inline]
    pub fn token(&mut self, name: &str, words: &[&str]) -> Result<usize, Invalid> {
        let request = ValueRequest::new(name, Role::Choice, 0, words.len() as i128 - 1);
        self.value(&request, &WordList(words)).map(|index| index as usize)
    }

    /// `false` or `true`. It shrinks towards `false`.
    pub fn bool(&mut self, name: &str) -> Result<bool, Invalid> {
        Ok(self.token(name, &["false", "true"])? == 1)
    }

    /// A [`token`](Self::token) that random cases draw as often as its weight says. A weight is at
    /// least 1.
    ///
    /// A plain `token` is often the better test: it leaves some words out of some cases altogether.
    pub fn weighted(&mut self, name: &str, words: &[(u32, &str)]) -> Result<usize, Invalid> {
        if words.is_empty() || words.iter().any(|&(weight, _)| weight == 0) {
            return Err(Invalid::mistake(format!("{name} needs words with weights of 1 or more")));
        }
        let planned = self.is_sampling().then(|| self.draw_weighted(name, words) as i128);
        let request = ValueRequest::new(name, Role::Choice, 0, words.len() as i128 - 1);
        let words: Vec<_> = words.iter().map(|&(_, word)| word).collect();
        self.planned_value(&request, &WordList(&words), planned).map(|index| index as usize)
    }

    fn draw_weighted(&mut self, name: &str, words: &[(u32, &str)]) -> usize {
        let total: usize = words.iter().map(|&(weight, _)| weight as usize).sum();
        let mut left = if self.position.depth > 0 {
            // In a node, a provider draws a choice uniformly, or takes the first to end the recursion.
            self.decide(&ValueRequest::new(name, Role::Choice, 0, total as i128 - 1)) as usize
        } else {
            self.draw_below(total)
        };
        let mut index = 0;
        while left >= words[index].0 as usize {
            left -= words[index].0 as usize;
            index += 1;
        }
        index
    }

    /// A uniform draw in `0..bound`, for a source that [samples](Self::is_sampling).
    pub(super) fn draw_below(&mut self, bound: usize) -> usize {
        self.provider().map_or(0, |provider| provider.index(bound))
    }

    /// One of `ways` to generate the value `name`. It is neither written nor recorded.
    pub(in crate::input) fn decide_shape(&mut self, name: &str, ways: usize) -> usize {
        self.decide(&ValueRequest::new(name, Role::Choice, 0, ways as i128 - 1).for_part(0))
            as usize
    }
}
