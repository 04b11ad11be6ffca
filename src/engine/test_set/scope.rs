//! The inputs that one part of a test set is made of: those of a subtask, or of the whole problem.

use std::sync::Arc;

use crate::campaign::Inputs;
use crate::case::Case;
use crate::engine::prepare;
use crate::error::Error;
use crate::evaluation::RunMode;
use crate::input::Format;
use crate::input::spec::Subtask;
use crate::judge::{FormatValidator, Rejection, Validator};
use crate::model::ProblemModel;
use crate::token::{HashedPath, ProblemId};

/// A test belongs to the first subtask whose bounds it keeps. So as a validator, this rejects the
/// inputs of earlier subtasks too.
#[derive(Clone)]
pub(super) struct TestScope {
    subtasks: Vec<Subtask>,
    pub subtask: Option<usize>,
}

impl TestScope {
    pub fn all_of(model: &ProblemModel) -> Vec<Self> {
        let scope = |subtask| Self { subtasks: model.subtasks.clone(), subtask };
        match model.subtasks.len() {
            0 => vec![scope(None)],
            count => (0..count).map(Some).map(scope).collect(),
        }
    }

    pub fn name(&self) -> Option<&str> {
        Some(&self.subtasks[self.subtask?].heading.name)
    }

    pub fn holds(&self, input: &[u8]) -> bool {
        Subtask::position_for(&self.subtasks, input) == self.subtask
    }

    /// A generator knows nothing of subtasks, so it makes inputs for the whole, as in any search.
    pub fn inputs(&self, model: &ProblemModel) -> Result<Inputs, Error> {
        let of_whole = prepare::inputs(model, model.generator.as_ref())?;
        let (Some(at), Some(whole), None) = (self.subtask, &model.format, &model.generator) else {
            return Ok(of_whole);
        };
        let spec = &self.subtasks[at].spec;
        let source = HashedPath::new(&model.id.source.path, spec.digest);
        let mut inputs = Inputs::new(
            ProblemId { source, generator: None },
            Some(spec.clone() as Arc<dyn Format>),
        );
        inputs.validator = of_whole.validator;
        inputs.add_validator(FormatValidator(whole.clone()));
        Ok(inputs)
    }
}

impl Validator for TestScope {
    fn validate(&self, cases: &[Case], _: RunMode) -> Result<Vec<Option<Rejection>>, Error> {
        let rejection = || Rejection {
            validator: "of subtasks".to_owned(),
            reason: "it belongs to another".to_owned(),
        };
        Ok(cases.iter().map(|case| (!self.holds(case.text())).then(rejection)).collect())
    }
}
