//! Spec files as formats for Rust code.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::Error;
use crate::input::spec::{BadSpec, Spec};
use crate::input::{Invalid, Source};
use crate::text::decode;

/// An input format in the spec language of the command line. Its value is the text of the input. It
/// needs the feature `spec`, which is on by default.
///
/// ```
/// use duipai::{Campaign, SpecFormat, property};
///
/// let spec = SpecFormat::parse("n: 1..100\na[n]: 1..1e9")?;
/// let has_two_lines = |text: &String| text.lines().count() == 2;
/// Campaign::new(property("lines", move |source| spec.read(source), has_two_lines)).assert();
/// # Ok::<(), duipai::Error>(())
/// ```
#[derive(Clone)]
pub struct SpecFormat(Arc<Spec>);

impl SpecFormat {
    /// Reads a spec file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Arc::new(Spec::load(path.as_ref())?)))
    }

    /// Compiles the text of a spec.
    ///
    /// # Errors
    ///
    /// If it has a mistake.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let spec = Spec::new("spec", &decode::clean(text.into())).map_err(BadSpec)?;
        Ok(Self(Arc::new(spec)))
    }

    /// Asks `source` for one input of this format, and returns its text.
    pub fn read(&self, source: &mut Source<'_>) -> Result<String, Invalid> {
        source.text_of(&*self.0)
    }
}

impl fmt::Debug for SpecFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpecFormat").finish_non_exhaustive()
    }
}
