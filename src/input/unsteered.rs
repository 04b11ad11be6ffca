//! The inputs of a Rust format that sampler 1 does not make by itself.
//!
//! Sampler 1 is frozen. It never puts a space at either end of a string, and in a spec it obeys some
//! rules even in inputs for which they do not hold. The alternate classes of cases do neither.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{CaseId, Class, Format, Input, Invalid, Magnitude, Size, Source, sampler_v1};

/// How many cases are generated to see whether a format is steered. Replay tokens depend on it.
const PROBED_CASES: u64 = 64;
/// Each gives up after throwing this many items away.
const MAX_PROBE_WASTE: u64 = 1000;
const MAX_PROBED_BYTES: usize = 10_000;

#[derive(Default)]
pub(super) struct SteeringUse {
    is_off: bool,
    was_asked_about: bool,
}

impl Source<'_> {
    /// To be asked wherever steering makes a difference.
    pub(super) fn is_steered(&mut self) -> bool {
        self.steering.was_asked_about = true;
        !self.steering.is_off
    }
}

/// A format that is generated without steering.
pub(crate) struct Unsteered(Arc<dyn Format>);

impl Unsteered {
    /// `None` if steering makes no difference in a few small cases. Where it only does on a rare
    /// path, that is left to mutation.
    pub fn if_different(format: Arc<dyn Format>) -> Option<Self> {
        let probe = SteeringProbe { format: &*format, is_steered: AtomicBool::new(false) };
        let mut input = Input::default();
        for index in 0..PROBED_CASES {
            let id = CaseId { class: Class::Sampled(Size::Small, Magnitude::Full), index };
            let _ = sampler_v1::generate_within(&probe, 0, id, MAX_PROBE_WASTE, &mut input);
            // A format with large lists of a fixed length shows all that it has in one case.
            if input.text.len() > MAX_PROBED_BYTES {
                break;
            }
        }
        probe.is_steered.into_inner().then_some(Self(format))
    }
}

impl Format for Unsteered {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        source.steering.is_off = true;
        self.0.walk(source)
    }
}

struct SteeringProbe<'f> {
    format: &'f dyn Format,
    is_steered: AtomicBool,
}

impl Format for SteeringProbe<'_> {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        let result = self.format.walk(source);
        self.is_steered.fetch_or(source.steering.was_asked_about, Ordering::Relaxed);
        result
    }
}
