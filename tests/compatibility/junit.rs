//! The elements and attributes of the JUnit report, which CI systems read.

use crate::fixtures;

/// Prints a line for each element and each attribute, with its whole path. Messages are for people,
/// so their text is left out.
const OUTLINE: &str = "
import sys, xml.etree.ElementTree as tree
def outline(element, parent):
    path = f'{parent}/{element.tag}[{element.get(\"name\", \"\")}]'
    print(path)
    for name, value in element.attrib.items():
        print(path, name, '' if name == 'message' else value)
    for child in element:
        outline(child, path)
outline(tree.parse(sys.argv[1]).getroot(), '')
";

#[test]
fn every_element_and_attribute_is_kept() {
    let folder = fixtures::user_folder();
    folder.write("outline.py", OUTLINE).write("old.xml", fixtures::read("junit.xml"));
    let programs = "-s ok.c -s wrong.c -s missing.c -r ok.c";
    folder
        .duipai(&format!("run sum.spec {programs} --seed 1 --cases 100 --junit new.xml"))
        .exits(2);

    let old = folder.sh("python3 outline.py old.xml").exits(0).prints("/failure[] type ").stdout;
    let new = folder.sh("python3 outline.py new.xml").exits(0).stdout;
    for line in old.lines() {
        assert!(new.lines().any(|kept| kept == line), "no {line:?} in\n{new}");
    }
}
