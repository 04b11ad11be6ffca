//! Integers in as few bytes as they need: LEB128, with the zigzag mapping for signed ones.

const MORE_BYTES: u8 = 0x80;

#[inline]
pub fn write(bytes: &mut Vec<u8>, mut number: u128) {
    while number >= u128::from(MORE_BYTES) {
        bytes.push(number as u8 | MORE_BYTES);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub fn write_signed(bytes: &mut Vec<u8>, number: i128) {
    write(bytes, ((number << 1) ^ (number >> 127)) as u128);
}

/// Takes a number that [`write`] wrote off the front of `bytes`.
#[inline]
pub fn read(bytes: &mut &[u8]) -> u128 {
    let mut number = 0;
    let mut shift = 0;
    while let [byte, rest @ ..] = *bytes {
        *bytes = rest;
        number |= u128::from(byte & !MORE_BYTES) << shift;
        if byte & MORE_BYTES == 0 {
            break;
        }
        shift += 7;
    }
    number
}

#[inline]
pub fn read_signed(bytes: &mut &[u8]) -> i128 {
    let zigzag = read(bytes);
    (zigzag >> 1) as i128 ^ -((zigzag & 1) as i128)
}
