//! What can drive a [`Source`](super::Source).

mod bytes;
mod reader;
mod replay;

use super::sampler_v1::{Odometer, Sampler};

pub(super) use bytes::Bytes;
pub(super) use reader::{Cursor, Reader};
pub(super) use replay::Replay;
pub(crate) use replay::{Dependents, Reselect};

#[expect(clippy::large_enum_variant, reason = "boxing would cost an allocation a case")]
pub(super) enum Driver<'a> {
    Sample(Sampler),
    Bytes(Bytes<'a>),
    Tiny(&'a mut Odometer),
    Text(Reader<'a>),
    Repair(Replay<'a>),
}
