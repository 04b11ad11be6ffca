//! The case sources of a search, and the share that each gets.

use super::lane::{Lane, LaneKind, LaneName, Share, Spacing};
use super::{guided_lanes, opening};
use crate::campaign::inputs::Inputs;
use crate::campaign::problem::Target;
use crate::campaign::settings::{SearchKind, Settings};
use crate::campaign::sources::{CaseSource, ExhaustiveSource, NumberedSource};
use crate::input::Size;
use crate::input::sampler_v1::{Class, Magnitude};

/// One solution's lanes. Those of the sampler come first, from the cheapest to the most costly.
pub(in crate::campaign) fn lanes_for<'a>(target: Target<'a>, settings: &Settings) -> Vec<Lane<'a>> {
    let inputs = &target.problem.inputs;
    let lane = |class: Class| {
        let source: Box<dyn CaseSource> = match class {
            Class::Exhaustive => Box::new(ExhaustiveSource::new(inputs)),
            _ => Box::new(NumberedSource::new(class)),
        };
        Lane::new(LaneName::Class(class), source, share_of(class))
    };
    let mut lanes: Vec<_> = classes_for(inputs, settings).into_iter().map(lane).collect();
    // A generator may keep guarantees that the format does not know, and that an edit would break.
    if let (Some(format), None) = (&inputs.format, &inputs.generator) {
        if settings.kind == SearchKind::Slowest {
            lanes.iter_mut().for_each(|lane| lane.case_limit = opening::cases_of(lane.name));
        }
        lanes.extend(guided_lanes::lanes(target, &**format, settings));
    }
    lanes
}

fn classes_for(inputs: &Inputs, settings: &Settings) -> Vec<Class> {
    match &inputs.format {
        _ if inputs.generator.is_some() => vec![Class::Generator],
        None => Vec::new(),
        Some(_) if settings.kind == SearchKind::Uniform => vec![Class::Uniform],
        Some(format) => {
            let mut classes: Vec<_> = all_classes().collect();
            if format.alternate().is_some() {
                classes.extend(Size::ALL.map(Class::Alternate));
                classes.sort_by_key(|class| class.size());
            }
            classes.retain(|class| settings.sizes.contains(&class.size()));
            classes
        }
    }
}

/// The classes that every format has, from the smallest size to the largest.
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
        Class::Alternate(size) => {
            let steered = share_of(Class::Sampled(size, Full));
            (steered.time_weight, steered.spacing)
        }
    };
    let kind = match (class, class.size()) {
        (Class::Exhaustive, _) => LaneKind::Exhaustive,
        (Class::Sampled(..), Size::Max) => LaneKind::Largest,
        (_, Size::Large | Size::Huge | Size::Max) => LaneKind::Large,
        _ => LaneKind::Small,
    };
    Share { kind, time_weight, spacing, first_shard: class.id().into() }
}
