//! Formats written in Rust, which between them use every method of `Source`. Never edit one: its
//! hashes were recorded for this code.

use duipai::internals::TokenInputs;
use duipai::{Invalid, Source, property};

use super::pinned::{Indices, Pinned};

type Read = fn(&mut Source<'_>) -> Result<(), Invalid>;

pub fn formats() -> Vec<Pinned> {
    let pin = |name: &str, small, large, read: Read| {
        let inputs = TokenInputs::of_problem(property(name, read, |()| true));
        Pinned::new(name, inputs, Indices { small, large })
    };
    vec![
        pin("integers", 100, 100, integers),
        pin("lists", 30, 36, lists),
        pin("strings", 60, 60, strings),
        pin("permutation-and-tree", 30, 36, permutation_and_tree),
        pin("expression", 30, 30, expression),
        pin("bushy-nodes", 6, 12, bushy_nodes),
        pin("deep-nodes", 20, 20, deep_nodes),
        pin("rarely-legal", 60, 60, rarely_legal),
        // The sampler gives up on a case once it has thrown away a number of items that depends on
        // the size. These lie on both sides of that number for `tiny`, and for `huge` and `max`.
        pin("discards-5999", 6, 6, discards::<5_999>),
        pin("discards-6000", 6, 6, discards::<6_000>),
        pin("discards-3999999", 0, 3, discards::<3_999_999>),
        pin("discards-4000000", 0, 3, discards::<4_000_000>),
    ]
}

fn integers(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.int("i8", i8::MIN..=i8::MAX)?;
    source.int("i16", i16::MIN..=i16::MAX)?;
    source.int("i32", i32::MIN..=i32::MAX)?;
    source.int("i64", i64::MIN..=i64::MAX)?;
    source.int("isize", -70_000..=5_isize)?;
    source.end_line()?;
    source.int("u8", 0..=u8::MAX)?;
    source.int("u16", 0..=u16::MAX)?;
    source.int("u32", 0..=u32::MAX)?;
    source.int("u64", 0..=u64::MAX)?;
    source.int("usize", 7..=70_000_usize)?;
    Ok(())
}

fn lists(source: &mut Source<'_>) -> Result<(), Invalid> {
    let rows = source.count("rows", 0..=12)?;
    source.end_line()?;
    source.repeat(rows, |source| {
        source.token("kind", &["push", "pop", "peek"])?;
        source.list("length", 1..=30, |source| source.int("a", -1000..=1000))?;
        source.end_line()
    })?;
    Ok(())
}

fn strings(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.string("text", 1..=60, "a-z")?;
    source.string("pattern", 3..=3, "ab")?;
    source.string("sentence", 0..=20, "x-z 甲-")?;
    source.end_line()
}

fn permutation_and_tree(source: &mut Source<'_>) -> Result<(), Invalid> {
    let vertices = source.count("n", 1..=80)?;
    source.permutation("p", vertices)?;
    source.end_line()?;
    source.tree(vertices)?;
    Ok(())
}

fn expression(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.node(|source| match source.token("operator", &["number", "-", "+"])? {
        0 => source.int("value", -9..=9).map(drop),
        1 => expression(source),
        _ => {
            expression(source)?;
            expression(source)
        }
    })
}

/// Most nodes have several children, so only the limit on an input's size ends this.
fn bushy_nodes(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.node(|source| {
        let children = source.token("children", &["0", "1", "2", "3"])?;
        source.repeat(children, bushy_nodes).map(drop)
    })
}

/// Most nodes have one child, so the limit on depth often ends this.
fn deep_nodes(source: &mut Source<'_>) -> Result<(), Invalid> {
    let words = [".", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o"];
    source.node(|source| match source.token("letter", &words)? {
        0 => Ok(()),
        _ => deep_nodes(source),
    })
}

fn rarely_legal(source: &mut Source<'_>) -> Result<(), Invalid> {
    let values = source.list("n", 1..=9, |source| source.int("a", 0..=1_000_000))?;
    source.require(values[0] % 17 == 5, "the first value must be 5 modulo 17")
}

fn discards<const ITEMS: usize>(source: &mut Source<'_>) -> Result<(), Invalid> {
    source.repeat(ITEMS, |_| Ok(()))?;
    let value = source.int("x", 0..=1000)?;
    source.require(value % 2 == 1, "x must be odd")
}
