//! The forms of the spec language that state a problem's guarantees: state, restricted values,
//! patterns, joined tokens, limited graphs, intervals and polygons.

use std::collections::BTreeSet;
use std::time::Duration;

use duipai::internals::AnyFormat;
use duipai::{Campaign, Size, SpecFormat, property};

use crate::{numbers, spec};

fn guarantees() -> impl Iterator<Item = &'static str> {
    include_str!("guarantees.specs").split("\n---\n")
}

/// Generated inputs of a few sizes, and mutants of the small ones.
fn inputs_of(format: &AnyFormat) -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for (size, cases) in [(Size::Small, 60), (Size::Modest, 30), (Size::Medium, 4)] {
        inputs.extend((0..cases).filter_map(|index| format.generate(2, size, index).ok()));
    }
    let mutants: Vec<_> = inputs[..30].iter().flat_map(|it| format.mutants(it, 4)).collect();
    assert!(inputs.len() > 80 && mutants.len() > 40, "{} and {}", inputs.len(), mutants.len());
    [inputs, mutants].concat()
}

#[test]
fn whatever_is_generated_repaired_or_mutated_validates() {
    for text in guarantees() {
        println!("{text}");
        let format = spec(text);
        for (size, cases) in [(Size::Tiny, 60), (Size::Small, 60), (Size::Modest, 20)] {
            assert!(format.assert_consistent(7, size, cases) >= cases, "little was generated");
        }
        for input in inputs_of(&format).into_iter().chain(format.tiny(100)) {
            assert_eq!(format.normalize(&input).as_ref(), Ok(&input));
        }
    }
}

#[test]
fn large_inputs_are_built_at_the_first_attempt() {
    // Sampler 1 must not be steered by a sum of totals, so it has a test of its own.
    for text in guarantees().filter(|text| !text.contains("sum(a) + sum(b)")) {
        let format = spec(text);
        assert!(format.redrawn_cases(1, Size::Large, 6) <= 1, "{text}");
        assert_eq!(format.redrawn_cases(1, Size::Max, 1), 0, "{text}");
    }
}

/// The validator and the generator share their rules, so some are written out here a second time.
#[test]
fn generated_inputs_keep_their_guarantees_by_a_plain_check() {
    type Lines = [Vec<i64>];
    fn is_prime(number: i64) -> bool {
        number > 1 && (2..number).all(|divisor| number % divisor != 0)
    }
    fn are_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
        let mut seen = BTreeSet::new();
        items.into_iter().all(|item| seen.insert(item))
    }
    fn is_bipartite(lines: &Lines) -> bool {
        let mut sides = vec![None; lines[0][0] as usize + 1];
        for start in 1..sides.len() {
            let mut pending = vec![(start, false)];
            while let Some((vertex, side)) = pending.pop() {
                if sides[vertex].is_none() {
                    sides[vertex] = Some(side);
                    let edges = lines[1..].iter().filter(|edge| edge.contains(&(vertex as i64)));
                    pending
                        .extend(edges.map(|edge| ((edge[0] + edge[1]) as usize - vertex, !side)));
                }
            }
        }
        lines[1..].iter().all(|edge| sides[edge[0] as usize] != sides[edge[1] as usize])
    }
    fn leads_to_root(parents: &[i64], mut vertex: i64) -> bool {
        for _ in parents {
            vertex = if vertex == 0 { 0 } else { parents[vertex as usize - 1] };
        }
        vertex == 0
    }
    type Check = fn(&Lines) -> bool;
    let checks: [(&str, Check); 13] = [
        (
            "q: 1..300\nlet live = {}\nrepeat q {\nchoose {\n1, x: 1..9 not in live then live += x\n2, x: 1..9 in live then live -= x\n}\n}",
            |lines| {
                let mut live = BTreeSet::new();
                lines[1..]
                    .iter()
                    .all(|op| if op[0] == 1 { live.insert(op[1]) } else { live.remove(&op[1]) })
            },
        ),
        ("n: 1..300\nrepeat n { x: 0..20, y: 0..20 unique per x }", |lines| {
            are_distinct(&lines[1..])
        }),
        ("n: 1..100\na[n]: 0..999 prime distinct", |lines| {
            are_distinct(&lines[1]) && lines[1].iter().all(|&it| is_prime(it))
        }),
        ("n: 1..3000 factors p*p*q", |lines| {
            let n = lines[0][0];
            (2..60)
                .any(|p| is_prime(p) && n % (p * p) == 0 && is_prime(n / p / p) && n != p * p * p)
        }),
        ("x: 1..1e9 where x / 999999990 != 0", |lines| lines[0][0] >= 999_999_990),
        ("n: 2..300\np[i in 1..n]: perm where p[i] != i", |lines| {
            are_distinct(&lines[1]) && (1..).zip(&lines[1]).all(|(at, &value)| value != at)
        }),
        ("n: 1..30\nd[i in 1..n][j in 1..n]: 0..99 where d[i][j] == d[j][i]", |lines| {
            let d = &lines[1..];
            (0..d.len()).all(|i| (0..i).all(|j| d[i][j] == d[j][i]))
        }),
        ("n: 2..300\na[n]: 0..5\nrequire count(a, 0) == 2 and max(a) < 5", |lines| {
            lines[1].iter().filter(|&&it| it == 0).count() == 2 && !lines[1].contains(&5)
        }),
        ("n: 1..40, m: 0..400\ngraph(n, m, simple, bipartite)", is_bipartite),
        ("n: 1..60, m: 0..400\ngraph(n, m, simple, connected, degree 3)", |lines| {
            (1..=lines[0][0])
                .all(|vertex| lines[1..].iter().filter(|it| it.contains(&vertex)).count() <= 3)
        }),
        ("n: 1..300\ntree(n, rooted, ordered)", |lines| {
            are_distinct(lines[1..].iter().map(|edge| edge[1]))
                && lines[1..].iter().all(|it| it[0] < it[1])
        }),
        ("n: 1..99\np[n]: parents", |lines| {
            let roots = lines[1].iter().filter(|&&parent| parent == 0).count();
            roots == 1 && (1..=lines[0][0]).all(|vertex| leads_to_root(&lines[1], vertex))
        }),
        ("n: 1..99\nintervals(n, 1..300)", |lines| {
            lines[1..].iter().all(|it| it[0] <= it[1])
                && are_distinct(lines[1..].iter().flat_map(|it| it[0]..=it[1]))
        }),
    ];
    for (text, check) in checks {
        for input in inputs_of(&spec(text)) {
            assert!(check(&numbers(&input)), "{text}\n{}", String::from_utf8_lossy(&input));
        }
    }
}

