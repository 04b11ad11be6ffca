//! `bits/stdc++.h`. Precompiling it saves GCC most of the time of a contest program, and Clang may lack it.

use std::fs;
use std::path::{Path, PathBuf};

use super::cache::CacheKey;
use super::context::BuildContext;
use crate::program::bytes::contains;
use crate::program::error::{IoContext, ProgramError};
use crate::program::launch::Launch;

const INCLUDE_LINE: &str = "#include <bits/stdc++.h>\n";
const STAND_IN: &str = include_str!("../runtime/all_headers.h");
const HEADER_NAME: &str = "all.h";
/// Stands beside the precompiled header, where GCC looks when a source includes that a second time.
const FORWARDING_HEADER: &[u8] = b"#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

/// What a source has up to its `#include <bits/stdc++.h>`.
pub struct StandardHeader {
    /// GCC uses no precompiled header after a `#pragma`. So these are precompiled with it, and the
    /// whole is included before the source, where they then change nothing more.
    pragmas: String,
}

impl StandardHeader {
    /// `None` if the source does not include it.
    pub fn of(source: &[u8]) -> Option<StandardHeader> {
        let pragmas = || leading_pragmas(&String::from_utf8_lossy(source)).unwrap_or_default();
        contains(source, b"bits/stdc++.h").then(|| StandardHeader { pragmas: pragmas() })
    }

    pub fn add_to(&self, key: CacheKey) -> CacheKey {
        key.bytes(FORWARDING_HEADER).words([&self.pragmas])
    }

    /// Writes its files in `folder`, and completes the step that precompiles it there.
    pub fn precompiling_step(
        &self,
        compiler: Launch,
        folder: &Path,
    ) -> Result<Launch, ProgramError> {
        let header = folder.join(HEADER_NAME);
        fs::write(&header, self.pragmas.clone() + INCLUDE_LINE).path_context("write to", folder)?;
        fs::create_dir(folder.join("bits")).path_context("write to", folder)?;
        fs::write(folder.join("bits/stdc++.h"), FORWARDING_HEADER)
            .path_context("write to", folder)?;
        let stands_for = if self.pragmas.is_empty() { "bits/stdc++.h" } else { HEADER_NAME };
        let step = compiler.args(["-x", "c++-header", "-c"]).arg(header);
        Ok(step.arg("-o").arg(folder.join(format!("{stands_for}.gch"))))
    }

    /// Has a compile find it in `folder`. GCC still uses it only if that is safe.
    pub fn use_in(&self, step: Launch, folder: &Path) -> Launch {
        if self.pragmas.is_empty() {
            step.arg("-I").arg(folder)
        } else {
            step.arg("-include").arg(folder.join(HEADER_NAME))
        }
    }
}

/// A folder of headers with our own `bits/stdc++.h`.
pub fn stand_in_folder(context: &BuildContext) -> Result<PathBuf, ProgramError> {
    let key = CacheKey::new("stand-in header").words([STAND_IN]);
    context.cache.find_or_make(&key, |folder| {
        fs::create_dir(folder.join("bits")).path_context("write to", folder)?;
        fs::write(folder.join("bits/stdc++.h"), STAND_IN).path_context("write to", folder)
    })
}

/// The lines that set GCC's options, if nothing but they and comments come before the header.
fn leading_pragmas(source: &str) -> Option<String> {
    let mut rest = source.trim_start_matches('\u{feff}').trim_start();
    let mut pragmas = String::new();
    loop {
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1.trim_start();
            continue;
        }
        let (line, after) = rest.split_once('\n')?;
        rest = after.trim_start();
        let code = line.split("//").next()?.trim();
        let without_spaces: String = code.split_whitespace().collect();
        let is_option = ["#pragmaGCCoptimize", "#pragmaGCCtarget"]
            .iter()
            .any(|it| without_spaces.starts_with(it));
        if line.trim_end().ends_with('\\') || code.contains("/*") {
            return None;
        } else if without_spaces == "#include<bits/stdc++.h>" {
            return Some(pragmas);
        } else if is_option {
            pragmas.extend([code, "\n"]);
        } else if !code.is_empty() {
            return None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pragmas_are_taken_only_if_nothing_else_comes_before_the_header() {
        let before =
            |start: &str| leading_pragmas(&format!("{start}\r\n#include<bits/stdc++.h>\r\n"));
        let pragma = "#pragma GCC optimize(\"O3\")";
        let commented = format!("/* a\n b */ // c\n\n{pragma} // d");
        assert_eq!(before(&commented), Some(format!("{pragma}\n")));
        for other in ["#define NDEBUG", "#ifdef LOCAL", "#pragma pack(1)", "// \\", "int x;"] {
            assert_eq!(before(&format!("{pragma}\n{other}")), None, "{other}");
        }
    }
}
