use super::formula::{Amount, Base};
use super::*;
use crate::input::record::site_of;
use crate::input::sampler_v1::Rng;
use crate::input::spec::Spec;
use crate::input::{Dictionary, normalize};

fn spec(text: &str) -> Spec {
    Spec::new("test.spec", text.as_bytes()).unwrap()
}

/// Each phase is its weight and its formula for `a`.
fn recipe_of(phases: &[(u64, Formula)], interleaves: bool) -> ScaledRecipe {
    let phase = |&(weight, formula)| Phase { weight, formulas: vec![(site_of("a"), formula)] };
    let phases = phases.iter().map(phase).collect();
    ScaledRecipe {
        recipe: Arc::new(Recipe { phases, interleaves, ..Recipe::default() }),
        scale: 1.0,
    }
}

const RISING: Formula = Formula { step: Amount::ONE, ..Formula::LOWEST };
const FALLING: Formula = Formula { base: Base::Highest, falls: true, ..RISING };

#[test]
fn phases_follow_one_another_or_take_turns() {
    let format = spec("n: 1..7\na[n]: 10..99");
    let text =
        |recipe: ScaledRecipe| String::from_utf8(recipe.build(&format).unwrap().text).unwrap();
    let phases = [(1, RISING), (2, FALLING), (0, RISING)];
    assert_eq!(text(recipe_of(&phases, false)), "7\n10 11 99 98 97 96 10\n");
    assert_eq!(text(recipe_of(&phases[..2], true)), "7\n10 99 98 11 97 96 12\n");
}

#[test]
fn a_recipe_is_described_with_its_numbers_at_that_size() {
    let cycle = Formula { period: Amount::Roots(1), step: Amount::Fixed(3), ..FALLING };
    let lines =
        recipe_of(&[(1, RISING), (3, cycle)], false).describe(&spec("n: 1..1e4\na[n]: 1..n"));
    let expected = [
        "n = 10,000",
        "first 25% of each list: a = min + i",
        "next 75% of each list: a = max - 3*(i % 100)",
    ];
    assert_eq!(lines[..3], expected);
}

#[test]
fn recipes_give_legal_inputs_from_the_lowest_rung_to_the_full_size() {
    for (format, largest) in [
        ("n: 1..2e4, m: 0..2e4\ngraph(n, m, simple, connected), w: 1..1e9", 20_000),
        ("t: 1..1e3\nrepeat t {\nn: 1..3e4, k: 1..n\na[n]: 1..n\n}\nrequire sum(n) <= 3e4", 30_000),
        ("n: 1..200, m: 1..200\ng: grid(n, m, \".#\", once \"ST\")", 200),
        ("n: 2..2e4\ntree(n)\np[n]: perm\nb[n]: -2^63..2^64-1 distinct", 20_000),
        ("x: 1..1e18", 0),
    ] {
        let format = spec(format);
        let ladder = Ladder::of(&format);
        let rng = &mut Rng::new(1, 0, 0);
        let mut maker = RecipeMaker { ladder: &ladder, dictionary: &Dictionary::default(), rng };
        let mut recipe = Arc::new(maker.any());
        for _ in 0..200 {
            let other = maker.any();
            recipe = Arc::new(maker.variation(&recipe, &other));
            let scaled = ScaledRecipe { recipe: recipe.clone(), scale: ladder.rungs[0].scale };
            let input = scaled.build(&format).unwrap();
            assert!(input.text.len() < 30_000);
            assert_eq!(normalize(&format, &input.text).unwrap().text, input.text);
        }
        let top =
            ScaledRecipe { recipe: Arc::default(), scale: ladder.rungs.last().unwrap().scale };
        assert_eq!(top.build(&format).unwrap().extent.largest_count, largest);
    }
}
