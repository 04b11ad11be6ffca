//! The spec language.

use duipai::Size;
use duipai::internals::{AnyFormat, BUILTIN_NAMES, fuzz_spec};

use crate::{forms, numbers, spec};

#[test]
fn whatever_a_format_generates_or_repairs_it_also_validates() {
    let builtins = BUILTIN_NAMES.map(|name| (name, AnyFormat::builtin(name)));
    for (text, format) in forms().map(|text| (text, spec(text))).chain(builtins) {
        println!("{text}");
        for (size, cases) in
            [(Size::Tiny, 150), (Size::Small, 150), (Size::Modest, 60), (Size::Large, 3)]
        {
            assert!(format.assert_consistent(7, size, cases) >= cases, "little was generated");
        }
        for tiny in format.tiny(300) {
            assert_eq!(format.normalize(&tiny).as_ref(), Ok(&tiny));
        }
    }
}

#[test]
fn the_fuzz_target_says_whether_it_checked_anything() {
    assert!(fuzz_spec(b"n: 1..9\na[n]: 0..9"));
    assert!(!fuzz_spec(b"a[1000]: 0..9"), "it is too large to be checked");
    assert!(!fuzz_spec(b"no spec"));
}

#[test]
fn every_form_reaches_its_upper_bounds() {
    for text in forms() {
        let format = spec(text);
        for index in [0, 1, 3] {
            let input = format
                .generate(1, Size::Max, index)
                .unwrap_or_else(|invalid| panic!("{text}\n{invalid}"));
            assert!(format.normalize(&input).is_ok_and(|read| read == input), "{text}");
        }
    }
}

#[test]
fn a_bound_on_a_sum_is_met_exactly_by_one_test_and_by_many() {
    let format = spec("t: 1..1e4\nrepeat t {\nn: 1..2e5\na[n]: 1..n\n}\nrequire sum(n) <= 2e5");
    for (index, tests) in [(0, 1), (3, 10_000)] {
        let lines = numbers(&format.generate(5, Size::Max, index).unwrap());
        assert_eq!(lines[0], [tests]);
        assert_eq!(lines.iter().skip(1).step_by(2).map(|line| line[0]).sum::<i64>(), 200_000);
    }
}

#[test]
fn an_illegal_input_gets_its_place_and_rule() {
    let graph = |options: &str| format!("n: 1..9, m: 0..9\ngraph(n, m, {options})");
    let queries = "repeat 1 {\nchoose {\n\"add\", x: 1..9\n\"ask\"\n}\n}";
    let illegal = [
        ("n: 1..9\na[n]: 1..5", "2\n1 6\n", (2, 3), "a must be an integer in 1..5, not \"6\""),
        ("n: 1..9\na[n]: 1..5", "2\n1\n2\n", (2, 2), "but the line ends"),
        ("n: 1..9\na[n]: 1..5", "1\n1 1\n", (2, 3), "the line should end here"),
        ("n: 1..9\na[n]: 1..5", "1\n1\n\n7", (4, 1), "the input should end here"),
        ("n: 1..9", "", (1, 1), "but the input ends"),
        ("n: 1..9", "07", (1, 1), "leading zeros"),
        ("n: 1..9", "７", (1, 1), "full-width"),
        ("n: 0..2^64-1", "18446744073709551616", (1, 1), "0..18446744073709551615"),
        ("x: real(0, 1, 2)", "0.125", (1, 1), "at most 2 digits"),
        ("s: string(3, \"a-z\")", "aBc", (1, 2), "not 'B'"),
        ("s: string(3, \"a-z\")", "ab", (1, 1), "length 3, not 2"),
        ("s: brackets(4)", "())(", (1, 3), "balanced"),
        ("s: string(4, \"ab\", each 2)", "abaa", (1, 4), "equally often"),
        ("s: digits(2)", "01", (1, 1), "leading zero"),
        ("g: grid(2, 2, \".\", once \"S\")", "S.\nS.", (2, 1), "once"),
        ("a[3]: 1..9 distinct", "1 2 1", (1, 5), "distinct"),
        ("a[3]: 1..9 sorted", "1 3 2", (1, 5), "sorted"),
        ("p[3]: perm", "1 3 3", (1, 5), "appears twice"),
        ("tree(3)", "1 2\n2 1", (2, 3), "closes a cycle"),
        (&graph("simple"), "3 2\n1 2\n2 1", (3, 3), "repeats an earlier edge"),
        (&graph("noloops"), "3 1\n2 2", (2, 3), "is a loop"),
        (&graph("connected"), "4 3\n1 2\n2 3\n3 1", (4, 3), "too few edges to connect"),
        (&graph("dag"), "3 3\n1 2\n2 3\n3 1", (4, 3), "form a cycle"),
        (&graph("reachable"), "3 2\n1 2\n3 2", (3, 3), "from the first vertex"),
        ("repeat 2 distinct { x: 1..9, y: 1..9 }", "1 2\n1 2", (2, 3), "distinct"),
        ("repeat 1..2 until eof { x: 1..9 }", "1\n2\n3", (3, 1), "after 2 items"),
        ("a[2]: 1..9\nrequire sum(a) < 9", "4 5", (1, 3), "sum(a) < 9"),
        (queries, "add 10", (1, 5), "x must be an integer in 1..9"),
        (queries, "sub 1", (1, 1), "no branch"),
    ];
    for (text, input, place, rule) in illegal {
        let invalid = spec(text).normalize(input.as_bytes()).expect_err(input);
        assert!(
            invalid.place() == Some(place) && invalid.rule().contains(rule),
            "{text}: {invalid}"
        );
    }
}

