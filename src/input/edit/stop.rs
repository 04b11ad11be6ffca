//! Giving up in the middle of a large input.

use std::panic::AssertUnwindSafe;

use crate::input::Invalid;

/// Says whether the caller wants the work to end. Once it is true it must stay true.
///
/// It is `Sync` because a [`Source`](crate::Source) holds it, and that public type is `Sync`.
pub(crate) type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A few milliseconds of work.
const ITEMS_BETWEEN_POLLS: u64 = 1 << 14;
/// Some tens of milliseconds of work.
const MAX_SORTED_AT_ONCE: usize = 1 << 19;

/// Ends `items` early once the caller wants to stop. What was made from them must then be dropped.
pub(crate) fn until_stopped<T>(
    should_stop: ShouldStop<'_>,
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = T> {
    let mut count = 0u64;
    items.into_iter().take_while(move |_| {
        count += 1;
        !(count.is_multiple_of(ITEMS_BETWEEN_POLLS) && should_stop())
    })
}

/// Sorts `items`, unless the caller wants to stop. What was made from them must then be dropped.
pub(crate) fn sort_until_stopped<T: Ord>(should_stop: ShouldStop<'_>, items: &mut [T]) {
    if items.len() <= MAX_SORTED_AT_ONCE {
        items.sort_unstable();
    } else if !should_stop() && !items.is_sorted() {
        let (lower, _, higher) = items.select_nth_unstable(items.len() / 2);
        sort_until_stopped(should_stop, lower);
        sort_until_stopped(should_stop, higher);
    }
}

/// Lets a [`Source`](crate::Source) fail once the caller wants to stop. The wrapper keeps `Source`
/// `RefUnwindSafe`, which holds since the function only reads a flag or a clock.
pub(in crate::input) struct StopCheck<'a>(AssertUnwindSafe<ShouldStop<'a>>);

impl<'a> StopCheck<'a> {
    pub fn new(should_stop: ShouldStop<'a>) -> Self {
        Self(AssertUnwindSafe(should_stop))
    }

    pub fn should_stop(&self) -> ShouldStop<'a> {
        self.0.0
    }

    /// To be called at each list item, with the number of items so far.
    #[inline]
    pub fn poll(&self, items: u64) -> Result<(), Invalid> {
        if items.is_multiple_of(ITEMS_BETWEEN_POLLS) { self.check() } else { Ok(()) }
    }

    /// Fails if the caller wants to stop.
    pub fn check(&self) -> Result<(), Invalid> {
        if (self.0.0)() {
            return Err(Invalid::new("reading was stopped".to_owned(), None));
        }
        Ok(())
    }
}
