//! Primes, products of primes, and the numbers that are hardest for programs which factorize.

use super::sampler_v1::Rng;

const SMALL_PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NotableNumber {
    Prime,
    SquareOfPrime,
    MostDivisors,
    PowerOfTwo,
}

impl NotableNumber {
    pub const ALL: [Self; 4] =
        [Self::Prime, Self::SquareOfPrime, Self::MostDivisors, Self::PowerOfTwo];

    /// The largest number of this sort up to `most`, or `most` itself if that is too small for one.
    pub fn up_to(self, most: i128) -> i128 {
        if most < 4 {
            return most;
        }
        let most = u64::try_from(most).unwrap_or(u64::MAX);
        let prime_up_to = |most: u64| (2..=most).rev().find(|&it| is_prime(it)).unwrap_or(2);
        match self {
            Self::Prime => prime_up_to(most),
            Self::SquareOfPrime => prime_up_to(most.isqrt()).pow(2),
            Self::MostDivisors => most_divisors(most, &SMALL_PRIMES, u32::MAX).1,
            Self::PowerOfTwo => 1 << most.ilog2(),
        }
        .into()
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Prime => "the largest prime",
            Self::SquareOfPrime => "the largest square of a prime",
            Self::MostDivisors => "a number with the most divisors",
            Self::PowerOfTwo => "the largest power of two",
        }
    }
}

/// The most divisors that a product of `primes` up to `most` can have, and that product. In the best
/// one no prime has a higher exponent than a smaller prime.
fn most_divisors(most: u64, primes: &[u64], max_exponent: u32) -> (u64, u64) {
    let mut best = (1, 1);
    let Some((&prime, larger)) = primes.split_first() else { return best };
    for exponent in 1..=max_exponent.min(most.ilog(prime)) {
        let power = prime.pow(exponent);
        let (divisors, rest) = most_divisors(most / power, larger, exponent);
        best = best.max((divisors * u64::from(exponent + 1), rest * power));
    }
    best
}

pub(super) fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn times_modulo(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// The Miller-Rabin test. `number` is at least 2.
fn is_prime(number: u64) -> bool {
    // These bases are known to make the test exact for 32 bits (Jaeschke), and for 64 (Sinclair).
    const SMALL_BASES: &[u64] = &[2, 7, 61];
    const BASES: &[u64] = &[2, 325, 9375, 28178, 450_775, 9_780_504, 1_795_265_022];
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return factor == number;
    }
    let times = |a, b| times_modulo(a, b, number);
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let bases = if number <= u32::MAX.into() { SMALL_BASES } else { BASES };
    bases.iter().filter(|&&base| base < number).all(|&base| {
        let mut power = 1;
        for bit in (0..=odd.ilog2()).rev() {
            power = times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 });
        }
        let squares = std::iter::successors(Some(power), |&it| Some(times(it, it)));
        power == 1 || squares.take(twos as usize).any(|it| it == number - 1)
    })
}

/// A divisor other than 1 and itself of a number that is not prime, by Pollard's rho method.
fn any_divisor(number: u64) -> u64 {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return prime;
    }
    if number.isqrt().pow(2) == number {
        return number.isqrt();
    }
    let mut increment = 0;
    loop {
        increment += 1;
        let next = |it| {
            ((u128::from(times_modulo(it, it, number)) + increment) % u128::from(number)) as u64
        };
        let mut slow = 2;
        let mut fast = next(slow);
        while slow != fast {
            let divisor = gcd(slow.abs_diff(fast).into(), number.into());
            if divisor > 1 {
                return divisor as u64;
            }
            slow = next(slow);
            fast = next(next(fast));
        }
    }
}

/// Whether `number` is a product of different primes with just these exponents, highest first.
pub(super) fn has_exponents(exponents: &[u32], number: i128) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else { return false };
    if exponents == [1] {
        return is_prime(number);
    }
    let mut primes = Vec::new();
    let mut pending = vec![number];
    while let Some(factor) = pending.pop() {
        if is_prime(factor) {
            primes.push(factor);
        } else {
            let divisor = any_divisor(factor);
            pending.extend([divisor, factor / divisor]);
        }
    }
    primes.sort_unstable();
    let mut found: Vec<_> = primes.chunk_by(u64::eq).map(|run| run.len() as u32).collect();
    found.sort_unstable_by(|a, b| b.cmp(a));
    found == exponents
}

/// The first prime from `from` on, going by `step`, that is none of `taken`.
fn next_prime(from: i128, step: i128, taken: &[u64]) -> Option<u64> {
    let from = if step > 0 { from.max(2) } else { from.min(u64::MAX.into()) };
    let numbers =
        (0..).map_while(|steps| u64::try_from(from + steps * step).ok().filter(|&it| it >= 2));
    numbers.into_iter().find(|number| is_prime(*number) && !taken.contains(number))
}

