//! `#[derive(FromSource)]`, and testing by a list of operations.

use std::collections::{BTreeMap, HashSet, VecDeque};

use duipai::{Campaign, FromSource, Verdict, operations};

use crate::values::{assert_shrinks_to, parsed, seen};

#[derive(Clone, Debug, FromSource)]
pub struct Order<T> {
    #[duipai(range = 1..10)]
    first: u64,
    #[duipai(range = first..=5_000_000_000)]
    last: u64,
    #[duipai(len = 1..=3, range = -1.0..=1.0)]
    prices: VecDeque<Option<f32>>,
    #[duipai(len = ..3, alphabet = "a-c")]
    r#type: String,
    #[duipai(alphabet = "xy")]
    marks: [char; 2],
    #[duipai(with = |source| source.permutation("p", 2))]
    source: Vec<usize>,
    extra: T,
}

#[test]
fn attributes_limit_their_fields() {
    let orders = seen(Order::<bool>::from_source, Clone::clone);
    for order in &orders {
        assert!((1..10).contains(&order.first) && order.first <= order.last);
        assert!((1..=3).contains(&order.prices.len()));
        assert!(order.prices.iter().flatten().all(|price| price.abs() <= 1.0));
        assert!(order.r#type.len() < 3 && order.r#type.chars().all(|it| "abc".contains(it)));
        assert!(order.marks.iter().all(|&mark| "xy".contains(mark)));
        assert_eq!(order.source.iter().sum::<usize>(), 3);
    }
    assert!(orders.iter().any(|order| order.last == 5_000_000_000 && order.extra));
    assert_shrinks_to(Order::<bool>::from_source, |it| it.extra, "1 1 1 None \"\" x x 1 2 true\n");
    assert!(
        parsed(Order::<bool>::from_source, "5 4").contains("1:3: last must be an integer in 5..")
    );
}

#[derive(Debug, FromSource)]
pub enum Expression {
    Add(Box<Expression>, Box<Self>),
    Sum(Vec<Expression>),
    Number(#[duipai(range = -9..=9)] i8),
}

impl Expression {
    fn depth(&self) -> usize {
        match self {
            Self::Add(left, right) => 1 + left.depth().max(right.depth()),
            Self::Sum(terms) => 1 + terms.iter().map(Self::depth).max().unwrap_or(0),
            Self::Number(_) => 0,
        }
    }

    fn has(&self, wanted: i8) -> bool {
        match self {
            Self::Add(left, right) => left.has(wanted) || right.has(wanted),
            Self::Sum(terms) => terms.iter().any(|term| term.has(wanted)),
            Self::Number(number) => *number == wanted,
        }
    }
}

#[derive(Debug, FromSource)]
struct Folder {
    folders: Vec<Folder>,
}

impl Folder {
    fn depth(&self) -> usize {
        self.folders.iter().map(|inner| inner.depth() + 1).max().unwrap_or(0)
    }
}

#[test]
fn recursive_types_end_and_shrink() {
    assert!(seen(Expression::from_source, Expression::depth).iter().any(|&depth| depth > 10));
    assert_shrinks_to(
        Expression::from_source,
        |it| it.depth() > 0 && it.has(7),
        "Sum 1 Number 7\n",
    );
    assert!(seen(Folder::from_source, Folder::depth).iter().any(|&depth| depth > 10));
    assert_shrinks_to(Folder::from_source, |it| it.depth() > 2, "1 1 1 0\n");
    assert!(parsed(Folder::from_source, &"1 ".repeat(9999)).contains("nest more than 200 deep"));
}

#[test]
fn the_types_of_the_standard_library_have_formats() {
    type Mixed = (BTreeMap<u8, String>, HashSet<char>, Option<(i128, ())>);
    let text = "1 7 \"a b\" 1 \"x\" Some -3";
    assert_eq!(parsed(Mixed::from_source, text), r#"({7: "a b"}, {'x'}, Some((-3, ())))"#);
    assert_shrinks_to(Mixed::from_source, |(map, ..)| map.len() > 1, "2 0 \"\" 1 \"\" 0 None\n");
}

#[derive(Debug, FromSource)]
pub enum QueueOperation {
    #[duipai(weight = 2)]
    Push(u32),
    Pop,
}

/// Forgets its second stack when the first is refilled.
#[derive(Default)]
struct TwoStacks {
    incoming: Vec<u32>,
    outgoing: Vec<u32>,
}

impl TwoStacks {
    fn pop(&mut self) -> Option<u32> {
        if !self.incoming.is_empty() {
            self.outgoing = self.incoming.drain(..).rev().collect();
        }
        self.outgoing.pop()
    }
}

#[test]
fn a_list_of_operations_names_the_step_that_failed() {
    let step = |(queue, model): &mut (TwoStacks, VecDeque<u32>), operation: &_| match *operation {
        QueueOperation::Push(value) => {
            queue.incoming.push(value);
            model.push_back(value);
        }
        QueueOperation::Pop => assert_eq!(queue.pop(), model.pop_front()),
    };
    let problem = operations("queue", 0..=100, QueueOperation::from_source, Default::default, step);
    let report = Campaign::new(problem).seed(1).run().unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!(finding.verdict(), Verdict::RuntimeError);
    assert_eq!(finding.input(), "5\nPush 0\nPush 0\nPop\nPush 1\nPop\n");
    assert!(finding.message().starts_with("step 5 of 5, Pop, panicked at tests/engine/derived.rs"));
    assert!(report.to_string().contains("    3. Pop\n    4. Push(1)\n"), "{report}");
}