/// A spec, a legal input, and an illegal one with the place and a part of its message.
type Reading = (&'static str, &'static str, &'static str, (usize, usize), &'static str);

const READINGS: [Reading; 43] = [
    (
        "let s = {}\nx: 1..9 then s += x\ny: 1..9 where y + 1 in s or y == 9",
        "3\n2",
        "3\n3",
        (2, 1),
        "y + 1 in s",
    ),
    (
        "let s = {}\nx: 1..9 then s += x\ny: 1..9 where y > 1 in s",
        "3\n3",
        "3\n2",
        (2, 1),
        "y must be in `s`",
    ),
    (
        "let s = {}\nw[2]: /[a-z]+/ then s += w\nt: /[a-z]+/\nrequire t not in s",
        "a bc\nb",
        "a bc\nbc",
        (2, 1),
        "t not in s",
    ),
    (
        "let n = 0\nrepeat 2 {\nchoose {\n\"push\" then n += 1\n\"pop\" if n > 0 then n -= 1\n}\n}",
        "push\npop",
        "pop\npush",
        (1, 1),
        "needs `n > 0`",
    ),
    ("let s = {}\nx: 1..9 then s += x\ny: 1..9 in s", "3\n3", "3\n4", (2, 1), "y must be in `s`"),
    (
        "let s = {}\nx: /[a-z]+/ then s += x\ny: \"a\" | \"b\" not in s",
        "a\nb",
        "a\na",
        (2, 1),
        "y must not be in `s`",
    ),
    (
        "let s = {}\nrepeat 2 { x: 1..2 then s += x }\nrequire len(s) == 2",
        "1\n2",
        "1\n1",
        (2, 1),
        "len(s) == 2",
    ),
    ("n: 1..3\nlet m = 2*n\na[m]: 1..9", "1\n4 5", "1\n4", (2, 2), "the input ends"),
    ("repeat 2 { x: 1..9 unique, y: 1..9 }", "1 5\n2 5", "1 5\n1 6", (2, 1), "repeats an earlier"),
    (
        "repeat 2 {\nrepeat 2 { x: 1..2 unique }\n}",
        "1\n2\n2\n1",
        "1\n2\n2\n2",
        (4, 1),
        "repeats an earlier",
    ),
    (
        "repeat 2 {\nchoose {\n1, x: 1..9 unique\n2, x: 1..9 unique\n}\n}",
        "1 5\n2 6",
        "1 5\n2 5",
        (2, 3),
        "repeats an earlier",
    ),
    ("p: 2..1e18 prime", "999999999999999989", "3215031751", (1, 1), "p must be prime"),
    ("n: 1..1e9 factors p^2*q", "18", "8", (1, 1), "p^2*q for different primes"),
    ("s: /[ab]+/, t: /[ab]+/\nrequire s < t", "ab b", "b ab", (1, 3), "s < t"),
    ("a: digits(1..50), b: digits(1..50)\nrequire a < b", "9 10", "10 9", (1, 4), "a < b"),
    ("g: grid(2, 2, \".#\")\nrequire count(g, \"#\") == 1", "..\n#.", ".#\n#.", (2, 1), "count(g"),
    ("a[3]: -5..5\nrequire count(a < 0) <= 1", "1 -1 1", "-2 -1 1", (1, 7), "count(a < 0)"),
    (
        "repeat 2 { op: \"a\" | \"b\" }\nrequire count(op, \"b\") >= 1",
        "a\nb",
        "a\na",
        (2, 1),
        "count(op",
    ),
    ("a[2]: 1..9\nb: min(a)..max(a)", "3 5\n4", "3 5\n6", (2, 1), "3..5"),
    ("x: 1..9, y: 1..9\nrequire gcd(x, y) == 1", "4 9", "6 9", (1, 3), "gcd"),
    ("s: /[+-][a-z]{1,8}/", "+ab", "a+b", (1, 1), "must match /[+-][a-z]{1,8}/"),
    ("s: /a#b|\\// # a comment", "/", "a#", (1, 1), "must match"),
    ("a[1..3]: 1..9\nb: 1..9", "1 2\n3", "1 2 3 4\n5", (1, 1), "len(a) must be 1..3, not 4"),
    ("a[0..3]: 1..9\nb: len(a)", "\n0", "5\n0", (2, 1), "b must be 1"),
    ("a[i in 1..3]: 1..3 where a[i] != i", "2 3 1", "2 2 1", (1, 3), "a must satisfy `a[i] != i`"),
    ("p[i in 1..3]: perm where p[p[i]] == i", "2 1 3", "2 3 1", (1, 5), "p[p[i]] == i"),
    ("a[i in 1..3]: 1..9 where a[i] < a[i+1]", "1 2 3", "1 3 2", (1, 5), "value number 2"),
    (
        "h: 0..23 width 2 & \":\" & m: 0..59 width 2",
        "07:45",
        "7:45",
        (1, 1),
        "written with 2 digits",
    ),
    ("a: -9..99 & \"/\" & b: 1..9", "-3/4", "-3 /4", (1, 3), "the token \"/\""),
    ("a[3]: 0..1 joined, b: 1..9", "010 5", "0101 5", (1, 4), "the token should end here"),
    ("graph(3, 2, forest)", "1 2\n3 2", "1 2\n2 1", (2, 3), "closes a cycle"),
    ("graph(3, 3, bipartite)", "1 2\n2 3\n3 2", "1 2\n2 3\n3 1", (3, 3), "odd length"),
    ("tree(4, degree 2)", "1 2\n2 3\n3 4", "1 2\n1 3\n1 4", (3, 3), "too many edges"),
    ("tree(3, rooted)", "3 2\n1 3", "2 3\n1 3", (2, 3), "from the first vertex"),
    ("graph(3, 1, ordered)", "1 3", "3 1", (1, 3), "lower end first"),
    ("tournament(3)", "1 2\n2 3\n3 1", "1 2\n2 1\n3 1", (2, 3), "repeats an earlier edge"),
    ("p[3]: parents", "3 0 2", "2 1 0", (1, 3), "closes a cycle"),
    ("p[i in 2..3]: parents", "3 1", "0 1", (1, 1), "1..3"),
    ("intervals(2, 1..9)", "5 9\n1 4", "5 9\n1 5", (2, 3), "1 5 and 5 9 must not overlap"),
    ("polygon(4, 0..9)", "0 0\n4 0\n1 1\n0 4", "0 0\n4 4\n4 0\n0 4", (4, 3), "crosses itself"),
    (
        "polygon(4, 0..9, convex, clockwise)",
        "0 0\n0 4\n4 4\n4 0",
        "0 0\n0 4\n1 1\n4 0",
        (4, 3),
        "not convex",
    ),
    (
        "n: -10^20..2^70",
        "-100000000000000000000",
        "1180591620717411303425",
        (1, 1),
        "out of its range",
    ),
    ("s: string(1..9 step 2, \"a\")", "aaa", "aa", (1, 1), "in steps of 2"),
];