/// The greatest integer whose power is at most `number`.
fn root(number: i128, exponent: u32) -> i128 {
    if exponent == 1 {
        return number;
    }
    let estimate = (number as f64).powf(1.0 / f64::from(exponent)) as i128 + 1;
    let fits = |base: &i128| base.checked_pow(exponent).is_some_and(|power| power <= number);
    (0..=estimate).rev().find(fits).unwrap_or(0)
}

/// A number from `from` on, going by `step`, that [has these exponents](has_exponents). It is the
/// first such, unless there are several primes and it is far to `end`.
pub(super) fn next_with_exponents(
    exponents: &[u32],
    from: i128,
    end: i128,
    step: i128,
) -> Option<i128> {
    // Factorizing this many numbers of 64 bits takes about a second at worst.
    const MAX_SCANNED: i128 = 2000;
    let from = if step > 0 { from.max(2) } else { from };
    let steps_left = (end - from) * step;
    if has_exponents(exponents, from) {
        return Some(from);
    }
    if exponents.len() > 1 && (steps_left <= MAX_SCANNED || from <= MAX_SCANNED) {
        let mut numbers = (0..=steps_left.min(MAX_SCANNED)).map(|steps| from + steps * step);
        if let Some(found) = numbers.find(|&number| has_exponents(exponents, number)) {
            return Some(found);
        }
    }
    let (&last, others) = exponents.split_last()?;
    let small = SMALL_PRIMES.get(..others.len())?;
    let mut powers =
        small.iter().zip(others).map(|(&prime, &it)| i128::from(prime).checked_pow(it));
    let product = powers.try_fold(1, |product: i128, power| product.checked_mul(power?))?;
    let base = if step > 0 {
        root((from - 1) / product, last) + 1
    } else {
        root(from.max(0) / product, last)
    };
    i128::from(next_prime(base, step, small)?).checked_pow(last)?.checked_mul(product)
}

/// A number a little below `most` that has these exponents, with primes of random sizes.
pub(super) fn draw_with_exponents(exponents: &[u32], most: i128, rng: &mut Rng) -> Option<i128> {
    let mut primes = Vec::new();
    let mut product = 1;
    let mut order = exponents.to_vec();
    rng.shuffle(&mut order);
    for (at, &exponent) in order.iter().enumerate() {
        // With this, all the primes that are left would be about as large as each other.
        let even_share = root(most.max(0) / product, order[at..].iter().sum());
        let is_last = at + 1 == order.len();
        let wanted = if is_last || rng.one_in(2) { even_share } else { rng.any_scale(even_share) };
        let prime = next_prime(wanted, -1, &primes).or_else(|| next_prime(2, 1, &primes))?;
        primes.push(prime);
        product = i128::from(prime).checked_pow(exponent)?.checked_mul(product)?;
    }
    Some(product)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notable_numbers_up_to_a_billion_are_the_known_ones() {
        let found = NotableNumber::ALL.map(|sort| sort.up_to(1_000_000_000));
        assert_eq!(found, [999_999_937, 31_607 * 31_607, 931_170_240, 1 << 29]);
        assert_eq!(NotableNumber::Prime.up_to(i128::MAX), i128::from(u64::MAX) - 58);
        assert!(!is_prime(3_215_031_751));
    }

    fn exponents_by_trial_division(whole: i128) -> Vec<u32> {
        let mut number = whole;
        let mut exponents = Vec::new();
        for divisor in 2..=whole {
            let mut exponent = 0;
            while number % divisor == 0 {
                number /= divisor;
                exponent += 1;
            }
            exponents.extend((exponent > 0).then_some(exponent));
        }
        exponents.sort_by(|a, b| b.cmp(a));
        exponents
    }

    #[test]
    fn products_of_primes_are_recognized_and_found() {
        let shapes: Vec<_> = (0..2000).map(exponents_by_trial_division).collect();
        for exponents in [&[1][..], &[2], &[1, 1], &[2, 1], &[2, 1, 1]] {
            // In so short a range, the number that is found must be the first.
            for number in 0..2000 {
                assert_eq!(has_exponents(exponents, number), shapes[number as usize] == exponents);
                let above = (number..2000).find(|&it| shapes[it as usize] == exponents);
                let found = next_with_exponents(exponents, number, 1999, 1).filter(|&it| it < 2000);
                assert_eq!(found, above, "{exponents:?} from {number}");
            }
        }
        assert!(has_exponents(&[2, 1], 1_000_003 * 1_000_003 * 1_000_033));
        assert!(has_exponents(&[1, 1], 999_999_937 * 1_000_000_007));
        assert!(has_exponents(&[3], 2_000_003i128.pow(3)));
    }
}