#[test]
fn spacing_and_empty_lines_do_not_matter() {
    let format = spec("n: 0..3\na[n]: 1..9\ns: string(0..3, \"x\")\nk: 1..9");
    for (input, clean) in [
        ("\n 2\t\n\n1 \t 2\nx\n\n\n5", "2\n1 2\nx\n5\n"),
        ("0\nx\n5\n", "0\n\nx\n5\n"),
        ("0\n\n\n5\n", "0\n\n\n5\n"),
    ] {
        assert_eq!(format.normalize(input.as_bytes()).unwrap(), clean.as_bytes());
    }
}

#[test]
fn full_width_punctuation_is_the_same_spec() {
    let plain = spec("n: 1..9, s: \"a\" | \"b\"\na[n]: -5..5");
    let typed = spec("n：1．．9，s：“a”｜“b”　＃ 注释\na【n】：－5..5");
    assert_eq!(plain.generate(1, Size::Small, 0), typed.generate(1, Size::Small, 0));
}

#[test]
fn a_mistake_is_shown_with_its_line_a_caret_and_a_hint() {
    let shown = AnyFormat::spec(b"count: 1..9\na[cuont]: 1..9").err().unwrap();
    let expected = "test.spec:2:3: unknown name `cuont`\n 2 | a[cuont]: 1..9\n   |   ^^^^^\n   = hint: did you mean `count`?";
    assert_eq!(shown, expected);
}

#[test]
fn mistakes_are_found_before_anything_is_generated() {
    let deep = "repeat 1 {\n".repeat(5000);
    let long = format!("x: 1..{}1", "(".repeat(100_000));
    let chained = format!("x: 1..2\n{}", "if x == 1 { y: 1..2 } else ".repeat(5000));
    let mistakes = [
        ("", "describes no input"),
        ("n: 9..1", "this range is empty"),
        ("n: 1..5, k: n+5..5", "this range is empty"),
        (
            "n: 5..9\na[n]: 1..3 distinct",
            "5 distinct values are needed, but the range holds only 3",
        ),
        ("graph(3, 4, simple)", "at most n*(n-1)/2 edges"),
        ("graph(5, 3, connected)", "at least n-1 edges"),
        ("graph(5, 3, simpel)", "did you mean `simple`?"),
        ("a[3][3]: shuffle(1..2, each 3)", "differ in size"),
        ("n: 2^64 | 1", "beyond 64 bits"),
        ("n: 1..5/0", "cannot be worked out"),
        ("n: 1..1.5", "not an integer"),
        ("n: 1..9\nn: 1..9", "already defined"),
        ("repeat 2 { x: 1..9 }\na[x]: 1..9", "ended with its block"),
        ("n: 1..9\nrequire n > 9", "can never hold"),
        ("n: 1..9\nrepeat n {\nx: 1..9", "never closed"),
        ("repeat 1..9 until eof { x: 1..9 }\ny: 1..9", "more input follows"),
        ("s: string(3, \"z-a\")", "is empty"),
        ("n: 0..9\nchoose {\na[n]: 1..9\n\"x\"\n}", "may be an empty line"),
        ("repeat 2 { choose {\na: 1..5\nb: 1..9\n} }\nrequire sum(b) < 9", "adds to this sum"),
        ("n 1..9", "expected `,` or the end of the line"),
        ("n: 1..1e9\na[n]: 1..9", "the limit is 50000000"),
        ("t: 1..1e4\nrepeat t {\nn: 1..2e5\na[n]: 1..9\n}", "require sum(n)"),
        ("repeat 1e18 { repeat 1e18 { \"x\" } }", "the limit is"),
        (&deep, "nest more than"),
        (&chained, "nest more than"),
        (&long, "more than 200 operators"),
    ];
    for (text, message) in mistakes {
        let shown =
            AnyFormat::spec(text.as_bytes()).err().unwrap_or_else(|| panic!("accepted: {text}"));
        assert!(
            shown.contains(message) && shown.contains('^') && shown.contains("hint: "),
            "{shown}"
        );
    }
}
