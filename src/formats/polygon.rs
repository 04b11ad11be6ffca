//! Reads a package from Polygon. It may lack its generated inputs and all its answers, which are then
//! made as Polygon makes them, in a temporary folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use roxmltree::{Document, Node};

use super::data_folder::{MAX_POINTS, tool};
use super::package::Package;
use super::package_error::{bad_setting, unreadable};
use crate::case::StreamFiles;
use crate::error::Error;
use crate::files;
use crate::judge::{CheckerTrust, Protocol};
use crate::model::{
    Expectation, GeneratorCall, GroupMember, JudgingRules, ProgramSource, Remarks, ScoreGroup,
    ScoreRule, Scoring, SolutionProgram, Suite, Test, TestGenerator,
};
use crate::program::{Limits, Toolchain};
use crate::results::Grade;

const PROBLEM_FILE: &str = "problem.xml";
const MAX_XML_BYTES: u64 = 16 << 20;
const MAX_TESTS: f64 = 100_000.0;
/// The test set that a contest is judged on.
const MAIN_TEST_SET: &str = "tests";

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).is_file()
}

pub(super) fn read(root: &Path, toolchain: &Toolchain) -> Result<Package, Error> {
    let path = files::join(root, PROBLEM_FILE);
    let text = files::read_text(&path, MAX_XML_BYTES)?;
    let text = String::from_utf8_lossy(&text);
    let document = Document::parse(&text).map_err(|cause| unreadable(&path)(cause.to_string()))?;
    let reader = PolygonReader {
        root,
        path: &path,
        problem: document.root_element(),
        temporary: toolchain.temporary_folder()?,
        remarks: Remarks::default(),
    };
    reader.package(toolchain).map_err(bad_setting(&path))
}

struct PolygonReader<'a> {
    root: &'a Path,
    path: &'a Path,
    problem: Node<'a, 'a>,
    temporary: PathBuf,
    remarks: Remarks,
}

impl<'a> PolygonReader<'a> {
    fn package(mut self, toolchain: &Toolchain) -> Result<Package, String> {
        let test_set = self.test_set()?;
        self.note_unused_parts();
        let count =
            number_in(test_set, "test-count", 1.0, MAX_TESTS)?.ok_or("it has no <test-count>")?;
        let entries = below(test_set, "tests/test");
        let rules = self.rules();
        let mut tests = Vec::new();
        for at in 0..count as usize {
            let test = self.test(test_set, at + 1, entries.get(at).copied(), &rules);
            tests.push(test.map_err(|why| format!("test {}: {why}", at + 1))?);
        }
        let submissions = self.submissions(toolchain)?;
        let lacks_answers =
            tests.iter().any(|test| test.answer.as_ref().is_some_and(|it| !it.exists()));
        let main = submissions.iter().find(|it| it.is_model).map(|it| it.source.clone());
        if lacks_answers && main.is_none() {
            return Err("answers are missing, and there is no main solution to make them".into());
        }
        let suite = Suite {
            scoring: scoring_of(test_set, &entries, &tests)?,
            answer_maker: main.filter(|_| lacks_answers),
            has_accepted_solution: submissions.iter().any(|it| it.expectation.must_pass_all()),
            ..Suite::new("Polygon", tests, self.remarks)
        };
        let usual = Limits::default();
        let milliseconds = number_in(test_set, "time-limit", 1.0, 1e8)?;
        let limits = Limits {
            time: milliseconds.map_or(usual.time, |it| Duration::from_millis(it as u64)),
            memory: number_in(test_set, "memory-limit", 1.0, 1e12)?
                .map_or(usual.memory, |it| it as u64),
            ..usual
        };
        Ok(Package { submissions, ..Package::new(suite, limits) })
    }

    fn test_set(&mut self) -> Result<Node<'a, 'a>, String> {
        let all = below(self.problem, "judging/testset");
        let main = all.iter().find(|it| it.attribute("name") == Some(MAIN_TEST_SET));
        let main = *main.or(all.first()).ok_or("it has no <testset>")?;
        for other in all.into_iter().filter(|&other| other != main) {
            let name = other.attribute("name").unwrap_or_default();
            self.remarks.add_skipped(self.path, format!("the test set `{name}` is not run"));
        }
        Ok(main)
    }

