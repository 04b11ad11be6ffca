use super::*;
use crate::input::normalize;
use crate::input::spec::Spec;

fn spec(text: &str) -> Spec {
    Spec::new("test.spec", text.as_bytes()).unwrap()
}

/// The children of `parent`, each of which is checked to be legal and new.
fn children(format: &str, parent: &str, source: &str, operands: &[(i64, i64)]) -> Vec<String> {
    let format = spec(format);
    let mut dictionary = Dictionary::default();
    dictionary.add_source(source.as_bytes());
    let parent = &KnownInput::new(parent.as_bytes());
    let mutator = Mutator {
        format: &format,
        dictionary: &dictionary,
        operands,
        donor: parent,
        max_count: 30,
    };
    let mut rng = Rng::new(1, 0, 0);
    let mut children = Vec::new();
    for child in (0..2000).filter_map(|_| mutator.mutate(parent, &mut rng)) {
        let read = normalize(&format, &child.text).unwrap();
        assert_eq!((&read.text, read.extent), (&child.text, child.extent));
        assert!(child.text != parent.text() && child.extent.largest_count <= 30);
        children.push(String::from_utf8(child.text).unwrap());
    }
    children
}

#[track_caller]
fn assert_among(children: &[String], wanted: &str) {
    assert!(children.iter().any(|child| child == wanted), "{wanted:?} was never made");
}

#[test]
fn every_kind_of_input_has_legal_children() {
    for (format, parent) in [
        ("n: 1..99, m: 0..99\ngraph(n, m, simple, connected), w: 1..9", "3 2\n1 2 5\n2 3 7\n"),
        ("n: 1..99\np[n]: perm\na[n]: -2^63..2^64-1 distinct sorted", "3\n2 3 1\n-5 0 9\n"),
        ("n: 1..99\ng: grid(n, n, \".#\", once \"S\")", "2\n.S\n#.\n"),
        ("repeat 0..99 until eof { choose {\n\"a\", x: real(0, 9, 18)\n\"b\"\n} }", "a 1.5\nb\n"),
        ("n: 1..99\ns: brackets(2*n)\np[i in 2..n]: 1..i-1", "2\n(())\n1\n"),
    ] {
        assert!(
            children(format, parent, "x = 1e19; s = '()'", &[(i64::MIN, i64::MAX)]).len() > 1500
        );
    }
}

#[test]
fn items_are_repeated_and_dropped_with_their_count() {
    let children = children("n: 1..99\na[n]: 0..1e9\nb[n]: 0..1e9", "2\n71 72\n81 82\n", "", &[]);
    assert_among(&children, "3\n71 72 71\n81 82 81\n");
    assert_among(&children, "1\n72\n82\n");
}

#[test]
fn words_and_numbers_of_the_source_are_put_in() {
    let format = "n: 1..99, x: real(-1e9, 1e9, 2)\ns: string(n, \"a-z\")";
    let children = children(format, "2 0\nab\n", "if (s == \"Stop\" || x == -123456)", &[]);
    assert_among(&children, "4 0\nstop\n");
    assert_among(&children, "2 -123456\nab\n");
}

#[test]
fn a_compared_value_or_sum_is_moved_to_what_it_was_compared_with() {
    let children = children("a: 0..1e9, b: 0..1e9", "10 20\n", "", &[(20, 777_123), (30, 555_030)]);
    assert_among(&children, "10 777123\n");
    assert_among(&children, "555010 20\n");
}

#[test]
fn a_rejected_input_keeps_most_of_its_items() {
    let format = spec("n: 1..99\na[n]: 0..9");
    let has_no_seven = |input: &Input| Ok::<_, ()>(!input.text[2..].contains(&b'7'));
    let text = b"12\n1 7 3 4 7 7 5 6 8 9 7 2\n";
    let saved = salvage(&format, text, &mut Rng::new(1, 0, 0), has_no_seven).unwrap().unwrap();
    assert!(has_no_seven(&saved).unwrap() && saved.extent.largest_count >= 8);
    assert!(
        salvage(&format, text, &mut Rng::new(1, 0, 0), |_| Ok::<_, ()>(false)).unwrap().is_none()
    );
}

#[test]
fn a_large_grid_is_rebuilt_by_its_rows_or_its_columns() {
    let format = spec("n: 1..500, m: 1..500\nrepeat n {\n  row: string(m, \".#\")\n}");
    let text = format!("500 500\n{}", format!("{}\n", ".#".repeat(250)).repeat(500));
    let mut kept_sides = std::collections::BTreeSet::new();
    for seed in 0..4 {
        let is_thin = |input: &Input| Ok::<_, ()>(input.text.len() < 2000);
        let rng = &mut Rng::new(seed, 0, 0);
        let saved = salvage(&format, text.as_bytes(), rng, is_thin).unwrap().unwrap();
        kept_sides.insert(String::from_utf8(saved.text[..5].to_vec()).unwrap());
    }
    assert_eq!(Vec::from_iter(kept_sides), ["3 500", "500 2"]);
}

#[test]
fn the_fuzzers_edits_cut_a_list_and_extend_it() {
    let format = spec("n: 1..99\nrepeat n {\n  x: 0..9, y: 0..9\n}");
    let parent = &KnownInput::new(&b"3\n1 2\n3 4\n5 6\n"[..]);
    let dictionary = &Dictionary::default();
    let mutator =
        Mutator { format: &format, dictionary, operands: &[], donor: parent, max_count: 30 };
    let rng = &mut Rng::new(1, 0, 0);
    let text_of = |child: Input| String::from_utf8(child.text).unwrap();
    let shorter: Vec<_> =
        (0..50).filter_map(|_| mutator.shorten(parent, rng)).map(text_of).collect();
    assert!(shorter.iter().all(|text| ["1\n1 2\n", "2\n1 2\n3 4\n"].contains(&text.as_str())));
    assert_among(&shorter, "1\n1 2\n");
    let longer = (0..2000).filter_map(|_| mutator.insert_item(parent, rng)).map(text_of);
    assert_among(&longer.collect::<Vec<_>>(), "4\n1 2\n3 4\n5 6\n8 7\n");
}
