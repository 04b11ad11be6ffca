//! `listen`, with requests as the Competitive Companion extension sends them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, USER_SETTINGS, with_slashes};

const FROM_EXTENSION: &str = "Content-Type: application/json\r\nOrigin: moz-extension://1f0c\r\n";

struct Listener {
    process: Child,
    lines: BufReader<ChildStdout>,
    address: String,
}

impl Listener {
    fn start(sandbox: &Sandbox) -> Self {
        let mut process = sandbox.start("listen in --port 0");
        let lines = BufReader::new(process.stdout.take().unwrap());
        let mut listener = Self { process, lines, address: String::new() };
        listener.address = listener.next_line().split([' ', ';']).nth(2).unwrap().to_owned();
        assert!(listener.address.starts_with("127.0.0.1:"));
        listener
    }

    fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.lines.read_line(&mut line).unwrap();
        with_slashes(line)
    }

    /// Returns the status code.
    fn request(&self, headers: &str, length: usize, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!("POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let _ = stream.shutdown(Shutdown::Write);
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    }

    /// Returns what it prints of the problem.
    fn send(&mut self, problem: &Value) -> String {
        let body = problem.to_string();
        assert_eq!(self.request(FROM_EXTENSION, body.len(), &body), "200");
        self.next_line()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn problem(name: &str, contest_size: u32) -> Value {
    json!({
        "name": name, "group": "Judge - Round 1", "url": format!("https://judge.example/{name}"),
        "interactive": false, "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{"input": "3\n7 8 9\n", "output": "24\n"}, {"input": "1\n5\n", "output": "5\n"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "batch": {"id": "1f0c", "size": contest_size},
    })
}

#[test]
fn a_contest_becomes_folders_that_are_ready_to_test() {
    let sandbox = Sandbox::empty();
    sandbox
        .write(USER_SETTINGS, "[templates]\nsolution = \"mine.c\"\n")
        .program(".config/mine.c", "");
    let mut listener = Listener::start(&sandbox);
    for name in ["A. Sum", "B. 求和"] {
        assert!(listener.send(&problem(name, 2)).contains("2 samples"));
    }
    assert_eq!(sandbox.list("in/Judge-Round-1"), ["A-Sum", "B-求和"]);
    let folder = "in/Judge-Round-1/A-Sum";
    assert_eq!(sandbox.list(folder), ["duipai.toml", "input.spec", "samples", "solution.c"]);
    sandbox
        .sh(&format!("cd {folder} && duipai test"))
        .exits(0)
        .prints("samples/2.in  passed")
        .prints("of 1.5 s");
    sandbox.duipai(&format!("config {folder}")).exits(0).prints("memory-limit = \"256M\"");
}

#[test]
fn nothing_is_overwritten_and_nothing_leaves_the_folder() {
    let sandbox = Sandbox::empty();
    sandbox.sh("mkdir in elsewhere && ln -s ../elsewhere in/Judge-Round-1").exits(0);
    let mut listener = Listener::start(&sandbox);
    listener.send(&problem("A", 1));
    sandbox.write("in/A/samples/1.in", "mine");
    assert!(listener.send(&problem("A", 1)).starts_with("kept"));
    assert!(listener.send(&problem("A.", 1)).starts_with("wrote in/A-2:"));
    assert_eq!(sandbox.read("in/A/samples/1.in"), "mine");

    listener.send(&problem("../../x\nchecker = 'y'", 2));
    assert_eq!(sandbox.list("."), ["elsewhere", "in"]);
    assert!(sandbox.list("elsewhere").is_empty());
    let shown = sandbox.duipai("config in/Judge-Round-1-2/x-checker-y").exits(0).stdout;
    assert!(!shown.lines().any(|line| line.starts_with("checker")), "{shown}");
}

#[test]
fn an_interactive_problem_cannot_pass_without_an_interactor() {
    let sandbox = Sandbox::empty();
    let mut interactive = problem("A", 1);
    interactive["interactive"] = true.into();
    Listener::start(&sandbox).send(&interactive);
    assert_eq!(sandbox.list("in/A"), ["dialogues", "duipai.toml", "input.spec"]);
    sandbox.program("in/A/a.c", "").duipai("run in/A").exits(2).complains("interactor.cpp");
}

#[test]
fn bad_requests_are_refused_and_it_goes_on() {
    let sandbox = Sandbox::empty();
    let mut listener = Listener::start(&sandbox);
    let _idle = TcpStream::connect(&listener.address).unwrap();
    let body = problem("A", 1).to_string();
    let from_page = "Content-Type: application/json\r\nOrigin: https://page.example\r\n";
    assert_eq!(listener.request(from_page, body.len(), &body), "403");
    assert_eq!(listener.request("Content-Type: text/plain\r\n", body.len(), &body), "400");
    assert_eq!(listener.request(FROM_EXTENSION, 1 << 30, ""), "413");
    assert_eq!(listener.request(FROM_EXTENSION, body.len() + 1, &body), "400");
    assert_eq!(listener.request(FROM_EXTENSION, 2, "{}"), "400");
    listener.send(&problem("B", 1));
    assert_eq!(sandbox.list("in"), ["B"]);
}