#[test]
fn a_legal_input_is_read_and_an_illegal_one_gets_its_place_and_rule() {
    for (text, legal, illegal, place, rule) in READINGS {
        let format = spec(text);
        assert_eq!(format.normalize(legal.as_bytes()), Ok(format!("{legal}\n").into()), "{text}");
        let invalid = format.normalize(illegal.as_bytes()).expect_err(text);
        assert!(
            invalid.place() == Some(place) && invalid.rule().contains(rule),
            "{text}: {invalid}"
        );
    }
}

#[test]
fn a_failure_shrinks_to_the_least_input_that_keeps_the_guarantees() {
    type Fails = fn(&str) -> bool;
    let cases: [(&str, Fails, &str); 10] = [
        (guarantees().next().unwrap(), |it| it.contains("del"), "2\nadd 1\ndel 1\n"),
        ("n: 1..99\nrepeat n { p: 1..1e9 unique }", |it| it.lines().count() > 3, "3\n1\n2\n3\n"),
        ("p: 2..1e18 prime", |it| it.len() > 4, "1009\n"),
        ("s: /[+-][a-z]{1,8}/", |it| it.starts_with('-') && it.len() > 4, "-aaa\n"),
        ("a[1..99]: 1..99", |it| it.contains("7 "), "7 1\n"),
        ("n: 2..99\np[i in 1..n]: perm where p[i] != i", |it| it.len() > 6, "3\n2 3 1\n"),
        ("h: 0..23 width 2 & \":\" & m: 0..59 width 2", |it| it > "11", "11:00\n"),
        ("n: 1..99\nintervals(n, 1..1e9)", |it| it.lines().count() > 2, "2\n1 1\n2 2\n"),
        ("n: 1..10^100", |it| it.len() > 4, "1000\n"),
        ("n: 1..99\np[n]: parents", |it| it.len() > 6, "3\n0 1 1\n"),
    ];
    for (text, fails, least) in cases {
        let format = spec(text);
        let fails = |input: &[u8]| fails(str::from_utf8(input).unwrap());
        let inputs = (0..200).filter_map(|index| format.generate(3, Size::Modest, index).ok());
        let failing: Vec<_> = inputs.filter(|input| fails(input)).take(3).collect();
        assert_eq!(failing.len(), 3, "{text}");
        for input in failing {
            assert_eq!(String::from_utf8(format.shrink(&input, fails).0).unwrap(), least, "{text}");
        }
    }
}

