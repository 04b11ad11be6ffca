//! Reads a file that an argument names.

use std::path::Path;

use crate::campaign::GivenInput;
use crate::corpus;
use crate::error::Error;
use crate::files::{self, MAX_FILE_BYTES};

const STDIN_NAME: &str = "<stdin>";

/// The text of a file, or of standard input for `-` or no path.
pub(super) fn read(path: Option<&Path>) -> Result<GivenInput, Error> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else {
        let text = files::read_text_stream(std::io::stdin().lock(), MAX_FILE_BYTES);
        let text = text.map_err(files::cannot("read", Path::new(STDIN_NAME)))?;
        return Ok(GivenInput::new(STDIN_NAME.to_owned(), text, None));
    };
    let text = corpus::load_input(path)?;
    // A pipe cannot be read again, and has no answer beside it.
    let file = (path.is_file() || corpus::cph::split(path).is_some()).then(|| path.to_owned());
    Ok(GivenInput::new(path.display().to_string(), text, file))
}
