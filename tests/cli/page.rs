//! `--html`.

use crate::judges::lemon_contest;
use crate::sandbox::{QUICK, Sandbox};

#[track_caller]
fn has_all(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part:?} in\n{page}");
    }
    for markup in ["<script", "<b>\"", "src=", "http://", "https://"] {
        assert!(!page.contains(markup), "{markup:?} in\n{page}");
    }
}

#[test]
fn a_contest_has_its_scoreboard_its_matrix_and_its_plot() {
    let sandbox = lemon_contest();
    sandbox.duipai("check c --html page.html").exits(1);
    let parts = [
        "<th>amy</th><td>100</td><td>100</td><td>200</td>",
        "=1+&lt;b&gt;&quot;",
        "WA <b>20</b>",
        "limit 1 s",
        "<circle",
    ];
    has_all(&sandbox.read("page.html"), &parts);
}

#[test]
fn a_search_has_its_finding_with_a_diff_and_so_have_merged_shards() {
    let sandbox = Sandbox::sum();
    sandbox.program("markup.c", "if (n == 2) puts(\"</pre><script>alert(1)</script>\");");
    sandbox
        .duipai(&format!(
            "run sum.spec -s markup.c -r ok.c {QUICK} --html page.html --json > 1.json"
        ))
        .exits(1);
    sandbox.duipai("merge 1.json --html merged.html").exits(1);
    for page in ["page.html", "merged.html"] {
        has_all(
            &sandbox.read(page),
            &["+ &lt;/pre&gt;&lt;script&gt;", "#finding-0", "<circle", "limit 2 s"],
        );
    }
    sandbox.duipai("run nope.spec --html page.html").exits(2);
    has_all(&sandbox.read("page.html"), &["nope.spec"]);
}
