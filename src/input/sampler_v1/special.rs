//! Numbers that programs treat specially, whether or not their authors meant them to.

use super::Rng;

const NOTORIOUS: [i128; 22] = [
    // Moduli and popular infinities.
    10_007,
    998_244_353,
    1_000_000_007,
    1_000_000_009,
    0x3f3f_3f3f,
    0x3f3f_3f3f_3f3f_3f3f,
    // Where a square leaves 32 and 64 bits.
    46_341,
    3_037_000_500,
    // Large primes, and composites that pass for prime.
    99_991,
    999_983,
    999_999_937,
    999_999_999_989,
    999_999_999_999_999_989,
    561,
    3_215_031_751,
    // Numbers with many divisors.
    360,
    5040,
    83_160,
    720_720,
    735_134_400,
    963_761_198_400,
    897_612_484_786_617_600,
];

/// One of the two highest powers of two up to `most`, or a neighbour.
pub(super) fn near_power_of_two(rng: &mut Rng, most: i128) -> i128 {
    ((1 << most.max(1).ilog2()) >> rng.below(2)) + rng.between(-1, 1)
}

/// A number in `lo..=hi` that has a special form, or is next to one.
pub(super) fn number(rng: &mut Rng, lo: i128, hi: i128) -> i128 {
    let negative = lo < 0 && (hi <= 0 || rng.one_in(2));
    let most = if negative { -lo } else { hi }.max(1);
    // Half the time the largest number of its form, since that is where types overflow.
    let bound = if rng.one_in(2) {
        most
    } else {
        rng.between(0, most) >> rng.below(u64::from(most.ilog2()) + 1)
    }
    .max(1);
    let form = match rng.below(12) {
        0 | 1 => 1 << bound.ilog2(),
        2 => 10i128.pow(bound.ilog10()),
        3 => {
            let root = (bound.isqrt() - rng.any_scale(bound.isqrt() / 2)).max(1);
            root * root
        }
        4 | 5 => {
            let fitting = NOTORIOUS.iter().filter(|&&number| number <= most);
            let nth = rng.index(fitting.clone().count().max(1));
            fitting.copied().nth(nth).unwrap_or(most)
        }
        6 => fibonacci_up_to(bound),
        7 => most / rng.between(1, 3),
        8..=10 => {
            let widths = [7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 63].map(|bits| 1i128 << bits);
            let fitting = widths.iter().filter(|&&limit| limit <= most).count();
            widths[rng.index(fitting.max(1))]
        }
        _ => 0,
    };
    let near = form + rng.choose(&[0, 0, 0, -1, -1, 1]);
    (if negative { -near } else { near }).clamp(lo, hi)
}

fn fibonacci_up_to(bound: i128) -> i128 {
    let (mut current, mut next) = (1, 2);
    while next <= bound {
        (current, next) = (next, current + next);
    }
    current
}
