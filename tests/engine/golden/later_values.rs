//! Formats with the kinds of values that release 1 lacks. Never edit one: its hashes were recorded
//! for this code.

use std::collections::BTreeMap;

use duipai::internals::TokenInputs;
use duipai::{FromSource, GraphOptions, Invalid, Source, property};

use super::pinned::{Indices, Pinned};

type Read = fn(&mut Source<'_>) -> Result<(), Invalid>;

pub fn formats() -> Vec<Pinned> {
    let pin = |name: &str, read: Read| {
        let inputs = TokenInputs::of_problem(property(name, read, |()| true));
        Pinned::new(name, inputs, Indices { small: 40, large: 8 })
    };
    vec![
        pin("numbers", numbers),
        pin("literals", literals),
        pin("structures", structures),
        pin("derived", |source| Derived::from_source(source).map(drop)),
    ]
}

fn numbers(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.list("n", 0..=9, |source| source.float::<f64>("any", ..))?;
    source.float("unit", 0.0..1.0f32)?;
    source.float("positive", 1e-9..)?;
    source.int("i128", i128::MIN..=i128::MAX)?;
    source.int("u128", 1 << 70..=1u128 << 99)?;
    source.bool("bool")?;
    source.weighted("weighted", &[(5, "a"), (1, "b"), (2, "c")])?;
    Ok(())
}

fn literals(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.string("word", 0..=3, "ab")?;
    source.string("line", 0..=9, " -~")?;
    source.string("lines", 0..=9, "a\n")?;
    source.bytes("bytes", 0..=30)?;
    source.arbitrary::<(u8, Vec<u32>)>("arbitrary")?;
    source.text("text", 0..=9)?;
    source.char("char")?;
    Ok(())
}

fn structures(source: &mut Source<'_>) -> Result<(), Invalid> {
    let n = source.count("n", 1..=20)?;
    source.distinct("distinct", n, 0..=30)?;
    source.sorted("sorted", n, -9..=9)?;
    source.increasing("increasing", n, 0..=u64::MAX)?;
    source.end_line()?;
    source.grid("grid", 2, n, ".#")?;
    source.graph(GraphOptions::new().dag().zero_based(), n, n - 1, |_, _, _| Ok(()))?;
    Ok(())
}

#[derive(FromSource)]
#[expect(dead_code, reason = "only its text is looked at")]
enum Derived {
    Pair(Box<Derived>, Option<Box<Derived>>),
    Many(#[duipai(len = ..4)] Vec<Derived>),
    Leaf {
        #[duipai(alphabet = "a-c")]
        name: String,
        table: BTreeMap<u8, [bool; 2]>,
    },
}
