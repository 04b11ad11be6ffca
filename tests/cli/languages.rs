//! The languages that work once their compilers are installed.

use crate::sandbox::Sandbox;

/// Each prints the sum of the array, plus `FAULT` if it has three values.
const PROGRAMS: [(&str, &str); 6] = [
    (
        "go",
        "package main\nimport \"fmt\"\nfunc main() { var n, a, s int64; fmt.Scan(&n)\n\
         for i := n; i > 0; i-- { fmt.Scan(&a); s += a }\nif n == 3 { s += FAULT }\nfmt.Println(s) }\n",
    ),
    (
        "kt",
        "fun main() { val n = readln().toInt()\n\
         println(readln().split(' ').sumOf { it.toLong() } + if (n == 3) FAULT else 0) }\n",
    ),
    (
        "cs",
        "using System; using System.Linq; class P { static void Main() { var n = Console.ReadLine();\n\
         Console.WriteLine(Console.ReadLine().Split(' ').Sum(long.Parse) + (n == \"3\" ? FAULT : 0)); } }\n",
    ),
    (
        "pas",
        "var n, i: longint; a, s: int64;\nbegin read(n); s := 0;\n\
         for i := 1 to n do begin read(a); s := s + a end;\nif n = 3 then s := s + FAULT; writeln(s) end.\n",
    ),
    (
        "js",
        "const [n, ...a] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/).map(Number);\n\
         console.log(a.reduce((s, x) => s + x, n == 3 ? FAULT : 0));\n",
    ),
    (
        "hs",
        "main = do\n  n:a <- map read . words <$> getContents\n  \
         print (sum a + if n == 3 then FAULT else 0 :: Integer)\n",
    ),
];

#[test]
#[ignore = "needs go, kotlinc, mcs, mono, fpc, node and ghc; `make test-languages` runs it"]
fn each_language_is_judged_with_no_setting() {
    let sandbox = Sandbox::sum();
    for (extension, source) in PROGRAMS {
        let run = |name: &str, fault| {
            sandbox.write(&format!("{name}.{extension}"), source.replace("FAULT", fault));
            format!(
                "run sum.spec -s '{name}.{extension}' -r ok.c --seed 1 --cases 40 --corpus {extension}"
            )
        };
        assert_eq!(sandbox.report(&run("my sum", "0"), 0)["compared"], 40, "{extension}");
        assert_eq!(sandbox.finding(&run("wrong", "1"))["input"], "3\n0 0 0\n", "{extension}");
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let sandbox = Sandbox::sum();
    sandbox.write("a.hs", "main = pure ()\n");
    let ran = sandbox.sh("own=$(command -v duipai); PATH=/nowhere $own run sum.spec -s a.hs");
    ran.exits(2).complains("ghc");
}
