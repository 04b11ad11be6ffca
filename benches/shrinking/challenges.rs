//! The 13 problems of github.com/jlink/shrinking-challenge, written against the public API.

use std::collections::BTreeSet;

use duipai::{Campaign, Invalid, Size, Source, property};

type Read<T> = Result<T, Invalid>;

pub struct Challenge {
    pub name: &'static str,
    campaign: Campaign,
    /// Every way of writing the minimum. A list is its length and then its items.
    minima: &'static [&'static str],
    /// The lowest mean that a library reports there while always reaching the minimum.
    pub best_reported: Option<u32>,
}

/// How the shrinker did on one challenge, over many seeds.
pub struct Measurement {
    /// The results that were not the minimum.
    pub misses: Vec<String>,
    pub mean_evaluations: f64,
    /// How many evaluations it takes to find nothing smaller when it starts at the minimum.
    pub evaluations_from_minimum: u64,
}

impl Challenge {
    /// The heap's minimum is any four nodes 0, 0, 0, 1, whatever their shape.
    fn is_minimum(&self, input: &str) -> bool {
        let sorted = |text: &str| {
            let mut tokens: Vec<_> = text.split(' ').map(str::to_owned).collect();
            tokens.sort();
            tokens
        };
        self.minima.contains(&input)
            || (self.name == "binheap" && sorted(input) == sorted(self.minima[0]))
    }

    pub fn measure(&self, seeds: u64) -> Measurement {
        let mut misses = Vec::new();
        let mut evaluations = 0;
        let mut minimum = None;
        for seed in 0..seeds {
            // The tiniest size starts with an exhaustive list, which would leave nothing to shrink.
            let campaign =
                self.campaign.clone().sizes([Size::Modest]).jobs(1).seed(seed).cases(1_000_000);
            let report = campaign.run().expect("the campaign runs");
            let finding = report.findings().next().expect("the campaign finds a failure");
            evaluations += finding.evaluations();
            let input = finding.input().trim().to_owned();
            if self.is_minimum(&input) {
                minimum.get_or_insert(input);
            } else {
                misses.push(input);
            }
        }
        let minimum = minimum.as_deref().unwrap_or(self.minima[0]);
        let report = self.campaign.shrink(minimum).expect("the minimum is legal");
        let from_minimum = report.findings().next().expect("the minimum fails");
        Measurement {
            misses,
            mean_evaluations: evaluations as f64 / seeds as f64,
            evaluations_from_minimum: from_minimum.evaluations(),
        }
    }
}

fn challenge<T: 'static>(
    name: &'static str,
    read: fn(&mut Source<'_>) -> Read<T>,
    fails: fn(&T) -> bool,
    minima: &'static [&'static str],
    best_reported: impl Into<Option<u32>>,
) -> Challenge {
    let campaign = Campaign::new(property(name, read, move |input| !fails(input)));
    Challenge { name, campaign, minima, best_reported: best_reported.into() }
}

pub fn all() -> Vec<Challenge> {
    vec![
        challenge("reverse", integers, |list| !list.iter().eq(list.iter().rev()), &["2 0 1"], 18),
        challenge(
            "lengthlist",
            length_list,
            |list| list.iter().any(|&value| value >= 900),
            &["1 900"],
            85,
        ),
        challenge("bound5", five_lists, overflows, &["0 0 0 1 -1 1 -32768"], 137),
        challenge(
            "large union list",
            nested,
            |lists| kinds(&lists.concat()) >= 5,
            &["1 5 0 1 -1 2 -2"],
            341,
        ),
        challenge(
            "calculator",
            expression,
            |e| e.avoids_literal_zero() && e.value().is_none(),
            &["/ n 0 + n 0 n 0"],
            341,
        ),
        challenge("distinct", integers, |list| kinds(list) >= 3, &["3 0 1 -1", "3 0 1 2"], 24),
        challenge(
            "nestedlists",
            nested,
            |lists| lists.concat().len() > 10,
            &["1 11 0 0 0 0 0 0 0 0 0 0 0"],
            21,
        ),
        challenge("deletion", list_and_index, survives_deletion, &["2 0 0 0"], 133),
        challenge("coupling", indices, has_a_couple, &["2 1 0"], 140),
        challenge("difference, zero", pair, |&(a, b)| a >= 10 && a == b, &["10 10"], 386),
        challenge(
            "difference, small",
            pair,
            |&(a, b)| a >= 10 && (1..=4).contains(&a.abs_diff(b)),
            &["10 6"],
            244,
        ),
        challenge("difference, one", pair, |&(a, b)| a >= 10 && a.abs_diff(b) == 1, &["10 9"], 367),
        challenge(
            "binheap",
            |source| heap(source, i32::MIN),
            sorts_wrongly,
            &["h 0 - h 0 h 0 - - h 1 - -"],
            None,
        ),
    ]
}

fn kinds(values: &[i32]) -> usize {
    values.iter().collect::<BTreeSet<_>>().len()
}