#[test]
fn a_sum_of_two_totals_steers() {
    for text in [
        "n: 1..1e4, m: 1..1e4\na[n]: 1..1e6\nb[m]: 1..1e6\nrequire sum(a) + sum(b) <= 1e5",
        "t: 1..1e3\nrepeat t {\nn: 1..1e4, m: 1..1e4\na[n]: 1..9, b[m]: 1..9\n}\nrequire sum(n) + sum(m) <= 1e4",
    ] {
        let format = SpecFormat::parse(text).unwrap();
        let is_short = |text: &String| text.len() < 19_000;
        let campaign = Campaign::new(property("sums", move |source| format.read(source), is_short));
        let report = campaign.seed(1).cases(20).shrink_time(Duration::ZERO).run().unwrap();
        assert!(report.findings().next().is_some(), "{text}\n{report}");
    }
}

#[test]
fn what_is_counted_is_spread_over_the_whole_list() {
    let format = spec("g: grid(100, 100, \".#\")\nrequire count(g, \"#\") == 20");
    let grid = format.generate(1, Size::Max, 0).unwrap();
    let (top, bottom) = grid.split_at(grid.len() / 2);
    assert!(top.contains(&b'#') && bottom.contains(&b'#'));
}

#[test]
fn a_bound_on_the_size_of_a_set_is_reached_and_kept() {
    for (rule, size) in [("<= 7", 7), ("== 150", 150)] {
        let format = spec(&format!(
            "let s = {{}}\nrepeat 200 {{ x: 1..1e9 then s += x }}\nrequire len(s) {rule}"
        ));
        let sizes = (0..20).map(|index| {
            BTreeSet::from_iter(numbers(&format.generate(1, Size::Small, index).unwrap())).len()
        });
        assert_eq!(sizes.max(), Some(size));
    }
}

#[test]
fn a_list_that_runs_out_of_values_is_given_up() {
    for text in ["a[9000]: 1..50000 prime distinct", "repeat 700 { s: string(2, \"a-z\") unique }"]
    {
        let invalid = spec(text).generate(1, Size::Small, 0).expect_err(text);
        assert!(invalid.rule().contains("no value of"), "{invalid}");
    }
}

