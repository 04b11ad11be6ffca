//! Each kind of value that a `Source` has: which values are reached, how they shrink, and how they
//! are written and read.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use duipai::{Campaign, GraphOptions, Invalid, Source, SpecFormat, property};

type Read<T> = fn(&mut Source<'_>) -> Result<T, Invalid>;

/// Checks that a campaign finds an input that `fails`, and shrinks it to `expected`.
#[track_caller]
pub fn assert_shrinks_to<T: 'static>(read: Read<T>, fails: fn(&T) -> bool, expected: &str) {
    for seed in 1..=3 {
        let campaign = Campaign::new(property("p", read, move |value| !fails(value))).seed(seed);
        let report = campaign.run().unwrap();
        let inputs: Vec<_> = report.findings().map(|finding| finding.input()).collect();
        assert_eq!(inputs, [expected], "{report}");
    }
}

/// What `summary` makes of each value of a campaign.
pub fn seen<T: 'static, S: Send + 'static>(read: Read<T>, summary: fn(&T) -> S) -> Vec<S> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let holds = move |value: &T| {
        record.lock().unwrap().push(summary(value));
        true
    };
    Campaign::new(property("p", read, holds)).seed(1).cases(3000).assert();
    std::mem::take(&mut seen.lock().unwrap())
}

