//! End-to-end tests: the real binary, each test in a folder of its own.
#![cfg(feature = "cli")]
// They rely on `sh`, signals and `/proc`, and on limits that only Linux enforces.
#![cfg(target_os = "linux")]

mod blame;
mod campaigns;
mod checkers;
mod corpus;
mod cross_check;
mod drafts;
mod evidence;
mod fast_paths;
mod files;
mod guide;
mod guided;
mod interactive;
mod judges;
mod languages;
mod less_typing;
mod listen;
mod logging;
mod page;
mod problems;
mod references;
mod reports;
mod rows;
mod sandbox;
mod settings;
mod sizes;
mod subtasks;
mod suite;
mod templates;
mod thin_search;
mod tools;
mod verdicts;
mod watch;
