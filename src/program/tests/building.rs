//! Languages, settings, folders and the cache.

use super::*;

fn output_of(toolchain: &Toolchain, path: &Path) -> String {
    let program =
        toolchain.build(path, ProgramRole::Solution).unwrap_or_else(|error| panic!("{error}"));
    text(&run_plain(&program, "2\n3 4\n", Limits::default()).stdout)
}

fn error_of(settings: &str, path: &Path) -> String {
    toolchain(settings, BuildOptions::default())
        .build(path, ProgramRole::Solution)
        .unwrap_err()
        .to_string()
}

fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = write(folder, name, format!("#!/bin/sh\n{body}\n"));
    os::make_executable(&path).unwrap();
    path
}

const PRINT_VALUE: &str =
    "#include <stdio.h>\n#include \"my value.h\"\nint main() { printf(\"%d\", V); }";

#[test]
fn the_cache_follows_source_headers_flags_and_compiler() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let log = folder.join("log");
    let compiler = |flags| {
        let body = format!(
            "case \"$*\" in *-var-init*) ;; *-MD*) echo >> {log:?};; esac; exec cc {flags} \"$@\""
        );
        script(folder, "compiler", &body)
    };
    let settings = format!("c.compiler = {:?}\n", compiler("-DBASE=0"));
    let path = write(folder, "a.c", PRINT_VALUE);
    let check = |flags: &str, output: &str, compiles: u64| {
        let toolchain = toolchain(&format!("{settings}{flags}"), BuildOptions::default());
        in_parallel(&[(); 3], |()| assert_eq!(output_of(&toolchain, &path), output));
        assert_eq!(log.metadata().unwrap().len(), compiles);
    };
    write(folder, "my value.h", "#define V BASE + 1");
    check("", "1", 1);
    check("", "1", 1);
    write(folder, "my value.h", "#define V BASE + 2");
    check("", "2", 2);
    write(folder, "a.c", PRINT_VALUE.replace("%d", "=%d"));
    check("", "=2", 3);
    check("c.flags = '-UBASE -DBASE=10'", "=12", 4);
    compiler("-DBASE=100");
    check("", "=102", 5);
}

#[test]
fn a_source_edited_mid_run_is_not_mixed_in() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "my value.h", "#define V 1");
    let program = build(&write(folder.path(), "a.c", PRINT_VALUE), ProgramRole::Solution, None);
    write(folder.path(), "my value.h", "#define V 2");
    assert_eq!(outputs(&run_batch(&program, &[stdin(""); 5], Limits::default())), ["1"; 5]);
    assert_noted(&program, "the source has changed");
}

#[test]
fn a_killed_build_leaves_nothing_in_the_cache() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    let mark = folder.join("tried");
    let body =
        format!("cp \"$1\" \"$2\"; [ -e {mark:?} ] || {{ : > {mark:?}; : > \"$2\"; kill -9 $$; }}");
    let compiler = script(folder, "compiler", &body);
    let settings = format!(
        "x = {{ extensions = ['x'], build = [{compiler:?}, '{{source}}', '{{executable}}'], \
         run = 'cat {{executable}}' }}"
    );
    let path = write(folder, "a.x", "whole");
    assert!(error_of(&settings, &path).contains("killed by SIGKILL"));
    assert_eq!(output_of(&toolchain(&settings, BuildOptions::default()), &path), "whole");
}

#[test]
fn the_big_header_is_precompiled() {
    let folder = tempfile::tempdir().unwrap();
    // With -H the compiler marks a precompiled header that it uses with `!`.
    for start in ["", "#pragma GCC optimize(\"O3\")\n"] {
        let source = format!("{start}#include <bits/stdc++.h>\n#error stop");
        let path = write(folder.path(), "a.cpp", source);
        let message = error_of("cpp = { compiler = 'g++', flags = '-H -std=c++98' }", &path);
        assert!(
            message.lines().any(|line| line.starts_with("! ") && line.ends_with(".gch")),
            "{message}"
        );
    }
}

#[test]
fn the_big_header_may_be_included_twice() {
    let folder = tempfile::tempdir().unwrap();
    let source = "#include <bits/stdc++.h>\n".repeat(2) + "int main() { std::cout << 7; }";
    let path = write(folder.path(), "a.cpp", &source);
    let settings = "cpp = { compiler = 'g++', flags = '-std=c++98 -pedantic-errors' }";
    assert_eq!(output_of(&toolchain(settings, BuildOptions::default()), &path), "7");
}

