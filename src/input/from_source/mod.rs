//! Types that have a format of their own.
//!
//! Corpora hold the text of these formats, and replay tokens name their cases, so neither the
//! layout nor the order of the requests may change.

pub mod fields;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::{Invalid, Source};
use fields::InRange;

/// A type with a format. `T::from_source` goes wherever a function over a [`Source`] does.
///
/// With the feature `derive`, which is on by default, it can be derived for structs and enums:
///
/// ```
/// # #[cfg(feature = "derive")] {
/// use duipai::{Campaign, FromSource, property};
///
/// #[derive(Debug, FromSource)]
/// struct Query {
///     #[duipai(range = 0..100)]
///     start: u32,
///     #[duipai(range = start..=100)]
///     end: u32,
///     #[duipai(len = 1..=5, alphabet = "a-z")]
///     words: Vec<String>,
/// }
///
/// let problem = property("query", Query::from_source, |query| query.start <= query.end);
/// Campaign::with_debug(problem).cases(1000).assert();
/// # }
/// ```
///
/// | `#[duipai(...)]` | On | Without it |
/// |---|---|---|
/// | `range = 0..=9` | an integer or a float | every value, NaN too |
/// | `len = 1..=20` | a `Vec`, `VecDeque` or `String` | up to 256, or 32 inside another list |
/// | `alphabet = "a-z"` | a `String` or a `char` | every character |
/// | `with = function` | any field; the function is given the source | |
/// | `weight = 3` | a variant; see [`Source::weighted`] | |
///
/// An attribute reaches through `Vec`, `VecDeque`, `Option`, `Box` and arrays to the first type
/// that it fits, and may use the named fields before it. An enum shrinks towards its first variant.
/// Types may be recursive.
pub trait FromSource: Sized {
    /// Asks `source` for one value.
    fn from_source(source: &mut Source<'_>) -> Result<Self, Invalid>;

    /// The same, with the name that messages call it by.
    #[doc(hidden)]
    fn from_field(source: &mut Source<'_>, _name: &str) -> Result<Self, Invalid> {
        Self::from_source(source)
    }
}

/// Implements the trait for each type, by an expression that has the source and the field's name.
macro_rules! formats {
    ($([$($generics:tt)*] $type:ty = |$source:ident, $name:ident| $read:expr;)*) => {$(
        impl<$($generics)*> FromSource for $type {
            fn from_source(source: &mut Source<'_>) -> Result<Self, Invalid> {
                Self::from_field(source, "value")
            }

            fn from_field($source: &mut Source<'_>, $name: &str) -> Result<Self, Invalid> {
                $read
            }
        }
    )*};
}

macro_rules! numbers {
    ($($type:ty)*) => {
        formats! { $([] $type = |source, name| Self::in_range(source, name, ..);)* }
    };
}
numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

macro_rules! tuples {
    ($(($($item:ident)*))*) => {
        formats! {$(
            [$($item: FromSource),*] ($($item,)*) =
                |source, name| Ok(($($item::from_field(source, name)?,)*));
        )*}
    };
}
tuples!((A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

formats! {
    [] () = |_source, _name| Ok(());
    [] bool = |source, name| source.bool(name);
    [] char = |source, name| source.char(name);
    [] String = |source, name| fields::string(source, name, .., None);
    [T: FromSource] Box<T> = |source, name| T::from_field(source, name).map(Box::new);
    [T: FromSource] Rc<T> = |source, name| T::from_field(source, name).map(Rc::new);
    [T: FromSource] Arc<T> = |source, name| T::from_field(source, name).map(Arc::new);
    [T: ?Sized] PhantomData<T> = |_source, _name| Ok(PhantomData);
    [T: FromSource] Option<T> =
        |source, name| fields::option(source, name, |source| T::from_field(source, name));
    [T: FromSource, const N: usize] [T; N] =
        |source, name| fields::array(source, |source| T::from_field(source, name));
    [T: FromSource] Vec<T> = |source, name| collection(source, name);
    [T: FromSource] VecDeque<T> = |source, name| collection(source, name);
    [T: FromSource + Ord] BTreeSet<T> = |source, name| collection(source, name);
    [T: FromSource + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> =
        |source, name| collection(source, name);
    [K: FromSource + Ord, V: FromSource] BTreeMap<K, V> = |source, name| collection(source, name);
    [K: FromSource + Eq + Hash, V: FromSource, S: BuildHasher + Default] HashMap<K, V, S> =
        |source, name| collection(source, name);
}

fn collection<C, T>(source: &mut Source<'_>, name: &str) -> Result<C, Invalid>
where
    C: FromIterator<T> + IntoIterator<Item = T>,
    T: FromSource,
{
    fields::list(source, name, .., |source| T::from_field(source, name))
}
