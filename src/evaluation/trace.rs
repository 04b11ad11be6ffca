//! What a program did inside, on one case. It is counted and not timed, so it is the same on every
//! run of a program that is not random itself.

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Trace {
    /// How many basic blocks it ran.
    pub work: u64,
    /// How deep its stack went, in bytes.
    pub stack: u64,
    /// Whether it was stopped, having done as much work as a trace may take.
    pub is_cut_short: bool,
    /// Each edge of its control flow that it took, with how often.
    pub edges: Vec<(u16, u64)>,
    /// Each place where it compared integers, with the nearest two that differed.
    pub comparisons: Vec<(u16, (i64, i64))>,
}

/// The traces of one case. Each is missing if it was not tried, or could not be had.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traces {
    pub tried: Tracing,
    pub solution: Option<Box<Trace>>,
    pub reference: Option<Box<Trace>>,
}

/// Which programs to trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tracing {
    pub solution: bool,
    pub reference: bool,
}

impl Trace {
    /// Reads what a traced program wrote: 64-bit words in the machine's byte order. They are the
    /// work, the stack, whether it was cut short and the number of edges, then two for each edge,
    /// and then three for each comparison.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect();
        let (&[work, stack, is_cut_short, edge_count], rest) = words.split_first_chunk()?;
        let edge_words = usize::try_from(edge_count).ok()?.checked_mul(2)?;
        let (edges, comparisons) = rest.split_at_checked(edge_words)?;
        let edge = |&[id, count]: &[u64; 2]| (id as u16, count);
        let comparison = |&[id, left, right]: &[u64; 3]| (id as u16, (left as i64, right as i64));
        Some(Self {
            work,
            stack,
            is_cut_short: is_cut_short != 0,
            edges: edges.as_chunks().0.iter().map(edge).collect(),
            comparisons: comparisons.as_chunks().0.iter().map(comparison).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(words: &[u64]) -> Option<Trace> {
        Trace::read(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>())
    }

    #[test]
    fn a_trace_is_read_only_if_it_is_whole() {
        let trace = read(&[90, 64, 0, 1, 7, 3, 5, u64::MAX, 2]).unwrap();
        assert_eq!(
            (trace.work, trace.edges, trace.comparisons),
            (90, vec![(7, 3)], vec![(5, (-1, 2))])
        );
        for damaged in [&[][..], &[90, 64, 0], &[90, 64, 0, 2, 7, 3], &[90, 64, 0, u64::MAX]] {
            assert_eq!(read(damaged), None);
        }
    }
}
