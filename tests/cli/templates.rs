//! The programs that `init` writes: each works as it is, and catches a planted bug.

use crate::sandbox::{Sandbox, USER_SETTINGS};

const LANGUAGES: [(&str, &str); 2] = [("cpp", "cpp"), ("python", "py")];
const RUN: &str = "run --seed 1 --cases 20 --size tiny,small --shrink-time 1s";

fn plant(sandbox: &Sandbox, file: &str, right: &str, wrong: &str) {
    let source = sandbox.read(file);
    assert!(source.contains(right), "{source}");
    sandbox.write(file, source.replace(right, wrong));
}

#[test]
fn the_checker_and_the_generator_work_in_each_language() {
    for (language, extension) in LANGUAGES {
        let sandbox = Sandbox::empty();
        sandbox.duipai(&format!("init --with checker,generator --language {language}")).exits(0);
        assert_eq!(sandbox.report(RUN, 0)["compared"], 20);
        plant(&sandbox, &format!("solution.{extension}"), "ending_here = 0", "ending_here = 1");
        sandbox.duipai(RUN).exits(1).prints(", found ").prints(&format!("+gen.{extension}@"));
    }
}

#[test]
fn the_interactor_works_in_each_language() {
    for (language, extension) in LANGUAGES {
        let sandbox = Sandbox::empty();
        sandbox.duipai(&format!("init --with interactor,generator --language {language}")).exits(0);
        assert_eq!(sandbox.report(RUN, 0)["compared"], 20);
        plant(&sandbox, &format!("solution.{extension}"), "low = middle + 1", "low = middle");
        sandbox.duipai(RUN).exits(1).prints("too many questions");
    }
}

#[test]
fn the_users_template_is_used_and_an_existing_file_is_kept() {
    let sandbox = Sandbox::empty();
    sandbox.write(USER_SETTINGS, "[templates]\nsolution = \"mine.rs\"\n");
    sandbox.write(".config/mine.rs", "fn main() {}\r\n").duipai("init a").exits(0);
    assert_eq!(sandbox.list("a"), ["duipai.toml", "input.spec", "solution.rs"]);
    assert_eq!(sandbox.read("a/solution.rs"), "fn main() {}\r\n");

    let config = sandbox.read("a/duipai.toml");
    sandbox.write("a/gen.cpp", "mine");
    let ran = sandbox.duipai("init a --with checker,generator").exits(0);
    ran.prints("put in duipai.toml: checker = \"checker.cpp\"").prints("kept  a/gen.cpp");
    assert_eq!([sandbox.read("a/duipai.toml"), sandbox.read("a/gen.cpp")], [config, "mine".into()]);
}
