//! The JUnit report that CI servers read: one suite, with a test case per scenario.

use super::report::{Report, Status, count};

pub fn render(reports: &[Report], wall_s: f64) -> String {
    let totals = format!(
        r#"name="farhold" tests="{}" failures="{}" errors="{}" time="{wall_s:.3}""#,
        reports.len(),
        count(reports, Status::Failed),
        count(reports, Status::BadInput)
    );
    let cases: String = reports.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(report: &Report) -> String {
    let mut inside = String::new();
    let problems = [
        ("failure", &report.failures[..]),
        ("error", report.error.as_slice()),
    ];
    for (tag, lines) in problems {
        if let Some(first) = lines.first() {
            let (first, all) = (escaped(first), escaped(&lines.join("\n")));
            inside += &format!("      <{tag} message=\"{first}\">{all}</{tag}>\n");
        }
    }
    if !report.warnings.is_empty() {
        let all = escaped(&report.warnings.join("\n"));
        inside += &format!("      <system-out>{all}</system-out>\n");
    }
    let (name, file) = (escaped(&report.name), escaped(&report.file));
    format!(
        "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" assertions=\"{}\" \
         time=\"{:.3}\">\n{inside}    </testcase>\n",
        report.expectations.len(),
        report.wall_s
    )
}

/// `text` as XML character data. What XML cannot hold at all becomes the replacement character.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\n' | '\t' => out.push(letter),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(letter),
        }
    }
    out
}