    fn note_unused_parts(&mut self) {
        let skipped = [
            ("assets/checker/testset/tests/test", "the tests of the checker are not run"),
            (
                "assets/validators/validator/testset/tests/test",
                "the tests of the validator are not run",
            ),
            (
                "assets/solutions/solution/extra-tags",
                "a solution's tags for single groups are not checked",
            ),
            ("stresses/list/stress", "the stresses are not run"),
        ];
        for (place, reason) in skipped {
            if !below(self.problem, place).is_empty() {
                self.remarks.add_skipped(self.path, reason);
            }
        }
        let assets = below(self.problem, "files/resources/file/assets/asset");
        if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
            self.remarks.add_unsupported(self.path, "graders are not supported");
        }
        let runs =
            below(self.problem, "judging").into_iter().find_map(|it| it.attribute("run-count"));
        if runs.is_some_and(|count| count != "1") {
            self.remarks.add_unsupported(self.path, "running a solution twice is not supported");
        }
    }

    /// The files that the `<source>` of each node at `place` names.
    fn sources(&self, place: &str) -> Vec<PathBuf> {
        below(self.problem, place).into_iter().filter_map(|node| self.source_of(node)).collect()
    }

    fn source_of(&self, node: Node) -> Option<PathBuf> {
        Some(files::join(self.root, below(node, "source").first()?.attribute("path")?))
    }

    fn rules(&self) -> JudgingRules {
        let tools = |place| {
            Vec::from_iter(self.sources(place).iter().map(|it| tool(it, Protocol::TESTLIB)))
        };
        JudgingRules {
            validators: [tools("assets/validators/validator"), tools("assets/validator")].concat(),
            checkers: tools("assets/checker"),
            interactor: tools("assets/interactor").pop(),
            checker_trust: CheckerTrust::InPackage,
            ..JudgingRules::default()
        }
    }

    fn test(
        &self,
        test_set: Node,
        number: usize,
        entry: Option<Node>,
        rules: &JudgingRules,
    ) -> Result<Test, String> {
        let attribute = |name| entry.and_then(|entry| entry.attribute(name));
        let name = path_of(test_set, "input-path-pattern", number)?;
        let mut test = Test {
            input: files::join(self.root, &name),
            answer: Some(files::join(self.root, path_of(test_set, "answer-path-pattern", number)?)),
            name,
            streams: self.streams()?,
            is_sample: attribute("sample") == Some("true"),
            rules: rules.clone(),
            ..Test::default()
        };
        if !test.input.is_file() {
            let command = attribute("cmd").ok_or(format!("there is no file {}", test.name))?;
            let file = attribute("from-file").map(str::to_owned);
            StreamFiles { input: file.clone(), output: None }.check_names()?;
            test.generator = Some(TestGenerator { call: self.generator(command)?, file });
            test.input = self.temporary.join(number.to_string());
        }
        if !test.answer.as_ref().is_some_and(|answer| answer.is_file()) {
            test.answer = Some(self.temporary.join(format!("{number}.a")));
        }
        for validator in &mut test.rules.validators {
            let mut arguments =
                vec!["--testset", test_set.attribute("name").unwrap_or(MAIN_TEST_SET)];
            arguments.extend(attribute("group").into_iter().flat_map(|group| ["--group", group]));
            validator.arguments = arguments.into_iter().map(str::to_owned).collect();
        }
        Ok(test)
    }

    fn streams(&self) -> Result<StreamFiles, String> {
        let judging = below(self.problem, "judging");
        let file = |key, standard| {
            let name = judging.first()?.attribute(key)?;
            (!name.is_empty() && name != standard).then(|| name.to_owned())
        };
        let streams = StreamFiles {
            input: file("input-file", "stdin"),
            output: file("output-file", "stdout"),
        };
        streams.check_names().map(|()| streams)
    }

    fn generator(&self, command: &str) -> Result<GeneratorCall, String> {
        let words = shlex::split(command).unwrap_or_default();
        let (name, arguments) =
            words.split_first().ok_or(format!("`{command}` is not a command"))?;
        let executables = self.sources("files/executables/executable");
        let is_it =
            |path: &&PathBuf| [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()));
        let source =
            executables.iter().find(is_it).ok_or(format!("there is no generator {name}"))?;
        Ok(GeneratorCall { program: ProgramSource::at(source), arguments: arguments.to_vec() })
    }

    fn submissions(&mut self, toolchain: &Toolchain) -> Result<Vec<SolutionProgram>, String> {
        let mut submissions = Vec::new();
        for node in below(self.problem, "assets/solutions/solution") {
            let path = self.source_of(node).ok_or("a solution has no source")?;
            let tag = node.attribute("tag").unwrap_or_default();
            match expectation_of(tag) {
                None => self.remarks.add_skipped(&path, format!("its tag is `{tag}`")),
                Some(_) if path.exists() && !toolchain.is_program(&path) => {
                    self.remarks.add_skipped(&path, "its language is not installed or not known");
                }
                Some(expectation) => {
                    let solution = SolutionProgram::of_suite(
                        ProgramSource::at(&path),
                        files::name_of(&path),
                        expectation,
                    );
                    submissions.push(SolutionProgram { is_model: tag == "main", ..solution });
                }
            }
        }
        Ok(submissions)
    }
}

