//! Solvability by parity.
//!
//! A move is one swap and takes the blank one step. So a board is solvable only if the number of
//! swaps that sort it and the blank's distance from home are both odd or both even. When both sides
//! are 2 or more, that is also enough.

/// [`is_solvable_4x4`](super::is_solvable_4x4) without SIMD, on a bit mask of the tiles seen.
#[inline]
pub fn is_solvable_4x4_portable(tiles: &[u8; 16]) -> bool {
    let mut seen = 0_u32;
    let mut inversions = 0;
    let mut blank = 0;
    for (cell, &tile) in tiles.iter().enumerate() {
        let home = tile.wrapping_sub(1) % 16;
        // Only the parity of the bit count matters, and XOR keeps it.
        inversions ^= seen >> home;
        seen += 1 << home;
        blank = if tile == 0 { cell as u32 } else { blank };
    }
    (inversions.count_ones() + blank / 4 + blank % 4).is_multiple_of(2)
}

/// Whether a board of any shape can reach the goal, in linear time.
///
/// `None` if the tiles are not a permutation of `0..rows * cols`.
pub fn is_solvable(rows: usize, cols: usize, tiles: &[u32]) -> Option<bool> {
    if rows.checked_mul(cols) != Some(tiles.len()) {
        return None;
    }
    let places = places_of(tiles)?;
    let blank = *places.first()? as usize;
    if rows == 1 || cols == 1 {
        return Some(tiles.iter().filter(|&&tile| tile != 0).is_sorted());
    }
    // The goal `1 2 ... 0` is itself `tiles.len() - 1` swaps from `0 1 2 ...`.
    let swaps_are_even = is_odd(tiles.to_vec(), places) == tiles.len().is_multiple_of(2);
    let distance = (rows - 1 - blank / cols) + (cols - 1 - blank % cols);
    Some(swaps_are_even == distance.is_multiple_of(2))
}

/// The inverse of `tiles`, if they are a permutation.
fn places_of(tiles: &[u32]) -> Option<Vec<u32>> {
    const MISSING: u32 = u32::MAX;
    let cells = u32::try_from(tiles.len()).ok()?;
    let mut places = vec![MISSING; tiles.len()];
    for (cell, &tile) in (0..cells).zip(tiles) {
        *places.get_mut(tile as usize)? = cell;
    }
    (!places.contains(&MISSING)).then_some(places)
}

/// Whether sorting the permutation takes an odd number of swaps.
///
/// Following cycles would wait for one cache miss after another. With the inverse at hand, every
/// read is sequential and only the writes, which nothing waits for, are scattered.
fn is_odd(mut tiles: Vec<u32>, mut places: Vec<u32>) -> bool {
    let mut odd = false;
    for cell in 0..tiles.len() {
        let tile = tiles[cell];
        let place = places[cell];
        tiles[place as usize] = tile;
        places[tile as usize] = place;
        odd ^= tile as usize != cell;
    }
    odd
}
