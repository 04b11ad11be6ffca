//! The body of the fuzz target for the values that only Rust formats have.

use std::sync::Arc;

use super::AnyFormat;
use crate::text::decode;
use crate::{Invalid, Size, Source, input, property};

/// Reads any bytes as such values, and panics unless what is accepted is written so that it reads
/// back the same. Returns whether they were a legal input.
pub fn fuzz_literals(bytes: &[u8]) -> bool {
    let format = literals_format();
    let text = decode::clean(bytes.to_vec());
    let Ok(written) = format.normalize(&text) else { return false };
    assert_same_values(&text, &written);
    format.assert_legal(&written);
    format.assert_consistent(input::fingerprint(bytes), Size::Small, 1);
    true
}

fn literals_format() -> AnyFormat {
    AnyFormat(Arc::new(property("literals", read_literals, |_| true)))
}

fn assert_same_values(text: &[u8], written: &[u8]) {
    let values_of = |text| input::read(text, read_literals);
    assert_eq!(values_of(written), values_of(text), "writing changed a value");
}

fn read_literals(source: &mut Source<'_>) -> Result<Vec<String>, Invalid> {
    let kinds = ["word", "line", "text", "bytes", "f32", "f64", "i128", "u128", "end"];
    source.list("n", 0..=20, |source| {
        Ok(match kinds[source.token("kind", &kinds)?] {
            "word" => source.string("word", 0..=9, "a-z")?,
            "line" => source.string("line", 0..=9, " -~")?,
            "text" => source.text("text", 0..=9)?,
            "bytes" => format!("{:?}", source.bytes("bytes", 0..=9)?),
            "f32" => format!("{:?}", source.float::<f32>("f32", ..)?),
            "f64" => format!("{:?}", source.float("f64", -1e300..0.5)?),
            "i128" => source.int("i128", i128::MIN..=i128::MAX)?.to_string(),
            "u128" => source.int("u128", 7..=u128::MAX - 7)?.to_string(),
            _ => source.end_line().map(|()| String::new())?,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "writing changed a value"]
    fn a_writer_that_drops_the_sign_of_zero_is_caught() {
        assert_same_values(b"1 f32 -0.0\n", b"1 f32 0.0\n");
    }

    #[test]
    #[should_panic = "reading changed it"]
    fn a_writer_with_two_spellings_of_a_value_is_caught() {
        literals_format().assert_legal(b"1 f32 1.50\n");
    }
}
