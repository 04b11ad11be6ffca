//! Times, sizes and counts as people write them, in a flag or in `duipai.toml`.

use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::results::Shard;
pub(crate) use crate::text::units::{count, duration};

const MAX_BYTES: f64 = (1u64 << 40) as f64;
const MAX_SHARDS: u64 = 100_000;

pub(super) fn time_limit(text: &str) -> Result<Duration, String> {
    let limit = duration(text)?;
    if limit.as_millis() > 0 { Ok(limit) } else { Err("a time limit is at least 1ms".to_owned()) }
}

/// `512M`, `1G`, `64KiB`; powers of 1024. A bare number is mebibytes, as in statements.
pub(super) fn bytes(text: &str) -> Result<u64, String> {
    let not_a_size = || format!("{text:?} is not a size up to 1024G; write 64K, 512M or 1G");
    let lower = text.trim().to_ascii_lowercase();
    let unit_start = lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(lower.len());
    let (number, unit) = lower.split_at(unit_start);
    let unit_bytes: u32 = match unit {
        "b" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "" | "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        _ => return Err(not_a_size()),
    };
    let size = number.trim().parse::<f64>().map_err(|_| not_a_size())? * f64::from(unit_bytes);
    if (1.0..=MAX_BYTES).contains(&size) { Ok(size as u64) } else { Err(not_a_size()) }
}

pub(super) fn tolerance(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
        _ => Err(format!("{text:?} is not a tolerance; write 1e-6")),
    }
}

pub(super) fn points(text: &str) -> Result<f64, String> {
    let points = text.trim().parse().ok().filter(|points: &f64| points.is_finite());
    points.ok_or_else(|| format!("{text:?} is not a number of points"))
}

/// `K/N`, where `K` counts from 1.
pub(crate) fn shard(text: &str) -> Result<Shard, String> {
    let (number, count) = text.split_once('/').unwrap_or_default();
    match (number.parse::<u64>(), count.parse::<u64>()) {
        (Ok(number), Ok(count)) if 1 <= number && number <= count && count <= MAX_SHARDS => {
            Ok(Shard { index: number - 1, count })
        }
        _ => Err(format!("write K/N with 1 <= K <= N <= {MAX_SHARDS}, such as 2/8")),
    }
}

/// Reads a TOML string or number as its command-line twin is read.
fn from_toml<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(serde::de::Error::custom)
}

pub(super) fn toml_time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    from_toml(from, time_limit)
}

pub(super) fn toml_bytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    from_toml(from, bytes)
}

pub(super) fn toml_tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    from_toml(from, tolerance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read_and_nonsense_is_not() {
        assert_eq!(
            ["1.5", "1500ms", "1.5s"].map(duration),
            [const { Ok(Duration::from_millis(1500)) }; 3]
        );
        assert_eq!(["512", "512M", "0.5 GiB"].map(bytes), [const { Ok(512 << 20) }; 3]);
        assert_eq!(["1e6", "1_000_000"].map(count), [const { Ok(1_000_000) }; 2]);
        for nonsense in ["", "-1", "nan", "inf", "1e30", "2 parsecs"] {
            assert!(
                duration(nonsense).is_err() && bytes(nonsense).is_err() && count(nonsense).is_err(),
                "{nonsense}"
            );
        }
        assert!(shard("0/2").is_err() && shard("3/2").is_err());
        assert_eq!(shard("2/2"), Ok(Shard { index: 1, count: 2 }));
    }
}
