//! What the shards of one campaign have in common.

use std::fmt;

/// How many hexadecimal digits each part has.
const DIGITS: usize = 12;
/// What each part is a hash of, as an error names it.
const PARTS: [&str; 3] = ["spec, generator or tests", "programs", "options or version of duipai"];

/// Three hashes, joined by dots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CampaignId(String);

impl CampaignId {
    pub fn new(inputs: blake3::Hash, programs: blake3::Hash, options: blake3::Hash) -> Self {
        Self([inputs, programs, options].map(|hash| hash.to_hex()[..DIGITS].to_owned()).join("."))
    }

    /// The first thing in which the two campaigns differ.
    pub fn difference(&self, other: &CampaignId) -> Option<&'static str> {
        if self == other {
            return None;
        }
        let same = self.0.split('.').zip(other.0.split('.')).take_while(|(a, b)| a == b).count();
        Some(PARTS[same.min(PARTS.len() - 1)])
    }
}

impl fmt::Display for CampaignId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
