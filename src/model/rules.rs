//! Which programs validate an input and judge an answer, and how they are called.

use std::sync::Arc;

use super::builder::{Builder, ProgramSource};
use crate::error::Error;
use crate::evaluation::compare::Comparison;
use crate::judge::{
    AnswerKey, Checker, CheckerTrust, DialogueJudge, Judge, OutputJudge, ProbedChecker, Protocol,
    ValidatorProgram,
};
use crate::program::ProgramRole;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct JudgingRules {
    /// Each must accept an input.
    pub validators: Vec<ToolCall>,
    /// Each must accept an answer. With none, the comparison decides.
    pub checkers: Vec<ToolCall>,
    pub checker_trust: CheckerTrust,
    pub interactor: Option<ToolCall>,
    pub comparison: Comparison,
}

/// A validator, a checker or an interactor.
#[derive(Clone, PartialEq)]
pub(crate) struct ToolCall {
    pub program: ProgramSource,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct GeneratorCall {
    pub program: ProgramSource,
    /// In a search, the seed follows these.
    pub arguments: Vec<String>,
}

impl ToolCall {
    /// Builds it as a checker or an interactor.
    pub fn build_checker(&self, builder: &Builder) -> Result<Checker, Error> {
        let program = builder.build(&self.program, ProgramRole::Tool)?;
        Ok(Checker { program, protocol: self.protocol, arguments: self.arguments.clone() })
    }
}

impl JudgingRules {
    /// The programs that judge answers.
    pub fn judging_programs(&self) -> impl Iterator<Item = &ProgramSource> {
        self.checkers.iter().chain(&self.interactor).map(|call| &call.program)
    }

    pub fn validating_programs(&self) -> impl Iterator<Item = &ProgramSource> {
        self.validators.iter().map(|call| &call.program)
    }

    pub fn build_validators(&self, builder: &Builder) -> Result<Vec<ValidatorProgram>, Error> {
        let build = |call: &ToolCall| {
            let program = builder.build(&call.program, ProgramRole::Tool)?;
            Ok(ValidatorProgram {
                program,
                protocol: call.protocol,
                arguments: call.arguments.clone(),
            })
        };
        self.validators.iter().map(build).collect()
    }

    /// The judge that follows these rules, and has its expected answers from `key`.
    pub fn build_judge(&self, builder: &Builder, key: AnswerKey) -> Result<Judge, Error> {
        let mut checkers = Vec::new();
        for call in &self.checkers {
            checkers.push(ProbedChecker::new(call.build_checker(builder)?, self.checker_trust));
        }
        Ok(match &self.interactor {
            Some(interactor) => {
                let judge =
                    DialogueJudge::new(interactor.build_checker(builder)?, checkers.pop(), key);
                Judge::Dialogue(Arc::new(judge))
            }
            None => Judge::Output(Arc::new(OutputJudge::new(key, checkers, self.comparison))),
        })
    }
}
