//! The encoding of what goes to and from a server, as `runtime/protocol.h` lays it down.
//!
//! A *word* is 64 bits in the machine's byte order. A *blob* is a word for its size, then its
//! bytes, then a zero, so that C can use it as a string where it lies.

use crate::program::run::Request;
use crate::program::runtime::protocol::{MAX_ARGUMENT_BYTES, MAX_ARGUMENT_COUNT};

/// The bytes of a blob beside its contents.
pub const BLOB_OVERHEAD: usize = size_of::<u64>() + 1;

pub fn put_word(buffer: &mut Vec<u8>, word: usize) {
    buffer.extend_from_slice(&(word as u64).to_ne_bytes());
}

pub fn put_blob(buffer: &mut Vec<u8>, bytes: &[u8]) {
    put_word(buffer, bytes.len());
    buffer.extend_from_slice(bytes);
    buffer.push(0);
}

/// Writes a word for the size of what follows, then each argument with a zero after it.
pub fn put_arguments(buffer: &mut Vec<u8>, request: &Request) {
    put_word(buffer, arguments_size(request));
    for arg in request.args {
        buffer.extend_from_slice(arg.as_bytes());
        buffer.push(0);
    }
}

pub fn arguments_size(request: &Request) -> usize {
    request.args.iter().map(|arg| arg.len() + 1).sum()
}

/// Whether a server has room for the arguments, and they can be encoded.
pub fn arguments_fit(request: &Request) -> bool {
    request.args.len() <= MAX_ARGUMENT_COUNT
        && arguments_size(request) <= MAX_ARGUMENT_BYTES
        && !request.args.iter().any(|arg| arg.contains('\0'))
}

/// Reads what a server wrote. The program could have overwritten that, so nothing is assumed.
#[derive(Clone)]
pub struct WireReader<'a> {
    unread: &'a [u8],
}

impl<'a> WireReader<'a> {
    pub fn new(bytes: &'a [u8]) -> WireReader<'a> {
        WireReader { unread: bytes }
    }

    pub fn unread(&self) -> &'a [u8] {
        self.unread
    }

    pub fn word(&mut self) -> Option<u64> {
        let (word, rest) = self.unread.split_first_chunk()?;
        self.unread = rest;
        Some(u64::from_ne_bytes(*word))
    }

    pub fn words<const N: usize>(&mut self) -> Option<[u64; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Some(words)
    }

    pub fn blob(&mut self) -> Option<&'a [u8]> {
        let size = usize::try_from(self.word()?).ok()?;
        let (bytes, from_zero_on) = self.unread.split_at_checked(size)?;
        self.unread = from_zero_on.get(1..)?;
        Some(bytes)
    }
}
