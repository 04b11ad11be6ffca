//! The warm JVM: how its cases end, and when it is given up.

use super::*;

#[test]
fn a_case_ends_as_in_a_new_jvm_and_harms_no_later_one() {
    let program = solution("special/endings.java");
    let limits = Limits { memory: 256 * MIB, ..Limits::default() };
    run_batch(&program, &[stdin("1 2"); 3], limits);
    for (input, ending) in [
        ("1 11", Ending::Exited(1)),
        ("1 13", Ending::Exited(3)),
        ("1 15", Ending::MemoryLimit),
        ("1 17", Ending::TimeLimit),
    ] {
        assert_eq!(run_batch(&program, &[stdin(input)], limits)[0].ending, ending);
        assert_eq!(outputs(&run_batch(&program, &[stdin("1 4")], limits)), ["4\n"]);
    }
    assert_eq!((program.executor(), program.notes()), (Executor::Jvm, vec![]));

    assert_eq!(outputs(&run_batch(&program, &[stdin("1 19")], limits)), ["19\n"]);
    assert_eq!(program.executor(), Executor::Fresh);
    assert_noted(&program, "the program leaves a thread running");
}

#[test]
fn a_program_that_could_change_the_jvm_for_good_is_not_served() {
    let folder = tempfile::tempdir().unwrap();
    let source = "class A { public static void main(String[] args) { \
                  System.out.print(System.setProperty(\"a\", args[0])); } }";
    let program =
        build(&write(folder.path(), "a.java", source), ProgramRole::Tool, Some(Executor::Jvm));
    let request = Request { args: &["b".to_owned()], ..Request::default() };
    assert_eq!(outputs(&run_batch(&program, &[request; 2], Limits::default())), ["null"; 2]);
    assert_noted(&program, "the program uses java.lang.System.setProperty");
}

#[test]
fn a_set_whose_order_a_jvm_draws_once_is_not_served() {
    let folder = tempfile::tempdir().unwrap();
    let source = "class A { public static void main(String[] args) { \
                  System.out.print(java.util.Set.of(1, 2, 3).size()); } }";
    let program =
        build(&write(folder.path(), "a.java", source), ProgramRole::Tool, Some(Executor::Jvm));
    assert_eq!(outputs(&run_batch(&program, &[stdin("")], Limits::default())), ["3"]);
    assert_noted(&program, "the program uses java.util.Set.of");
}

#[test]
fn the_stack_of_a_thread_counts_as_memory() {
    let folder = tempfile::tempdir().unwrap();
    let source = "class A { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); } \
                  public static void main(String[] args) { \
                  int n = new java.util.Scanner(System.in).nextInt(); \
                  new Thread(null, () -> f(n), \"\", 1 << 30).start(); } }";
    let program = build(&write(folder.path(), "a.java", source), ProgramRole::Solution, None);
    let limits = Limits { memory: 64 * MIB, time: Duration::from_secs(60), ..Limits::default() };
    let requests = ["00000001", "00000001", "00000001", "00000001", "20000000"].map(stdin);
    let runs = run_batch(&program, &requests, limits);
    assert_eq!(runs[3].ending, Ending::Exited(0));
    assert_eq!(runs[4].ending, Ending::MemoryLimit);
}

#[test]
fn an_audit_catches_what_is_left_in_the_jvm() {
    let folder = tempfile::tempdir().unwrap();
    let source = "class A { public static void main(String[] args) { \
                  System.out.print(new Thread().getName() + args.length); } }";
    let program = build(&write(folder.path(), "a.java", source), ProgramRole::Solution, None);
    let runs = run_batch(&program, &[stdin(""); 4], Limits::default());
    assert_eq!(outputs(&runs), ["Thread-00"; 4]);
    assert_noted(&program, "a fresh process gave a different result");
}

#[test]
#[ignore = "needs kotlinc, and takes half a minute; `make test-languages` runs it"]
fn kotlin_has_new_static_state_for_each_case() {
    let folder = tempfile::tempdir().unwrap();
    let source = "var sum = 0L\nfun main() {\n readLine()\n \
                  readLine()!!.split(' ').forEach { sum += it.toLong() }\n println(sum)\n \
                  kotlin.system.exitProcess(0)\n}";
    let program = build(&write(folder.path(), "my sum.kt", source), ProgramRole::Solution, None);
    let cases = [30, 1, 5, 30, 2, 2].map(case);
    let requests = cases.each_ref().map(|(input, _)| stdin(input));
    let runs = run_batch(&program, &requests, Limits::default());
    assert_eq!(outputs(&runs), cases.each_ref().map(|(_, sum)| sum.as_str()));
    assert_eq!((program.executor(), program.notes()), (Executor::Jvm, vec![]));
}
