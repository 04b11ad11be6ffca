//! The case sources of a search, and the share that each gets.

use super::lane::{Lane, LaneKind, Share, Spacing};
use crate::campaign::inputs::Inputs;
use crate::campaign::settings::Settings;
use crate::campaign::sources::{CaseSource, ExhaustiveSource, NumberedSource};
use crate::input::Size;
use crate::input::sampler_v1::{Class, Magnitude};

/// One solution's lanes, from the cheapest to the most costly.
pub(in crate::campaign) fn lanes_for<'a>(inputs: &'a Inputs, settings: &Settings) -> Vec<Lane<'a>> {
    let classes = if inputs.generator.is_some() {
        vec![Class::Generator]
    } else if inputs.format.is_none() {
        Vec::new()
    } else if settings.uniform {
        vec![Class::Uniform]
    } else {
        all_classes().filter(|class| settings.sizes.contains(&class.size())).collect()
    };
    let lane = |class: Class| {
        let source: Box<dyn CaseSource> = match class {
            Class::Exhaustive => Box::new(ExhaustiveSource::new(inputs)),
            _ => Box::new(NumberedSource::new(class)),
        };
        Lane::new(class, source, share_of(class))
    };
    classes.into_iter().map(lane).collect()
}

/// Every class that a format can make, from the smallest size to the largest.
pub(super) fn all_classes() -> impl Iterator<Item = Class> {
    let extreme = [Size::Small, Size::Medium, Size::Large, Size::Max].map(Class::Extreme);
    let mut classes: Vec<_> =
        [Class::Exhaustive].into_iter().chain(Class::sampled()).chain(extreme).collect();
    classes.sort_by_key(|class| class.size());
    classes.into_iter()
}

/// The weights are tuned on the bug zoo, and none is critical. Most cases are small, because most
/// bugs show there and a brute force can answer them. Most time goes to large ones all the same.
pub(super) fn share_of(class: Class) -> Share {
    use Magnitude::{Full, Low, Middle};
    use Spacing::{Growing, PerThousand};

    let large = Growing { factor: 60, power: 2 };
    let (time_weight, spacing) = match class {
        Class::Exhaustive => (10, PerThousand(250)),
        Class::Uniform | Class::Generator => (1, PerThousand(1000)),
        Class::Sampled(Size::Tiny, Low) => (3, PerThousand(50)),
        Class::Sampled(Size::Tiny, Middle) => (2, PerThousand(30)),
        Class::Sampled(Size::Tiny, Full) => (6, PerThousand(110)),
        Class::Sampled(Size::Small, Low) => (8, PerThousand(130)),
        Class::Sampled(Size::Small, Middle) => (4, PerThousand(60)),
        Class::Sampled(Size::Small, Full) => (10, PerThousand(170)),
        Class::Sampled(Size::Modest, Low) => (5, PerThousand(55)),
        Class::Sampled(Size::Modest, Middle) => (3, PerThousand(30)),
        Class::Sampled(Size::Modest, Full) => (7, PerThousand(75)),
        Class::Sampled(Size::Medium, Low) => (3, PerThousand(8)),
        Class::Sampled(Size::Medium, Middle) => (2, PerThousand(5)),
        Class::Sampled(Size::Medium, Full) => (5, PerThousand(12)),
        Class::Sampled(Size::Large, Low) => (2, large),
        Class::Sampled(Size::Large, Middle) => (1, large),
        Class::Sampled(Size::Large, Full) => (5, large),
        Class::Sampled(Size::Huge, _) => (8, Growing { factor: 12, power: 3 }),
        Class::Sampled(Size::Max, _) => (18, Growing { factor: 2, power: 3 }),
        // The sampler reaches the bounds by itself in time, so these matter most at the start.
        Class::Extreme(Size::Max) => (3, Growing { factor: 12, power: 3 }),
        Class::Extreme(Size::Large | Size::Huge) => (1, large),
        Class::Extreme(_) => (1, PerThousand(3)),
    };
    let kind = match (class, class.size()) {
        (Class::Exhaustive, _) => LaneKind::Exhaustive,
        (Class::Sampled(..), Size::Max) => LaneKind::Largest,
        (_, Size::Large | Size::Huge | Size::Max) => LaneKind::Large,
        _ => LaneKind::Small,
    };
    Share { kind, time_weight, spacing, first_shard: class.id().into() }
}
