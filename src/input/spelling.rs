//! How the recorded values of a name appear in the text. A record alone does not say, and a word or
//! a number from elsewhere cannot be put into one without it.

use super::Source;
use super::compound::Alphabet;
use super::record::Site;

#[derive(Default)]
pub(super) struct Spellings {
    alphabets: Vec<(Site, Alphabet)>,
    /// For each real number, the recorded value that stands for 1.
    units: Vec<(Site, i128)>,
}

impl Spellings {
    pub fn alphabet(&self, site: Site) -> Option<&Alphabet> {
        self.alphabets.iter().find(|(known, _)| *known == site).map(|(_, alphabet)| alphabet)
    }

    /// The recorded value that stands for 1.
    pub fn unit(&self, site: Site) -> i128 {
        self.units.iter().find(|(known, _)| *known == site).map_or(1, |&(_, unit)| unit)
    }
}

impl Source<'_> {
    #[inline]
    pub(super) fn note_alphabet(&mut self, site: Site, alphabet: &Alphabet) {
        if let Some(spellings) = &mut self.spellings
            && spellings.alphabet(site).is_none()
        {
            spellings.alphabets.push((site, alphabet.clone()));
        }
    }

    #[inline]
    pub(super) fn note_decimals(&mut self, site: Site, decimals: u32) {
        if let Some(spellings) = &mut self.spellings
            && !spellings.units.iter().any(|(known, _)| *known == site)
        {
            spellings.units.push((site, 10i128.pow(decimals)));
        }
    }
}
