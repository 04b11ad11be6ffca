//! The AVX engine: the board is one 128-bit register, and a slide has no branch.
//!
//! A shuffle turns the board so that each line is four bytes, the wall first. Each move waits for
//! the one before, so the code is arranged for a short chain of dependent instructions: all tests
//! run side by side, and their results pick one shuffle.

use std::arch::x86_64::{
    __m128i, _mm_and_si128, _mm_blendv_epi8, _mm_cmpeq_epi8, _mm_cmpeq_epi32, _mm_or_si128,
    _mm_set1_epi32, _mm_setzero_si128, _mm_shuffle_epi8, _mm_sign_epi8, _mm_srli_epi32,
    _mm_sub_epi8, _mm_testz_si128,
};
use std::hint::black_box;

use super::{Cells, LINES, Move};

/// See [`super::advance`]. `None` if the processor lacks AVX.
#[inline]
pub(super) fn advance(cells: &mut Cells, moves: &[Move]) -> Option<usize> {
    // SAFETY: the call is made only if the processor has the one feature that it needs.
    is_x86_feature_detected!("avx").then(|| unsafe { advance_avx(cells, moves) })
}

const fn vector(bytes: [u8; 16]) -> __m128i {
    // SAFETY: both types are 16 bytes, and every bit pattern is valid in both.
    unsafe { std::mem::transmute(bytes) }
}

const fn bytes(vector: __m128i) -> [u8; 16] {
    // SAFETY: as in `vector`.
    unsafe { std::mem::transmute(vector) }
}

/// In a shuffle, a place that is left empty.
const GAP: u8 = 0x80;

/// The shuffle that rebuilds each line from these of its places.
#[inline]
const fn each_line(places: [u8; 4]) -> __m128i {
    // Multiplying repeats the four bytes; the offsets move each copy to its own line.
    let repeated = u32::from_le_bytes(places) as u128 * 0x1_0000_0001_0000_0001_0000_0001;
    vector((repeated + 0x0c0c_0c0c_0808_0808_0404_0404_0000_0000).to_le_bytes())
}

/// For the first three places, the shuffle that copies it over its whole line.
static SPREADERS: [__m128i; 3] = [each_line([0; 4]), each_line([1; 4]), each_line([2; 4])];

/// For each cell, boards that are empty elsewhere: its mask, a 2 on it, and a 4 on it.
static LONE_CELLS: [[Cells; 3]; 16] = {
    let mut boards = [[[0; 16]; 3]; 16];
    let mut cell = 0;
    while cell < 16 {
        boards[cell][0][cell] = 0xff;
        boards[cell][1][cell] = 1;
        boards[cell][2][cell] = 2;
        cell += 1;
    }
    boards
};

#[target_feature(enable = "avx")]
fn advance_avx(cells: &mut Cells, moves: &[Move]) -> usize {
    // If it can see these shuffles, LLVM turns each into three instructions.
    let spreaders = *black_box(&SPREADERS);
    // The board stays turned between moves, so that turning back and turning again are one
    // shuffle. Each of the four turns is its own inverse.
    let mut lines = vector(*cells);
    let mut turn = each_line([0, 1, 2, 3]);
    let mut played = 0;
    for &step in moves.iter().take_while(|step| step.is_well_formed()) {
        let next_turn = vector(LINES[step.direction as usize]);
        let turned = _mm_shuffle_epi8(lines, _mm_shuffle_epi8(turn, next_turn));
        let lone = &LONE_CELLS[usize::from(LINES[step.direction as usize][step.cell()])];
        if _mm_testz_si128(turned, vector(lone[0])) == 0 {
            break;
        }
        let spawned = _mm_or_si128(turned, vector(lone[usize::from(step.exponent())]));
        lines = merge(pack(spawned), spreaders);
        turn = next_turn;
        played += 1;
    }
    *cells = bytes(_mm_shuffle_epi8(lines, turn));
    played
}

/// Closes the gaps in each line: first one at place 2, then those at places 0 and 1.
#[target_feature(enable = "avx")]
fn pack(lines: __m128i) -> __m128i {
    let only = |place: u8| _mm_and_si128(lines, _mm_set1_epi32(0xff << (8 * place)));
    let gap_at = |place| _mm_cmpeq_epi32(only(place), _mm_setzero_si128());
    let tail_packed = choose(gap_at(2), _mm_shuffle_epi8(lines, each_line([0, 1, 3, GAP])), lines);
    let shuffle = choose(
        gap_at(0),
        choose(gap_at(1), each_line([2, 3, GAP, GAP]), each_line([1, 2, 3, GAP])),
        choose(gap_at(1), each_line([0, 2, 3, GAP]), each_line([0, 1, 2, 3])),
    );
    _mm_shuffle_epi8(tail_packed, shuffle)
}

/// Merges the equal neighbours of packed lines. Two gaps count as a pair too, and make a gap.
#[target_feature(enable = "avx")]
fn merge(lines: __m128i, spreaders: [__m128i; 3]) -> __m128i {
    let pairs = _mm_cmpeq_epi8(lines, _mm_srli_epi32::<8>(lines));
    // A flag is -1, so subtracting it raises an exponent. `sign` clears the flags of gaps.
    let merged = _mm_sub_epi8(lines, _mm_sign_epi8(pairs, lines));
    // Keep the first tile of each pair, counting pairs from the wall.
    let pair_at = |place: usize| _mm_shuffle_epi8(pairs, spreaders[place]);
    let first_pair = choose(pair_at(2), each_line([0, 2, GAP, GAP]), each_line([0, 2, 3, GAP]));
    let last_pair = choose(pair_at(2), each_line([0, 1, 2, GAP]), each_line([0, 1, 2, 3]));
    let later_pair = choose(pair_at(1), each_line([0, 1, 3, GAP]), last_pair);
    _mm_shuffle_epi8(merged, choose(pair_at(0), first_pair, later_pair))
}

#[inline]
#[target_feature(enable = "avx")]
fn choose(flags: __m128i, if_set: __m128i, if_clear: __m128i) -> __m128i {
    _mm_blendv_epi8(if_clear, if_set, flags)
}