fn integers(source: &mut Source<'_>) -> Read<Vec<i32>> {
    source.list("n", 0..=100, |source| source.int("value", i32::MIN..=i32::MAX))
}

fn nested(source: &mut Source<'_>) -> Read<Vec<Vec<i32>>> {
    source.list("lists", 0..=100, integers)
}

fn length_list(source: &mut Source<'_>) -> Read<Vec<u32>> {
    let length = source.count("n", 1..=100)?;
    source.repeat(length, |source| source.int("value", 0..=1000))
}

fn five_lists(source: &mut Source<'_>) -> Read<Vec<Vec<i16>>> {
    source.repeat(5, |source| {
        source.list("n", 0..=100, |source| source.int("value", i16::MIN..=i16::MAX))
    })
}

#[expect(clippy::ptr_arg, reason = "a challenge's input is what its format returns")]
fn overflows(lists: &Vec<Vec<i16>>) -> bool {
    let sum = |values: &[i16]| values.iter().fold(0i16, |sum, &value| sum.wrapping_add(value));
    lists.iter().all(|list| sum(list) < 256) && sum(&lists.concat()) >= 5 * 256
}

fn list_and_index(source: &mut Source<'_>) -> Read<(Vec<i32>, usize)> {
    let list = source.list("n", 1..=100, |source| source.int("value", i32::MIN..=i32::MAX))?;
    let index = source.int("index", 0..=list.len() - 1)?;
    Ok((list, index))
}

fn survives_deletion((list, index): &(Vec<i32>, usize)) -> bool {
    list.iter().filter(|&&value| value == list[*index]).count() > 1
}

fn indices(source: &mut Source<'_>) -> Read<Vec<usize>> {
    let length = source.count("n", 0..=11)?;
    source.repeat(length, |source| source.int("index", 0..=length - 1))
}

#[expect(clippy::ptr_arg, reason = "a challenge's input is what its format returns")]
fn has_a_couple(list: &Vec<usize>) -> bool {
    list.iter().enumerate().any(|(at, &other)| other != at && list[other] == at)
}

fn pair(source: &mut Source<'_>) -> Read<(i32, i32)> {
    Ok((source.int("a", 1..=i32::MAX)?, source.int("b", 1..=i32::MAX)?))
}

enum Expression {
    Number(i32),
    Sum(Box<[Expression; 2]>),
    Quotient(Box<[Expression; 2]>),
}

fn expression(source: &mut Source<'_>) -> Read<Expression> {
    let operands =
        |source: &mut Source<'_>| Ok(Box::new([expression(source)?, expression(source)?]));
    source.node(|source| {
        Ok(match source.token("kind", &["n", "+", "/"])? {
            0 => Expression::Number(source.int("number", i32::MIN..=i32::MAX)?),
            1 => Expression::Sum(operands(source)?),
            _ => Expression::Quotient(operands(source)?),
        })
    })
}

impl Expression {
    fn avoids_literal_zero(&self) -> bool {
        match self {
            Expression::Number(_) => true,
            Expression::Quotient(parts) if matches!(parts[1], Expression::Number(0)) => false,
            Expression::Sum(parts) | Expression::Quotient(parts) => {
                parts.iter().all(Self::avoids_literal_zero)
            }
        }
    }

    /// `None` on division by zero.
    fn value(&self) -> Option<i64> {
        match self {
            Expression::Number(number) => Some((*number).into()),
            Expression::Sum(parts) => Some(parts[0].value()? + parts[1].value()?),
            Expression::Quotient(parts) => parts[0].value()?.checked_div(parts[1].value()?),
        }
    }
}

type Heap = Option<Box<Node>>;

#[derive(Clone)]
struct Node {
    head: i32,
    left: Heap,
    right: Heap,
}

fn heap(source: &mut Source<'_>, least: i32) -> Read<Heap> {
    source.node(|source| {
        if source.token("kind", &["-", "h"])? == 0 {
            return Ok(None);
        }
        let head = source.int("head", least..=i32::MAX)?;
        Ok(Some(Box::new(Node { head, left: heap(source, head)?, right: heap(source, head)? })))
    })
}

fn merge(a: Heap, b: Heap) -> Heap {
    match (a, b) {
        (Some(a), Some(b)) => {
            let (low, high) = if a.head <= b.head { (a, b) } else { (b, a) };
            Some(Box::new(Node {
                head: low.head,
                left: merge(low.right, Some(high)),
                right: low.left,
            }))
        }
        (a, b) => a.or(b),
    }
}

fn walk(heap: &Heap) -> Vec<i32> {
    heap.iter()
        .flat_map(|node| [vec![node.head], walk(&node.right), walk(&node.left)].concat())
        .collect()
}

/// The faulty sort emits the root, and then only walks the merged children.
fn sorts_wrongly(heap: &Heap) -> bool {
    heap.clone().is_some_and(|root| !walk(&merge(root.left, root.right)).is_sorted())
}
