//! What the code of `#[derive(FromSource)]` calls.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use crate::input::notation::Decimal;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

/// How far a length without an upper bound may rise: outside all lists, and inside one. Nested
/// lengths multiply, so the second is lower.
const OUTER_GROWTH: usize = 256;
const INNER_GROWTH: usize = 32;

type Read<T> = Result<T, Invalid>;

/// Reads a struct or an enum. One that is inside another of its type is a [`Source::node`]. Others
/// are not, since the choices in a node have no styles.
pub fn derived<T>(
    source: &mut Source<'_>,
    read: impl FnOnce(&mut Source<'_>) -> Read<T>,
) -> Read<T> {
    let name = std::any::type_name::<T>();
    if source.open_types.contains(&name) {
        return source.node(|source| read(source));
    }
    source.open_types.push(name);
    let value = source.group(|source| read(source));
    source.open_types.pop();
    value
}

/// Gives a closure in an attribute the type of its argument.
pub fn call<T>(source: &mut Source<'_>, read: impl FnOnce(&mut Source<'_>) -> Read<T>) -> Read<T> {
    read(source)
}

/// A count, and that many items.
pub fn list<C: FromIterator<T>, T>(
    source: &mut Source<'_>,
    name: &str,
    length: impl RangeBounds<usize>,
    mut item: impl FnMut(&mut Source<'_>) -> Read<T>,
) -> Read<C> {
    let (lo, hi) = lengths(source, name, length)?.into_inner();
    // A provider ends a recursion by taking the first option of every choice, and a count is none.
    let is_leaf =
        source.position.depth > 0 && source.is_sampling() && source.decide_shape(name, 2) == 0;
    let count_name = format!("len({name})");
    let request = ValueRequest::new(&count_name, Role::Count, lo as i128, hi as i128);
    let count = source.planned_value(&request, &Decimal, is_leaf.then_some(request.lo))?;
    Ok(source.repeat(count as usize, |source| item(source))?.into_iter().collect())
}

/// `N` items.
pub fn array<T, const N: usize>(
    source: &mut Source<'_>,
    mut item: impl FnMut(&mut Source<'_>) -> Read<T>,
) -> Read<[T; N]> {
    let items = source.repeat(N, |source| item(source))?;
    items.try_into().map_err(|_| Invalid::mistake(format!("an array lacks some of its {N} items")))
}

/// `None`, or `Some` and a value.
pub fn option<T>(
    source: &mut Source<'_>,
    name: &str,
    inner: impl FnOnce(&mut Source<'_>) -> Read<T>,
) -> Read<Option<T>> {
    source.group(|source| match source.token(&format!("Option({name})"), &["None", "Some"])? {
        0 => Ok(None),
        _ => inner(source).map(Some),
    })
}

/// Any text, unless it has an alphabet.
pub fn string(
    source: &mut Source<'_>,
    name: &str,
    length: impl RangeBounds<usize>,
    alphabet: Option<&str>,
) -> Read<String> {
    let length = lengths(source, name, length)?;
    match alphabet {
        Some(alphabet) => source.string(name, length, alphabet),
        None => source.text(name, length),
    }
}

/// One letter of an alphabet.
pub fn letter(source: &mut Source<'_>, name: &str, alphabet: &str) -> Read<char> {
    Ok(source.string(name, 1..=1, alphabet)?.chars().next().unwrap_or_default())
}

fn lengths(
    source: &Source<'_>,
    name: &str,
    range: impl RangeBounds<usize>,
) -> Read<RangeInclusive<usize>> {
    let bounds = usize::inclusive(&range).ok_or_else(|| empty_range(source, name))?;
    if range.end_bound() != Bound::Unbounded {
        return Ok(bounds);
    }
    let growth = if source.position.length == 0 { OUTER_GROWTH } else { INNER_GROWTH };
    Ok(*bounds.start()..=bounds.start().saturating_add(growth))
}

fn empty_range(source: &Source<'_>, name: &str) -> Invalid {
    source.invalid(format!("{name} has no legal value: its range is empty"))
}

/// A number that a range of any kind can limit.
#[diagnostic::on_unimplemented(
    message = "`range` is for an integer or a float, not `{Self}`; use `with`"
)]
pub trait InRange: Sized {
    /// A value in `range`.
    fn in_range(source: &mut Source<'_>, name: &str, range: impl RangeBounds<Self>) -> Read<Self>;
}

trait InclusiveBounds: Sized {
    /// `None` if a bound that is left out is the last value of the type.
    fn inclusive(range: &impl RangeBounds<Self>) -> Option<RangeInclusive<Self>>;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl InclusiveBounds for $type {
            fn inclusive(range: &impl RangeBounds<Self>) -> Option<RangeInclusive<Self>> {
                let lo = match range.start_bound() {
                    Bound::Included(&lo) => lo,
                    Bound::Excluded(lo) => lo.checked_add(1)?,
                    Bound::Unbounded => Self::MIN,
                };
                let hi = match range.end_bound() {
                    Bound::Included(&hi) => hi,
                    Bound::Excluded(hi) => hi.checked_sub(1)?,
                    Bound::Unbounded => Self::MAX,
                };
                Some(lo..=hi)
            }
        }

        impl InRange for $type {
            fn in_range(source: &mut Source<'_>, name: &str, range: impl RangeBounds<Self>) -> Read<Self> {
                let range = Self::inclusive(&range).ok_or_else(|| empty_range(source, name))?;
                source.int(name, range)
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl InRange for $type {
            fn in_range(source: &mut Source<'_>, name: &str, range: impl RangeBounds<Self>) -> Read<Self> {
                source.float(name, range)
            }
        }
    )*};
}
floats!(f32 f64);
