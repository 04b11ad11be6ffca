//! The values of an array that later expressions index.

/// They are held in the narrowest type that fits them all, so that a long array takes about as much
/// memory as its text.
#[derive(Clone)]
pub(super) enum Elements {
    Narrow(Vec<i16>),
    Middle(Vec<i64>),
    Wide(Vec<i128>),
}

impl Default for Elements {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

impl Elements {
    pub fn push(&mut self, value: i128) {
        match self {
            Self::Narrow(values) if let Ok(value) = value.try_into() => values.push(value),
            Self::Middle(values) if let Ok(value) = value.try_into() => values.push(value),
            Self::Wide(values) => values.push(value),
            Self::Narrow(values) => {
                *self = Self::Middle(values.iter().map(|&value| value.into()).collect());
                self.push(value);
            }
            Self::Middle(values) => {
                *self = Self::Wide(values.iter().map(|&value| value.into()).collect());
                self.push(value);
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(values) => values.len(),
            Self::Middle(values) => values.len(),
            Self::Wide(values) => values.len(),
        }
    }

    pub fn get(&self, at: usize) -> Option<i128> {
        match self {
            Self::Narrow(values) => values.get(at).map(|&value| value.into()),
            Self::Middle(values) => values.get(at).map(|&value| value.into()),
            Self::Wide(values) => values.get(at).copied(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Elements;

    #[test]
    fn earlier_values_survive_a_wider_one() {
        let values = [-7, 40_000, 1, i128::from(u64::MAX), -2];
        let mut elements = Elements::default();
        for value in values {
            elements.push(value);
        }
        assert!((0..).map_while(|at| elements.get(at)).eq(values));
    }
}
