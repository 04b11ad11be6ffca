//! The options whose value is one of some words.

use clap::ValueEnum;
use serde::Deserialize;

use crate::evaluation::compare::{Pairing, SpacingRule};
use crate::evaluation::unordered::UnorderedItem;
use crate::judge::Protocol;

/// The word that a user writes for it.
pub(crate) fn name_of_choice(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CompareMode {
    /// The same tokens, with any spacing
    Tokens,
    /// The same lines, except for spaces at their ends and blank lines at the end
    Lines,
    /// The same spacing too, except for carriage returns
    Exact,
    /// The same lines in any order, each compared by its tokens
    UnorderedLines,
    /// The same tokens in any order
    UnorderedTokens,
    /// The same tokens on the first line; the rest is not judged
    FirstLine,
}

impl CompareMode {
    pub(super) fn rules(self) -> (Pairing, SpacingRule) {
        match self {
            Self::Tokens => (Pairing::InOrder, SpacingRule::Ignored),
            Self::Lines => (Pairing::InOrder, SpacingRule::Lines),
            Self::Exact => (Pairing::InOrder, SpacingRule::Exact),
            Self::UnorderedLines => (Pairing::AnyOrder(UnorderedItem::Line), SpacingRule::Ignored),
            Self::UnorderedTokens => {
                (Pairing::AnyOrder(UnorderedItem::Token), SpacingRule::Ignored)
            }
            Self::FirstLine => (Pairing::FirstLine, SpacingRule::Ignored),
        }
    }
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExecutorChoice {
    /// The fastest that is sound for each program
    Auto,
    /// Restore a snapshot in one process (C, C++, Rust and Python)
    Snapshot,
    /// Fork a process that has already started
    #[value(alias = "fork-server", alias = "zygote")]
    Fork,
    /// A fresh process for each case
    #[value(alias = "spawn")]
    Fresh,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckerStyle {
    Testlib,
    Kattis,
    Lemon,
    Syzoj,
    Hustoj,
    Qduoj,
}

impl CheckerStyle {
    pub(super) fn protocol(self) -> Protocol {
        match self {
            CheckerStyle::Testlib => Protocol::TESTLIB,
            CheckerStyle::Kattis => Protocol::Kattis,
            CheckerStyle::Lemon => Protocol::Lemon,
            CheckerStyle::Syzoj => Protocol::Syzoj,
            CheckerStyle::Hustoj => Protocol::Hustoj,
            CheckerStyle::Qduoj => Protocol::Qduoj,
        }
    }
}
