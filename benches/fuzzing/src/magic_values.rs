//! Conditions that random inputs never meet. `MAGIC` names the one to look for.

use std::hint::black_box;

pub fn name() -> String {
    std::env::var("MAGIC").expect("MAGIC is set")
}

pub fn constant_32(name: &str) -> i32 {
    if name.starts_with("minus") { -123_456_789 } else { 123_456_789 }
}

pub fn constant_64(name: &str) -> i64 {
    if name.starts_with("minus") { -1_234_567_890_123_456_789 } else { 1_234_567_890_123_456_789 }
}

#[inline(never)]
pub fn is_equal<T: PartialEq>(value: T, constant: T) -> bool {
    black_box(value) == black_box(constant)
}

/// Each byte is compared by a branch of its own.
#[inline(never)]
pub fn starts_with_six_bytes(bytes: &[u8]) -> bool {
    bytes.len() >= 6
        && black_box(bytes[0]) == 70
        && black_box(bytes[1]) == 85
        && black_box(bytes[2]) == 90
        && black_box(bytes[3]) == 13
        && black_box(bytes[4]) == 200
        && black_box(bytes[5]) == 33
}
