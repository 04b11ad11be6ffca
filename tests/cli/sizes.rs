//! The largest inputs, from the command line.

use std::io::BufRead;

use crate::sandbox::Sandbox;

#[test]
fn gen_finds_the_largest_counts_that_are_legal_together() {
    let sandbox = Sandbox::empty();
    for (spec, first_line) in [
        ("k: 1..9000, n: 2..4000\na[k]: 3..n distinct", "3998 4000"),
        ("n: 1..400, k: 1..400\na[n]: 1..k step 4 distinct", "100 400"),
        ("n: 2..9000, m: 1..2000\ngraph(n, m, connected)", "2001 2000"),
    ] {
        sandbox.write("p.spec", spec);
        let input = sandbox.duipai("gen p.spec --seed 3 --size max").exits(0).stdout;
        assert_eq!(input.lines().next(), Some(first_line));
        sandbox.write("input", input).duipai("validate p.spec input").exits(0);
    }
}

#[test]
fn gen_keeps_the_sampled_case_where_it_is_the_largest() {
    let sandbox = Sandbox::empty();
    for spec in ["n: 1..50\na[n]: 1..1e9", "k: 1..50, n: 2..50\na[k]: 2..n distinct"] {
        let inputs = duipai::internals::TokenInputs::of_spec(spec);
        sandbox.write("p.spec", spec);
        let largest = inputs.of_token("p:v1:1:max-extreme:0").unwrap();
        let mut kept = 0;
        for seed in 0..12 {
            let sampled = inputs.of_token(&format!("p:v1:{seed}:max:0")).unwrap_or_default();
            if sampled.lines().next().map(Result::unwrap)
                == largest.lines().next().map(Result::unwrap)
            {
                let printed = sandbox.duipai(&format!("gen p.spec --seed {seed} --size max"));
                assert_eq!(printed.exits(0).stdout.as_bytes(), sampled);
                kept += 1;
            }
        }
        assert!(kept > 0, "{spec}");
    }
}