#[test]
fn errors_name_their_cause() {
    let temporary = tempfile::tempdir().unwrap();
    let file = |name, text| write(temporary.path(), name, text);
    file("mixed/a.py", "");
    let expectations = [
        ("", file("a.cpp", "int main() { oops; }"), "a.cpp:1:14: error"),
        ("", file("a.py", "print("), "SyntaxError"),
        ("", file("a.rs", "fn main() { oops }"), "cannot find value `oops`"),
        ("cpp.compiler = 'no-such-g++'", file("b.cpp", ""), "cannot find `no-such-g++`"),
        ("", file("notes.txt", ""), "not executable"),
        ("", temporary.path().join("missing.c"), "missing.c: No such file"),
        ("", file("mixed/a.c", "").parent().unwrap().to_owned(), "mixes c and python"),
    ];
    for (settings, path, words) in expectations {
        let message = error_of(settings, &path);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn bad_settings_are_refused() {
    for (settings, words) in [
        ("ruby.run = 'ruby {source}'", "needs `extensions`"),
        ("ruby.extensions = ['rb']", "needs `build`, `run`"),
        ("ruby = { extensions = ['rb'], run = 'ruby {src}' }", "unknown placeholder {src}"),
        ("ruby = { extensions = ['rb'], compiler = 'ruby' }", "no built-in language has that name"),
        ("ruby = { run = 'ruby {source}', compiler = 'ruby' }", "do not go with"),
        ("cpp.flags = '\"-O2'", "unclosed quote"),
        ("cpp.compiler = []", "`compiler` is empty"),
        ("cpp.interpreter = 'x'", "no `interpreter`"),
    ] {
        let settings = toml::from_str(settings).unwrap();
        let error = Toolchain::with_cache(&settings, BuildOptions::default(), None).err().unwrap();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(toml::from_str::<LanguageSettings>("flag = '-O2'").is_err());
}

#[test]
fn folders_and_executables_are_programs() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write(
        folder,
        "several/main.cpp",
        "#include <cstdio>\nint f();\nint main() { printf(\"%d\", f()); }",
    );
    write(folder, "several/lib/f.cpp", "#include \"f.h\"\nint f() { return V; }");
    write(folder, "several/lib/f.h", "#define V 7");
    write(folder, "python/main.py", "import helper");
    write(folder, "python/helper.py", "print(7, end='')");
    write(folder, "scripts/build", "#!/bin/sh\nprintf '#!/bin/sh\\nprintf 7' > run");
    script(folder, "executable", "cat 'sum.in' > /dev/null && printf 7 > sum.out");
    write(folder, "a b;.shell", "printf 7");
    write(folder, "data/1.in", "");
    os::make_executable(&write(folder, "README", "not a program")).unwrap();

    let settings = "shell = { extensions = ['.shell'], run = 'sh {source}' }";
    let toolchain = toolchain(settings, BuildOptions::default());
    for name in ["several", "python", "scripts", "executable", "a b;.shell"] {
        assert!(toolchain.is_program(&folder.join(name)), "{name}");
        assert_eq!(output_of(&toolchain, &folder.join(name)), "7", "{name}");
    }
    assert!(
        !toolchain.is_program(&folder.join("data"))
            && !toolchain.is_program(&folder.join("README"))
    );
    let count = |name| fs::read_dir(folder.join(name)).unwrap().count();
    assert_eq!(["several", "python", "scripts"].map(count), [2, 2, 1]);
}

#[test]
fn java_takes_any_class_name() {
    let program = solution("special/any_name.java");
    let limits = Limits { memory: 128 * MIB, ..time_limit(10_000) };
    let runs = run_batch(&program, &["2 3 4", TRIGGER].map(stdin), limits);
    assert_eq!((text(&runs[0].stdout).as_str(), &runs[1].ending), ("7\n", &Ending::MemoryLimit));
}

#[test]
fn what_a_program_is_does_not_depend_on_its_path() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write(folder, "a.cx", "int main() {}");
    write(folder, "folder/main.c", "int main() {}");
    write(folder, "a.rs", "fn main() {}");
    write(folder, "a.py", "");
    script(folder, "executable", "");
    let toolchain = toolchain("c.extensions = ['c', 'cx']", BuildOptions::default());
    for (name, role, has_search_build, starts_quickly) in [
        ("a.cx", ProgramRole::Solution, true, true),
        ("a.cx", ProgramRole::Reference, false, true),
        ("folder", ProgramRole::Solution, true, true),
        ("a.rs", ProgramRole::Solution, false, true),
        ("a.py", ProgramRole::Solution, false, false),
        ("executable", ProgramRole::Solution, false, false),
    ] {
        let program = toolchain.build(&folder.join(name), role).unwrap();
        assert_eq!(program.has_search_build(), has_search_build, "{name}");
        assert_eq!(program.starts_quickly(), starts_quickly, "{name}");
    }
}

#[test]
fn the_language_table_follows_the_settings() {
    let settings = "c.extensions = ['cx']\nscript = { extensions = ['py'], run = 'x {source}' }";
    let languages = Languages::new(&toml::from_str(settings).unwrap()).unwrap();
    let names = ["a.cx", "a.c", "a.C", "a.py", "a.py3", "a.rs", "a.java", "a"];
    let expected = [
        Some("c"),
        None,
        Some("cpp"),
        Some("script"),
        Some("python"),
        Some("rust"),
        Some("java"),
        None,
    ];
    assert_eq!(names.map(|name| languages.name_of(Path::new(name))), expected);
}

#[test]
fn a_cache_entry_is_made_again_after_any_damage() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write(folder, "my value.h", "#define V 7");
    let source = write(folder, "a.c", PRINT_VALUE);
    write(folder, "scripts/run", "#!/bin/sh\nprintf 7");
    let cache = folder.join("cache");
    for damage in [
        "true",
        "find . -name program -o -name run -o -name '*.o' | xargs truncate -s 12",
        "for f in */program */run; do tr 7E 8F < $f > new && cat new > $f; done",
        "chmod -x */program */run",
        "find . -type f -delete",
        "for f in *.inputs *.lock; do rm $f && mkdir $f; done",
        "for f in *; do rm -r $f && echo > $f; done",
    ] {
        let toolchain =
            Toolchain::with_cache(&BTreeMap::new(), BuildOptions::default(), Some(&cache)).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", damage]).current_dir(cache.join("builds-1"));
        assert!(shell.status().unwrap().success(), "{damage}");
        assert_eq!(output_of(&toolchain, &source), "7", "{damage}");
        assert_eq!(output_of(&toolchain, &folder.join("scripts")), "7", "{damage}");
    }
}