/// The `Debug` form of what `text` is read as, or the error.
pub fn parsed<T: Debug + 'static>(read: Read<T>, text: &str) -> String {
    let value = Arc::new(Mutex::new(String::new()));
    let record = value.clone();
    let holds = move |value: &T| {
        *record.lock().unwrap() = format!("{value:?}");
        true
    };
    match Campaign::new(property("p", read, holds)).shrink(text) {
        Ok(_) => value.lock().unwrap().clone(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn floats_have_the_awkward_values_and_everyday_ones() {
    let kind = |x: &f64| match x.abs() {
        _ if x.is_nan() => "NaN",
        _ if x.is_infinite() => "infinite",
        _ if x.is_subnormal() => "subnormal",
        0.0 if x.is_sign_negative() => "-0",
        f64::MAX => "largest",
        1e-6..1e6 if x.fract() != 0.0 => "everyday",
        _ => "other",
    };
    let kinds = seen(|source| source.float("x", ..), kind);
    let count = |wanted| kinds.iter().filter(|&&kind| kind == wanted).count();
    for awkward in ["NaN", "infinite", "subnormal", "-0", "largest"] {
        assert!((5..kinds.len() / 5).contains(&count(awkward)), "{awkward}: {}", count(awkward));
    }
    assert!(count("everyday") > kinds.len() / 5, "{}", count("everyday"));
}

#[test]
fn floats_stay_in_their_ranges_and_reach_the_ends() {
    let values = seen(|source| source.float("x", 0.0..1.0f32), |x| x.to_bits());
    assert_eq!(values.iter().min(), Some(&0));
    assert_eq!(values.iter().max(), Some(&1f32.next_down().to_bits()));
    let values = seen(|source| source.float("x", ..0.0), |&x: &f64| x);
    assert!(values.iter().all(|&x| x < 0.0) && values.contains(&f64::NEG_INFINITY));
    let values = seen(|source| source.float("x", 1e300..=2e300), |&x| x);
    assert!(values.iter().all(|x| (1e300..=2e300).contains(x)));
    assert!(parsed(|source| source.float("x", 0.0..), "NaN").contains("x must be a number in 0.0"));
}

#[test]
fn floats_shrink_to_numbers_that_are_easy_to_read() {
    let any: Read<f64> = |source| source.float("x", ..);
    assert_shrinks_to(any, |&x| x > 100.0, "101.0\n");
    assert_shrinks_to(any, |&x| x < -1e6, "-1000001.0\n");
    assert_shrinks_to(any, |x| x.is_nan(), "NaN\n");
    assert_shrinks_to(any, |&x| x == f64::INFINITY, "inf\n");
    assert_shrinks_to(|source| source.float("x", 0.0..1.0), |&x| 0.3 < x && x < 0.5, "0.301\n");
}

#[test]
fn integers_of_128_bits_reach_both_ends_and_shrink() {
    let any: Read<i128> = |source| source.int("x", i128::MIN..=i128::MAX);
    let values = seen(any, |&x| x);
    assert!([i128::MIN, -1, 0, 1 << 64, i128::MAX].iter().all(|x| values.contains(x)));
    assert_shrinks_to(any, |&x| x < -1000, "-1001\n");
    let unsigned: Read<u128> = |source| source.int("x", 0..=u128::MAX);
    assert_shrinks_to(unsigned, |&x| x >= 1 << 127, &format!("{}\n", 1u128 << 127));
    const FAR: u128 = 10u128.pow(30);
    let narrow: Read<u128> = |source| source.int("x", FAR + 1..=FAR + 3);
    assert_eq!(BTreeSet::from_iter(seen(narrow, |x| x - FAR)), [1, 2, 3].into());
    for illegal in ["-0", "+5", "007", "340282366920938463463374607431768211456", "-1"] {
        assert!(parsed(unsigned, illegal).contains("x must be an integer in 0..3402"), "{illegal}");
    }
}

#[test]
fn empty_strings_can_stand_side_by_side() {
    let two: Read<_> =
        |source| Ok((source.string("a", 0..=5, "a-z")?, source.string("b", 0..=5, "a-z")?));
    assert_shrinks_to(two, |(a, b)| a.is_empty() && !b.is_empty(), "\"\" a\n");
    assert_shrinks_to(two, |(a, b)| !a.is_empty() && b.is_empty(), "a\n");
    let words: Read<_> = |source| {
        let words = source.list("n", 0..=5, |source| source.string("w", 0..=3, "a "))?;
        Ok((words, source.int("k", 0..=9)?))
    };
    assert_shrinks_to(words, |(words, _)| words[..] == ["", "a a"], "2 \"\" \"a a\" 0\n");
}

#[test]
fn a_string_can_start_and_end_with_a_space() {
    let line: Read<_> = |source| source.string("s", 0..=20, " -~");
    assert_shrinks_to(line, |s| s.trim() != s, "« »\n");
    assert_shrinks_to(
        |source| source.string("s", 0..=20, "a-z "),
        |s| s.ends_with("a "),
        "\"a \"\n",
    );
    // Quotes that are letters of the alphabet are text, as they were in release 1.
    assert_eq!(parsed(line, "  \"a b\"  \n"), r#""\"a b\"""#);
}

#[test]
fn an_alphabet_can_have_control_characters() {
    let lines: Read<_> = |source| source.string("s", 0..=20, "a\t\n");
    assert_shrinks_to(lines, |s| s.contains("\n\t"), "\"\\n\\t\"\n");
}

#[test]
fn text_has_characters_of_every_width_and_shrinks() {
    let text: Read<_> = |source| source.text("s", 0..=30);
    let letters: BTreeSet<_> = seen(text, String::clone).concat().chars().collect();
    assert!("a \0\n\"\\ßİ对😀\u{301}\u{feff}\u{10ffff}".chars().all(|it| letters.contains(&it)));
    assert!(letters.len() > 1000);
    assert_shrinks_to(text, |s| s.len() != s.chars().count(), "\"é\"\n");
    assert_shrinks_to(text, |s| s.to_uppercase().chars().count() > s.chars().count(), "\"ß\"\n");
    assert_shrinks_to(|source| source.char("c"), |c| !c.is_ascii_lowercase(), "\"0\"\n");
}

#[test]
fn a_faulty_string_literal_is_named_with_its_place() {
    let read: Read<_> = |source| Ok((source.bool("b")?, source.text("s", 1..=3)?));
    assert_eq!(parsed(read, r#"true "\x41\u{5bf9}\"""#), r#"(true, "A对\"")"#);
    for (text, fault) in [
        ("true abc", "1:6: s must be a string in double quotes"),
        ("true \"ab\n\"", "1:6: s lacks its closing quote"),
        ("true \"a\\", "1:6: s lacks its closing quote"),
        ("true \"a\"b", "1:6: s must be followed by a space"),
        (r#"true "\q""#, "1:6: s has an escape other than"),
        (r#"true "\u{d800}""#, "1:6: s has an escape other than"),
        ("true \"\"", "1:6: s must have length 1..3, not 0"),
    ] {
        assert!(parsed(read, text).contains(fault), "{}", parsed(read, text));
    }
}

#[test]
fn bytes_have_every_value_and_shrink() {
    let bytes: Read<_> = |source| source.bytes("b", 0..=40);
    assert_eq!(BTreeSet::from_iter(seen(bytes, Vec::clone).concat()).len(), 256);
    assert_shrinks_to(bytes, |b| str::from_utf8(b).is_err(), "\"\\x80\"\n");
    assert!(parsed(bytes, "\"é\"").contains("b must have bytes above 127 written as"));
}

#[test]
fn weights_decide_how_often_a_word_is_drawn() {
    let read: Read<_> = |source| {
        source.list("n", 0..=500, |source| source.weighted("w", &[(1, "rare"), (9, "often")]))
    };
    let words = seen(read, Vec::clone).concat();
    let percent = 100 * words.iter().filter(|&&word| word == 0).count() / words.len();
    assert!((8..=25).contains(&percent), "{percent}");
    assert_shrinks_to(read, |words| words.contains(&1), "1 often\n");
}

#[test]
fn ordered_lists_keep_their_order() {
    let read: Read<_> = |source| {
        let n = source.count("n", 0..=41)?;
        Ok([
            source.distinct("d", n, -20..=20)?,
            source.sorted("s", n, -20..=20)?,
            source.increasing("i", n, -20..=20)?,
        ])
    };
    let lists = seen(read, Clone::clone);
    for [distinct, sorted, increasing] in &lists {
        assert_eq!(BTreeSet::from_iter(distinct).len(), distinct.len());
        assert!(sorted.is_sorted() && increasing.is_sorted_by(|a, b| a < b));
    }
    assert!(lists.iter().any(|[distinct, ..]| distinct.len() == 41));
    assert_shrinks_to(read, |[distinct, ..]| distinct.len() > 1, "2 0 1 0 0 0 1\n");
    assert!(parsed(read, "2 1 1 0 0 0 1").contains("1:5: d must be distinct"));
    assert!(parsed(read, "2 0 1 1 0 0 1").contains("1:9: s must be sorted"));
    assert!(parsed(read, "2 0 1 0 0 1 1").contains("1:13: i must be distinct"));
}

#[test]
fn graphs_keep_their_rules_and_shrink() {
    let read: Read<_> = |source| {
        let n = source.count("n", 1..=30)?;
        let m = source.count("m", n - 1..=n * (n - 1) / 2)?;
        source.end_line()?;
        let options = GraphOptions::new().simple().connected().zero_based();
        Ok((n, source.graph(options, n, m, |source, u, v| Ok((u, v, source.int("w", 1..=9)?)))?))
    };
    for (n, edges) in seen(read, Clone::clone) {
        let pairs: BTreeSet<_> = edges.iter().map(|&(u, v, _)| (u.min(v), u.max(v))).collect();
        assert!(pairs.len() == edges.len() && pairs.iter().all(|&(u, v)| u < v && v < n));
    }
    assert_shrinks_to(read, |(_, edges)| edges.iter().any(|edge| edge.2 > 4), "2 1\n0 1 5\n");
    assert!(parsed(read, "4 3\n0 1 1\n1 2 1\n2 0 1\n").contains("connect"));
}

#[test]
fn grids_shrink_in_both_directions() {
    let read: Read<_> = |source| {
        let rows = source.count("rows", 1..=20)?;
        let columns = source.count("columns", 1..=20)?;
        source.end_line()?;
        source.grid("g", rows, columns, ".#")
    };
    let has_tower = |grid: &Vec<Vec<char>>| {
        grid.windows(2).any(|rows| rows[0].iter().zip(&rows[1]).any(|pair| pair == (&'#', &'#')))
    };
    assert_shrinks_to(read, has_tower, "2 1\n#\n#\n");
}

#[test]
fn a_spec_file_is_a_format() {
    let spec = SpecFormat::load("examples/divisible-sums/divisible-sums.spec").unwrap();
    let holds = |text: &String| text.split_whitespace().count() < 5;
    let campaign = Campaign::new(property("spec", move |source| spec.read(source), holds));
    let report = campaign.seed(1).run().unwrap();
    assert_eq!(report.findings().next().unwrap().input().split_whitespace().count(), 5);

    assert!(SpecFormat::parse("n: 1..").unwrap_err().to_string().contains("spec:1:"));
    assert!(SpecFormat::load("no.spec").unwrap_err().to_string().contains("no.spec"));
}

#[test]
fn a_spec_can_be_a_part_of_a_format() {
    let read: Read<_> = |source| {
        let spec = SpecFormat::parse("\u{feff}n: 1..3\r\na[n]: 0..9\r\n").unwrap();
        Ok((source.string("name", 0..=3, "a-z")?, spec.read(source)?, source.bool("b")?))
    };
    assert_eq!(parsed(read, "\"\"  2\n4\t5\ntrue"), r#"("", "2\n4 5\n", true)"#);
}

#[derive(Debug, PartialEq, arbitrary::Arbitrary)]
enum Request {
    Get(u16),
    Put { key: u16, value: String },
    Clear,
}

#[test]
fn an_arbitrary_type_is_generated_and_shrunk() {
    let is_stale = |requests: &Vec<Request>| {
        requests.windows(3).any(|three| match three {
            [Request::Put { key, .. }, Request::Clear, Request::Get(got)] => key == got,
            _ => false,
        })
    };
    for seed in 1..=3 {
        let problem = property("p", |source| source.arbitrary("requests"), move |it| !is_stale(it));
        let report = Campaign::with_debug(problem).seed(seed).cases(100_000).run().unwrap();
        let smallest = r#"[Put { key: 0, value: "" }, Clear, Get(0)]"#;
        assert!(report.to_string().contains(smallest), "{report}");
    }
}