#[test]
fn the_search_for_values_is_bounded_over_a_whole_input() {
    // Six values of x in seven leave y no value, which a search learns only by trying many.
    let pairs = |count: u32| {
        spec(&format!("repeat {count} {{ x: 1..1e9, y: 1..1e9 where gcd(x, y) == 7 }}"))
    };
    let invalid = pairs(100_000).generate(1, Size::Max, 2).map(drop).unwrap_err();
    assert!(invalid.rule().contains("takes too long to find values of y"), "{invalid}");
    assert!((0..5).any(|index| pairs(10).generate(1, Size::Max, index).is_ok()));

    // The error names the costly field, and no branch is dropped in silence.
    let branches = "z: 1..9 where z != 5\nrepeat 100000 {\nchoose {\n\"a\"\n\
                    \"b\", x: 1..1e9 where x * x % 4 == 3\n}\n}";
    let invalid = spec(branches).generate(1, Size::Max, 2).map(drop).unwrap_err();
    assert!(invalid.rule().contains("takes too long to find values of x"), "{invalid}");

    let impossible = spec("x: 1..1e9 where x * x % 4 == 3");
    assert!(impossible.tiny(10).into_iter().next().is_none());
}

#[test]
fn short_searches_are_not_cut_off_in_a_long_list() {
    let format = spec("repeat 100000 { x: 1..1e9 where x * x % 101 == 4 }");
    assert_eq!(numbers(&format.generate(1, Size::Max, 2).unwrap()).len(), 100_000);
}

#[test]
fn the_new_words_are_still_names() {
    let text = "let: 1..2, then: 1..2, where: 1..2, count: 1..2, parents: 1..2, width: 1..2\n\
                x: parents, prime[let]: 1..min(width, then + where), unique: count/1";
    assert!(spec(text).normalize(b"1 1 1 2 2 1\n2 1 2\n").is_ok());
}

#[test]
fn mistakes_in_the_new_forms_are_explained() {
    for (text, message) in [
        ("x: 1..9 then y += 1", "unknown name `y`"),
        ("x: 1..9\nx += 1", "`x` cannot be changed"),
        ("let s = {}\nx: 1..s", "its size is `len(s)`"),
        ("let s = 0\nx: 1..9 in s", "`s` is not a set"),
        ("let s = {}\nx: 1..9 then s += x\ny: /a/ in s", "holds numbers, not strings"),
        ("let n = 0\nx: 1..9 if n > 0", "only a branch of `choose`"),
        (
            "let n = 0\nchoose {\nx: 1..5 then n += 1\ny: 5..9\n}",
            "may fit this branch and an earlier one",
        ),
        (
            "let n = 0\nchoose {\n\"-1\" then n += 1\ny: -1..9\n}",
            "may fit this branch and an earlier one",
        ),
        ("let d[3] = 0", "`let` names one number or one set"),
        ("x: 1..9\nrequire x in 1..3", "for a range, write"),
        ("x: 1..9 unique", "inside a `repeat`"),
        ("repeat 9 { x: 1..9 distinct }", "write `unique`"),
        ("repeat 10 { x: 1..9 unique }", "the range holds only 9"),
        ("p: prime(2..9)", "`prime` follows a range"),
        ("s: /a/ prime", "`prime` does not apply"),
        ("x: 1..99 factors 2*p", "a product of letters"),
        ("y: 1..9, x: 1..9 where y > 1", "says nothing about `x`"),
        ("s: /(a/", "unclosed group"),
        ("s: /ab", "never closed"),
        ("s: /a{5000}/", "too many states"),
        ("s: string(1..2, /abc/)", "no match has such a length"),
        ("s: string(3, \"ab\")\nrequire count(s, \"c\") > 0", "never has such a letter"),
        ("a[1..3]: 1..9, b: 1..9", "must end its line"),
        ("a: 1..99 & b: 1..99", "nothing shows where this value ends"),
        ("a[3]: 1..99 joined", "nothing shows where this value ends"),
        ("h: 0..100 width 2", "not all of these values"),
        ("graph(4, 4, forest)", "at most n-1 edges"),
        ("graph(4, 5, simple, bipartite)", "at most n*n/4 edges"),
        ("tree(3, degree 1)", "at most n*d/2 edges"),
        ("intervals(5, 1..4)", "do not fit"),
        ("polygon(2, 0..9)", "at least 3 vertices"),
        ("x: parents", "only one line of values"),
        ("n: 1..9, x: n..10^30", "a bound is a constant"),
        ("x: 1..10^1000000", "cannot be worked out"),
    ] {
        let shown =
            AnyFormat::spec(text.as_bytes()).err().unwrap_or_else(|| panic!("{text} compiles"));
        assert!(shown.contains(message), "{text}\n{shown}");
    }
}
