//! The body of the fuzz target for `duipai infer`.

use super::AnyFormat;
use crate::infer::{self, samples::Sample};
use crate::text::decode;

/// Drafts a spec from the parts of `bytes` between form feeds: a statement, and then samples. Returns
/// whether there was a draft. Panics unless it accepts the samples.
pub fn fuzz_infer(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&decode::clean(bytes.to_vec())).into_owned();
    let mut parts = text.split('\x0c');
    let statement = parts.next();
    let sample = |text: &str| Sample { path: "sample.in".into(), text: text.to_owned() };
    let samples: Vec<_> = parts.map(sample).collect();
    let Ok(draft) = infer::draft(&samples, statement) else { return false };
    assert_accepts(&draft.text, &samples);
    true
}

fn assert_accepts(draft: &str, samples: &[Sample]) {
    let format = AnyFormat::spec(draft.as_bytes()).unwrap_or_else(|mistake| panic!("{mistake}"));
    for sample in samples {
        if let Err(invalid) = format.normalize(sample.text.as_bytes()) {
            panic!("the draft refuses a sample: {invalid}\n{draft}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "the draft refuses a sample"]
    fn a_draft_with_too_narrow_a_bound_is_caught() {
        assert_accepts("n: 1..2\n", &[Sample { path: "1.in".into(), text: "3\n".to_owned() }]);
    }
}
