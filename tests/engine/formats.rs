//! Formats written in Rust.

use duipai::{Campaign, Invalid, Source, property};

#[test]
fn a_format_never_gets_past_a_rule_that_is_broken() {
    let read = |source: &mut Source<'_>| -> Result<u8, Invalid> {
        let n = source.count("n", 0..=9)?;
        source.require(n >= 1, "the list must not be empty")?;
        let values = source.repeat(n, |source| source.int("a", 0..=9))?;
        Ok(values[0])
    };
    let report = Campaign::new(property("first", read, |_| false)).seed(1).run().unwrap();
    assert_eq!(report.findings().next().unwrap().input(), "1 0\n");
}
