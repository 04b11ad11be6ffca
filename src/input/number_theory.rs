//! The numbers that are hardest for programs which factorize, or which go through divisors.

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

/// The Miller-Rabin test, which with these bases is exact for 64 bits. `number` is at least 2.
fn is_prime(number: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return factor == number;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    SMALL_PRIMES.iter().all(|&base| {
        let mut power = 1;
        for bit in (0..=odd.ilog2()).rev() {
            power = times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 });
        }
        let squares = std::iter::successors(Some(power), |&it| Some(times(it, it)));
        power == 1 || squares.take(twos as usize).any(|it| it == number - 1)
    })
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
}
