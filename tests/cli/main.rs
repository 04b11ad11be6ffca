//! End-to-end tests: the real binary, each test in a folder of its own.
#![cfg(feature = "cli")]
// They rely on `sh`, signals and `/proc`, and on limits that only Linux enforces.
#![cfg(target_os = "linux")]

mod blame;
mod campaigns;
mod checkers;
mod corpus;
mod drafts;
mod evidence;
mod fast_paths;
mod files;
mod guided;
mod interactive;
mod logging;
mod problems;
mod references;
mod reports;
mod sandbox;
mod sizes;
mod thin_search;
mod tools;
mod verdicts;