/// Settings for compilers that refuse the flags that match `unknown`, in GCC's words.
fn old_compilers(folder: &Path, unknown: &str) -> String {
    let refuse = format!(
        "for flag; do case $flag in {unknown}|-ftrivial*) \
         echo \"error: unrecognized command line option '$flag'\" >&2; exit 1;; esac; done"
    );
    let c = script(folder, "old-gcc", &format!("{refuse}; exec gcc \"$@\""));
    let cpp = script(folder, "old-g++", &format!("{refuse}; exec g++ \"$@\""));
    format!("c.compiler = {c:?}\ncpp.compiler = {cpp:?}")
}

#[test]
fn an_old_compiler_gets_the_newest_standard_that_it_knows_and_shows_real_errors() {
    let gcc_9 = "-std=gnu++20";
    let gcc_5 = "-std=gnu++2?|-std=gnu++17|-std=gnu17";
    for (unknown, c_year, cpp_year) in [(gcc_9, "2017", "2020"), (gcc_5, "2011", "2017")] {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        let settings = old_compilers(folder, unknown);
        let toolchain = toolchain(&settings, BuildOptions::default());
        for (name, version, year) in
            [("a.c", "__STDC_VERSION__", c_year), ("a.cpp", "__cplusplus", cpp_year)]
        {
            let source =
                format!("#include <stdio.h>\nint main() {{ printf(\"%ld\", {version} / 100); }}");
            assert_eq!(output_of(&toolchain, &write(folder, name, source)), year);
            let message = error_of(&settings, &write(folder, name, "int main() { oops; }"));
            assert!(message.contains("oops"), "{message}");
        }
    }
}

#[test]
fn a_source_in_utf16_is_to_be_saved_as_utf8() {
    let folder = tempfile::tempdir().unwrap();
    let settings = "shell = { extensions = ['shell'], run = 'sh {source}' }";
    let little_endian: Vec<_> = "\u{feff}a b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<_> = "a b".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (name, source) in [
        ("a.c", &little_endian),
        ("a.py", &little_endian),
        ("b.py", &big_endian),
        ("a.shell", &little_endian),
    ] {
        let message = error_of(settings, &write(folder.path(), name, source));
        assert!(message.ends_with("save it as UTF-8") && message.lines().count() == 2, "{message}");
    }
}
