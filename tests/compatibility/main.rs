//! What release 1 stored, printed and accepted must keep working. The fixtures were made by that
//! release's binary, and these tests use only today's binary.
#![cfg(feature = "cli")]
// The fixtures' programs are shell scripts, and their reports were made on Linux.
#![cfg(target_os = "linux")]

mod commands;
mod fixtures;
mod junit;
mod reports;
#[path = "../cli/sandbox.rs"]
#[allow(dead_code, reason = "the command-line tests use the rest of it")]
mod sandbox;
mod stored;
