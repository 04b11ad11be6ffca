//! What each system's back end must do, tested through the binary. They need `sh`, and a C and a C++
//! compiler. `make test-windows` and `make test-arm` run them on those systems' binaries too.
#![cfg(feature = "cli")]

mod limits;
#[allow(dead_code)]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod servers;
mod user;
mod wine;
