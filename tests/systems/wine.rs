//! What only Windows does, and what a test can only set up under Wine: a code page, folders of installed
//! programs, and a Ctrl-C. `make test-windows` runs these.

use crate::sandbox::{Ran, Sandbox, mentions, text, wait_until, with_slashes};

/// Runs `lines` as a batch file.
fn in_cmd(sandbox: &Sandbox, lines: &str) -> Ran {
    sandbox.write(
        "lines.bat",
        format!("@echo off\n{lines}\nexit %errorlevel%\n").replace('\n', "\r\n"),
    );
    sandbox.sh("wine cmd /c lines.bat")
}

#[test]
#[ignore = "needs Wine"]
fn a_reproduce_line_works_in_cmd_and_in_powershell() {
    let sandbox = Sandbox::sum();
    sandbox.write("my (1) & co/sum.spec", sandbox.read("sum.spec"));
    sandbox.program("my (1) & co/ok.c", "").program("@a.c", "sum += n == 2;");
    let run = "run 'my (1) & co/sum.spec' -r 'my (1) & co/ok.c' -s @a.c --tolerance 1e-9";
    let finding = sandbox.finding(&format!("{run} --seed 1 --cases 100 --size tiny"));
    let reproduce = text(&finding["reproduce"]);
    in_cmd(&sandbox, reproduce).exits(1).prints("wrong-answer");
    sandbox.write("line.ps1", format!("{reproduce}\nexit $LASTEXITCODE\n"));
    sandbox.sh("pwsh -NoProfile -File line.ps1").exits(1).prints("wrong-answer");
}

#[test]
#[ignore = "needs Wine"]
fn gbk_is_shown_as_text_and_compared_as_bytes() {
    let sandbox = Sandbox::empty();
    sandbox.write("t/1.in", "1\n").write("t/1.ans", b"\xb6\xd4\n");
    let printing = |bytes| format!("#include <stdio.h>\nint main(void) {{ puts(\"{bytes}\"); }}\n");
    sandbox.write("对.c", printing(r"\xb6\xd4")).write("错.c", printing(r"\xb4\xed"));
    sandbox.write("utf8.c", printing("对"));
    let check = |program| sandbox.sh(&format!("LC_ALL=zh_CN.UTF-8 duipai check t -s {program}"));
    check("对.c").exits(0);
    check("错.c").exits(1).prints(r#"expected "对", got "错""#);
    check("utf8.c").exits(1).prints(r#""对" in the system's code page, got "对" in UTF-8"#);
}

#[test]
#[ignore = "needs Wine"]
fn compilers_are_found_where_they_install() {
    let sandbox = Sandbox::empty();
    // The shared drive C: has a compiler already, so this is a second Wine with only the system's folder.
    let new_wine = r#"mkdir drive_c && ln -s "$WINEPREFIX/drive_c/windows" drive_c &&
        cp -a "$WINEPREFIX"/*.reg "$WINEPREFIX/.update-timestamp" "$WINEPREFIX/dosdevices" ."#;
    sandbox.sh(new_wine).exits(0);
    // Each is newer than the one before, and so takes its place.
    for folder in [
        r"Program Files (x86)\Dev-Cpp\MinGW64\bin",
        r"Program Files (x86)\Embarcadero\Dev-Cpp\TDM-GCC-64\bin",
        r"Program Files\RedPanda-Cpp\mingw64\bin",
        r"msys64\ucrt64\bin",
    ] {
        sandbox.write(&format!("drive_c/{}/g++.exe", folder.replace('\\', "/")), "");
        let config = sandbox.sh("WINEPREFIX=$PWD duipai config").exits(0);
        config.prints(&with_slashes(format!(r"C:\{folder}\g++.exe")));
    }
}

#[test]
#[ignore = "needs Wine"]
fn what_an_old_compiler_lacks_is_said_once() {
    let sandbox = Sandbox::sum();
    let run = |solution: &str| {
        let flags = "-r ok.c --seed 1 --cases 20 --size tiny";
        sandbox.program(solution, &format!("/* {solution} */"));
        in_cmd(
            &sandbox,
            &format!("set DUIPAI_CACHE=cache\nduipai run sum.spec -s {solution} {flags}"),
        )
    };
    run("first.c").exits(0).complains("uninitialised memory is not filled");
    let again = run("second.c").exits(0);
    assert!(!again.stderr.contains("filled"), "{}", again.stderr);
}

#[test]
#[ignore = "needs Wine"]
fn ctrl_c_ends_a_search_with_its_summary() {
    let sandbox = Sandbox::sum();
    let started = sandbox.path("started");
    sandbox.program("a.c", &format!("fclose(fopen({started:?}, \"w\"));"));
    let search = sandbox.start("run sum.spec -s a.c -r ok.c --time 10m --json");
    wait_until("the solution runs", || started.exists());
    // Wine turns this signal into a Ctrl-C.
    sandbox.sh(&format!("kill -INT {}", search.id())).exits(0);
    let ended = Ran::from(search.wait_with_output().unwrap()).exits(2);
    assert_eq!(ended.json()["interrupted"], true);
}

#[test]
#[ignore = "needs Wine"]
fn python_is_tested_though_it_prints_crlf() {
    let sandbox = Sandbox::sum();
    sandbox.write("a.py", "n = int(input())\nprint(sum(map(int, input().split())) + (n == 2))\n");
    let finding =
        sandbox.finding("run sum.spec -s a.py -r ok.c --exact --seed 1 --cases 20 --size tiny");
    mentions(&finding["input"], "2\n0 0\n");
}
