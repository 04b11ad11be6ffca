//! The ways to load the model of a problem: a built-in name, a spec, a problem folder with a
//! `duipai.toml`, a folder of tests, or a Kattis package. Nothing else knows a file layout.

mod corpus_problems;
mod error;
mod kattis;
mod load;
mod options;
mod problem_files;
mod replay;
mod solutions;
mod tool_command;
pub(crate) mod units;

pub(crate) use corpus_problems::problems_to_check;
pub(crate) use kattis::read as read_package;
pub(crate) use load::LoadedProblem;
pub(crate) use options::{CONFIG_FILE, Options};
pub(crate) use problem_files::{
    ProblemFiles, is_problem_here, is_source_file, refuse_unfinished_config,
};
pub(crate) use replay::problem_of_token;