fn expectation_of(tag: &str) -> Option<Expectation> {
    use Grade::{Accepted, Crashed, Slow, Wrong};

    let (permitted, required): (&[Grade], &[Grade]) = match tag {
        "main" | "accepted" => (&[Accepted], &Grade::ALL),
        "wrong-answer" | "presentation-error" => (&[Accepted, Wrong], &[Wrong]),
        "time-limit-exceeded" => (&[Accepted, Slow], &[Slow]),
        "memory-limit-exceeded" => (&[Accepted, Crashed], &[Crashed]),
        "time-limit-exceeded-or-accepted" => (&[Accepted, Slow], &Grade::ALL),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            (&[Accepted, Slow, Crashed], &[Slow, Crashed])
        }
        "rejected" | "failed" => (&Grade::ALL, &[Wrong, Slow, Crashed]),
        _ => return None,
    };
    Some(Expectation::of_grades(permitted, required))
}

/// `None` if no test is worth anything. Tests without a group are summed.
fn scoring_of(test_set: Node, entries: &[Node], tests: &[Test]) -> Result<Option<Scoring>, String> {
    let mut subtasks: Vec<(&str, Vec<(&str, f64)>)> = Vec::new();
    for (entry, test) in entries.iter().zip(tests) {
        let group = entry.attribute("group").unwrap_or_default();
        let member = (test.name.as_str(), points_of(*entry)?.unwrap_or(0.0));
        match subtasks.iter_mut().find(|(name, _)| *name == group) {
            Some((_, members)) => members.push(member),
            None => subtasks.push((group, vec![member])),
        }
    }
    let declared = below(test_set, "groups/group");
    let mut groups = Vec::new();
    for (name, members) in &subtasks {
        let node = declared.iter().copied().find(|it| it.attribute("name") == Some(name));
        let sum = members.iter().map(|(_, points)| points).sum();
        let mut group = match node
            .filter(|it| it.attribute("points-policy") == Some("complete-group"))
        {
            Some(node) => {
                let names: Vec<_> = members.iter().map(|(test, _)| (*test).to_owned()).collect();
                ScoreGroup::of_equal_tests(
                    name,
                    points_of(node)?.unwrap_or(sum),
                    ScoreRule::Min,
                    &names,
                )
            }
            None => {
                let members = members.iter().map(|&(test, points)| GroupMember::test(test, points));
                ScoreGroup::subtask(name, sum, ScoreRule::Sum, members.collect())
            }
        };
        for dependency in node.map(|it| below(it, "dependencies/dependency")).unwrap_or_default() {
            group.dependencies.extend(dependency.attribute("group").map(str::to_owned));
        }
        groups.push(group);
    }
    let scoring = Scoring::of_subtasks(groups)?;
    Ok((scoring.root.full_score > Some(0.0)).then_some(scoring))
}

fn points_of(node: Node) -> Result<Option<f64>, String> {
    node.attribute("points").map(|text| number(text, "points", 0.0, MAX_POINTS)).transpose()
}

/// The elements that a path such as `tests/test` leads to.
fn below<'a, 'text>(node: Node<'a, 'text>, path: &str) -> Vec<Node<'a, 'text>> {
    let mut nodes = vec![node];
    for name in path.split('/') {
        nodes = nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(name)).collect();
    }
    nodes
}

fn number_in(node: Node, name: &str, least: f64, most: f64) -> Result<Option<f64>, String> {
    let element = below(node, name).pop();
    element.map(|it| number(it.text().unwrap_or_default(), name, least, most)).transpose()
}

fn number(text: &str, name: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("{name}: expected a number from {least} to {most}, not `{text}`"))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn path_of(test_set: Node, element: &str, number: usize) -> Result<String, String> {
    let pattern = below(test_set, element).first().and_then(Node::text).unwrap_or_default();
    let filled = || {
        let (start, rest) = pattern.trim().split_once('%')?;
        let (width, end) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{start}{number:0width$}{end}"))
    };
    filled().ok_or_else(|| format!("<{element}> must be like `tests/%02d`"))
}
