//! Settings that hold for many problems: the user's own, those of folders above, and `CXXFLAGS`.

use crate::sandbox::{Sandbox, USER_SETTINGS};

const CHECK: &str = "duipai check t -s a.cpp";

/// The program in `contest/a` prints `ONE + EXTRA`, which must be 1, and needs a header from `lib`.
fn nested_problem() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("lib/my/one.h", "#define ONE 1\n#ifndef EXTRA\n#define EXTRA 0\n#endif\n");
    let source =
        "#include <my/one.h>\n#include <cstdio>\nint main() { printf(\"%d\", ONE + EXTRA); }";
    sandbox.write("contest/a/a.cpp", source);
    sandbox.write("contest/a/t/1.in", "0\n").write("contest/a/t/1.ans", "1\n");
    sandbox
}

#[test]
fn an_include_path_may_come_from_each_place() {
    let places = [
        (USER_SETTINGS, "[languages.cpp]\ninclude = [\"../lib\"]\n", ""),
        ("duipai.toml", "[languages.cpp]\nflags = \"-O2 -I lib\"\n", ""),
        ("unused.txt", "", "CXXFLAGS=-I../../lib"),
    ];
    for (file, settings, variable) in places {
        let sandbox = nested_problem();
        sandbox.sh(&format!("cd contest/a && {CHECK}")).exits(2).complains("my/one.h");
        sandbox.write(file, settings).sh(&format!("cd contest/a && {variable} {CHECK}")).exits(0);
    }
}

#[test]
fn the_nearest_setting_wins_and_config_says_where_it_is_from() {
    let sandbox = nested_problem();
    sandbox
        .write(USER_SETTINGS, "[languages.cpp]\ninclude = [\"../lib\"]\nflags = \"-DEXTRA=5\"\n");
    sandbox.sh(&format!("cd contest/a && {CHECK}")).exits(1);
    sandbox
        .write("contest/duipai.toml", "time-limit = 9\n[languages.cpp]\nflags = \"-DEXTRA=0\"\n");
    sandbox.sh(&format!("cd contest/a && {CHECK}")).exits(0).complains("sets time-limit, but only");

    let shown = sandbox.sh("cd contest/a && CXXFLAGS=-g duipai config").exits(0).stdout;
    let settings = [
        ("languages.cpp.flags = \"-DEXTRA=0\"", "contest/duipai.toml"),
        ("languages.cpp.include = ", USER_SETTINGS),
        ("languages.cpp.flags (added) = \"-g\"", "$CXXFLAGS"),
        ("time-limit = \"2s\"", "default"),
    ];
    for (setting, source) in settings {
        let is_it = |line: &str| line.starts_with(setting) && line.ends_with(source);
        assert!(shown.lines().any(is_it), "{setting}\n{shown}");
    }
}

#[test]
fn a_windows_path_in_double_quotes_gets_a_hint() {
    for path in [r"C:\msys64\g++.exe", r"C:\Users\me\g++.exe"] {
        let sandbox = Sandbox::empty();
        sandbox.write("duipai.toml", format!("[languages.cpp]\ncompiler = \"{path}\"\n"));
        sandbox.duipai("config").exits(2).complains("line 2").complains("in single quotes");
    }
}

#[test]
fn another_users_file_above_is_not_obeyed() {
    let sandbox = nested_problem();
    sandbox.write("duipai.toml", "[languages.cpp]\ninclude = [\"lib\"]\n");
    // Only root can give a file away, and anyone else can link to one of root's.
    let give_away = "chown 12345 duipai.toml || ln -sf /etc/passwd duipai.toml";
    let ran = sandbox.sh(&format!("{give_away}; cd contest/a && {CHECK}"));
    ran.exits(2).complains("belongs to another user").complains("my/one.h");
}
