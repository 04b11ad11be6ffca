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

/// Whether the binary under test is for Windows. Under Wine, these tests themselves are not.
fn is_windows() -> bool {
    cfg!(windows) || std::env::var_os("DUIPAI_TEST_IS_WINDOWS").is_some()
}
