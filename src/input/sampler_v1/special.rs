//! Numbers that programs treat specially, whether or not their authors meant them to.

use super::rng::{Rng, Weights};

const WELL_KNOWN: [i128; 22] = [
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

/// Where integer and floating-point types overflow, as powers of two. The commonest are here twice.
const TYPE_BITS: [u32; 11] = [7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 63];

#[derive(Clone, Copy)]
enum NumberForm {
    PowerOfTwo,
    PowerOfTen,
    Square,
    WellKnown,
    Fibonacci,
    /// The bound itself, or a half or a third of it.
    PartOfBound,
    TypeLimit,
    Zero,
}

const FORMS: Weights<NumberForm> = &[
    (2, NumberForm::PowerOfTwo),
    (1, NumberForm::PowerOfTen),
    (1, NumberForm::Square),
    (2, NumberForm::WellKnown),
    (1, NumberForm::Fibonacci),
    (1, NumberForm::PartOfBound),
    (3, NumberForm::TypeLimit),
    (1, NumberForm::Zero),
];

/// What is added to a special number.
const OFFSETS: Weights<i128> = &[(3, 0), (2, -1), (1, 1)];

/// One of the two highest powers of two up to `most`, or a neighbour.
pub(super) fn near_power_of_two(rng: &mut Rng, most: i128) -> i128 {
    let highest = 1 << most.max(1).ilog2();
    let power = highest >> rng.below(2);
    power + rng.between(-1, 1)
}

/// A number in `lo..=hi` that has a special form, or is next to one.
pub(super) fn number(rng: &mut Rng, lo: i128, hi: i128) -> i128 {
    let is_negative = lo < 0 && (hi <= 0 || rng.one_in(2));
    let most = if is_negative { (-lo).max(1) } else { hi.max(1) };
    // Half the time the largest number of its form, since that is where types overflow.
    let bound = if rng.one_in(2) {
        most
    } else {
        let uniform = rng.between(0, most);
        (uniform >> rng.below(u64::from(most.ilog2()) + 1)).max(1)
    };
    let special = match rng.weighted(FORMS) {
        NumberForm::PowerOfTwo => 1 << bound.ilog2(),
        NumberForm::PowerOfTen => 10i128.pow(bound.ilog10()),
        NumberForm::Square => {
            let root = (bound.isqrt() - rng.any_scale(bound.isqrt() / 2)).max(1);
            root * root
        }
        NumberForm::WellKnown => {
            let fitting = WELL_KNOWN.iter().filter(|&&number| number <= most);
            let nth = rng.index(fitting.clone().count().max(1));
            fitting.copied().nth(nth).unwrap_or(most)
        }
        NumberForm::Fibonacci => fibonacci_up_to(bound),
        NumberForm::PartOfBound => most / rng.between(1, 3),
        NumberForm::TypeLimit => {
            let fitting = TYPE_BITS.iter().filter(|&&bits| 1 << bits <= most).count();
            1 << TYPE_BITS[rng.index(fitting.max(1))]
        }
        NumberForm::Zero => 0,
    };
    let size = special + rng.weighted(OFFSETS);
    let value = if is_negative { -size } else { size };
    value.clamp(lo, hi)
}

fn fibonacci_up_to(bound: i128) -> i128 {
    let mut current = 1;
    let mut next = 2;
    while next <= bound {
        (current, next) = (next, current + next);
    }
    current
}
