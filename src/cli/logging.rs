//! The debug log, which `DUIPAI_LOG` turns on.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use super::output;

const VARIABLE: &str = "DUIPAI_LOG";

/// Logs to standard error if the variable holds a level such as `debug`, or a list such as
/// `duipai::shrink=debug,duipai::program=trace`.
pub(super) fn start() {
    let setting = std::env::var(VARIABLE).unwrap_or_default();
    if setting.is_empty() {
        return;
    }
    match setting.parse::<Targets>() {
        Ok(filter) => {
            let lines = fmt::layer().with_writer(std::io::stderr).with_timer(fmt::time::uptime());
            tracing_subscriber::registry().with(lines).with(filter).init();
        }
        Err(cause) => output::remark("warning", &format!("{VARIABLE} is ignored: {cause}")),
    }
}
