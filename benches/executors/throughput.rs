//! Cases a second in each language, beside a bash loop.

use crate::workbench::Workbench;

const SECONDS: u32 = 10;
/// The loop has nothing to warm up, so it needs less time.
const LOOP_SECONDS: u32 = 3;

struct Row {
    name: &'static str,
    /// A script that makes what the other two need. The row is left out if it fails.
    setup: &'static str,
    arguments: &'static str,
    /// What the loop does with the file `in`.
    body: &'static str,
}

const CPP: Row = Row {
    name: "C++",
    setup: "c++ -O2 -o fast fast.cpp; c++ -O2 -o other other.cpp",
    arguments: "small.spec -s fast.cpp -r other.cpp",
    body: "./fast <in >out; ./other <in >ans; diff out ans",
};

// The interpreter is linked to, since a version manager's shim would slow the loop down unfairly.
const PYTHON: Row = Row {
    name: "Python",
    setup: "ln -sf \"$(python3 -c 'import sys; print(sys.executable)')\" python",
    arguments: "small.spec -s fast.py -r other.py",
    body: "./python fast.py <in >out; ./python other.py <in >ans; diff out ans",
};

const ROWS: [Row; 12] = [
    CPP,
    Row {
        name: "C++ that fills a sieve to 1e7 first",
        setup: "for name in fast other; do cat sieve.h $name.cpp >sieve-$name.cpp; c++ -O2 -o sieve-$name sieve-$name.cpp; done",
        arguments: "small.spec -s sieve-fast.cpp -r sieve-other.cpp",
        body: "./sieve-fast <in >out; ./sieve-other <in >ans; diff out ans",
    },
    Row {
        name: "C++ with `freopen` and 100 MB of globals",
        setup:
            "(echo '#define BULKY'; cat fast.cpp) >bulky.cpp; ln -sf in sum.in; ln -sf out sum.out
                c++ -O2 -o bulky bulky.cpp; c++ -O2 -o other other.cpp",
        arguments: "small.spec -s bulky.cpp -r other.cpp",
        body: "./bulky; ./other <in >ans; diff out ans",
    },
    Row {
        name: "C++, `--executor fork`",
        arguments: "small.spec -s fast.cpp -r other.cpp --executor fork",
        ..CPP
    },
    Row {
        name: "C++, `--executor fresh`",
        arguments: "small.spec -s fast.cpp -r other.cpp --executor fresh",
        ..CPP
    },
    Row {
        name: "C++, interactive, up to ten questions",
        setup: "c++ -O2 -o guesser guesser.cpp; c++ -O2 -o interactor interactor.cpp; mkfifo pipe",
        arguments: "secret.spec -s guesser.cpp --interactor interactor.cpp",
        body: "./guesser <pipe | ./interactor in >pipe",
    },
    Row {
        name: "Rust",
        setup: "rustc -O run.rs",
        arguments: "small.spec -s run.rs -r run.rs",
        body: "./run <in >out; ./run <in >ans; diff out ans",
    },
    PYTHON,
    Row {
        name: "Python with numpy",
        arguments: "small.spec -s arrays.py -r arrays.py",
        body: "./python arrays.py <in >out; ./python arrays.py <in >ans; diff out ans",
        ..PYTHON
    },
    Row {
        name: "PyPy",
        setup: "pypy3 --version",
        arguments: "small.spec -s fast.py -r other.py --pypy",
        body: "pypy3 fast.py <in >out; pypy3 other.py <in >ans; diff out ans",
    },
    Row {
        name: "Java",
        setup: "javac Run.java",
        arguments: "small.spec -s Run.java -r Run.java",
        body: "java Run <in >out; java Run <in >ans; diff out ans",
    },
    Row {
        name: "Kotlin",
        setup: "kotlinc -include-runtime -d run.jar run.kt",
        arguments: "small.spec -s run.kt -r run.kt",
        body: "java -jar run.jar <in >out; java -jar run.jar <in >ans; diff out ans",
    },
];

pub fn print_table(bench: &Workbench, is_wanted: impl Fn(&str) -> bool) {
    println!(
        "| Programs | Executor | duipai, cases/s | bash loop | Ratio |\n|---|---|--:|--:|--:|"
    );
    for Row { name, setup, arguments, body } in ROWS.into_iter().filter(|row| is_wanted(row.name)) {
        if let Err(reason) = bench.try_bash(setup) {
            println!("| {name} | not measured: {} | | | |", reason.trim());
            continue;
        }
        // A first campaign fills the build cache.
        bench.campaign(&format!("{arguments} --cases 20"), SECONDS);
        let (rate, executor) = bench.campaign(&format!("{arguments} --jobs 1"), SECONDS);
        let baseline = bench.bash_loop(body, LOOP_SECONDS);
        println!("| {name} | {executor} | {rate:.0} | {baseline:.1} | {:.1} |", rate / baseline);
    }
}

/// Both ways round, as the machine's speed drifts.
pub fn print_gain_of_two_jobs(bench: &Workbench) {
    let rate = |jobs| bench.campaign(&format!("{} --jobs {jobs}", CPP.arguments), SECONDS / 2).0;
    let [one, two, two_again, one_again] = [1, 2, 2, 1].map(rate);
    println!("Two jobs against one: {:.2}", (two + two_again) / (one + one_again));
}
