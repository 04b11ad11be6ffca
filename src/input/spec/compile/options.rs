//! The options that follow a domain or a count, such as `sorted` or `from 0`.

use crate::input::spec::mistake::{Checked, mistake, suggestion};
use crate::input::spec::syntax::{Form, Term};

/// Each option's name with its value. One that has no value stands for itself.
pub(super) struct OptionList<'s>(Vec<(&'s str, &'s Term)>);

impl<'s> OptionList<'s> {
    /// Checks that each of `terms` is one of the `allowed` options.
    pub fn new(terms: &'s [Term], allowed: &[&str]) -> Checked<Self> {
        let option = |term: &'s Term| {
            let (name, value) = match &term.form {
                Form::Name(name) => (name.as_str(), term),
                Form::Keyed(key, value) => (key.text.as_str(), &**value),
                _ => ("", term),
            };
            if allowed.contains(&name) {
                return Ok((name, value));
            }
            let hint = suggestion(name, allowed.iter().copied()).unwrap_or_else(|| match allowed {
                [] => "values on one line are separated by commas; write products with `*`".into(),
                _ => format!("the options here are: {}", allowed.join(", ")),
            });
            mistake(term.span, "this is not an option here", hint)
        };
        terms.iter().map(option).collect::<Checked<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Option<&'s Term> {
        self.0.iter().find(|(found, _)| *found == name).map(|&(_, value)| value)
    }

    /// The value of each option with this name.
    pub fn all(&self, name: &str) -> Vec<&'s Term> {
        self.0.iter().filter(|(found, _)| *found == name).map(|&(_, value)| value).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}
