//! Times and counts as people write them.

use std::time::Duration;

/// Far beyond any real budget, and small enough to add to a clock.
const MAX_SECONDS: f64 = 1e9;

/// `2s`, `500ms`, `1h30m`, or a number of seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = match text.trim().parse::<f64>() {
        Ok(seconds) => Some(seconds),
        Err(_) => humantime::parse_duration(text).ok().map(|time| time.as_secs_f64()),
    };
    match seconds {
        Some(seconds) if (0.0..=MAX_SECONDS).contains(&seconds) => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(format!("{text:?} is not a time; write 500ms, 2s, 10m or 1h")),
    }
}

/// `1000`, `1_000` or `1e6`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let digits = text.replace(['_', ','], "");
    if let Ok(count) = digits.parse() {
        return Ok(count);
    }
    match digits.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (0.0..1e18).contains(&number) => Ok(number as u64),
        _ => Err(format!("{text:?} is not a count; write 1000 or 1e6")),
    }
}
