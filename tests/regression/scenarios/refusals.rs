//! A faulty scenario is refused with its file, line, key and cause.

use super::parse;

const GOOD: &str = "seconds = 2
[[box]]
name = 'floor'
centre = [0, -0.5, 0]
size = [9, 1, 9]
[[mesh]]
vertices = [[0, 0, 0], [0, 0, 1], [1, 0, 0], [2, 0, 0]]
triangles = [[0, 1, 2]]
[[ship]]
name = 'tug'
layout = '../layouts/courier_22.json'
position = [0, 50, 0]
[[character]]
name = 'ada'
seat = 'tug'
[[at]]
time = 1
who = 'ada'
walk = 4
[[at]]
who = 'tug'
time = 1.5
lose_thruster = 21
[[expect]]
value = 'y'
during = [0, 2]
min = 1
max = 99
who = 'floor'
[site]
kind = 'planet'
";

/// Each row is text of the good file, what it becomes, and the start of the error from its line on.
/// A semicolon in the new text is a line break.
const FAULTS: &str = "
seconds = 2      | seconds = -2     | 1:11: seconds: is -2, must be above 0
seconds = 2      | seconds = 1e9    | 1:11: seconds: is 1000000000, must be from
seconds = 2      | secnds = 2       | 1:1: secnds: unknown key `secnds`; did you mean `seconds`?
[9, 1, 9]        | [9, 0, 9]        | 5:12: box[0].size[1]: is 0, must be from 0.0001 to
[9, 1, 9]        | [9, 1]           | 5:8: box[0].size: invalid length 2, expected three numbers
[9, 1, 9]        | [9, nan, 9]      | 5:12: box[0].size[1]: is NaN
[9, 1, 9]        | [900, 1, 9];mass = 1 | 2:1: box[0]: is over 500 m across
name = 'floor'   | mass = 0         | 3:8: box[0].mass: is 0, must be above 0
name = 'floor'   | bounce = 1       | 3:10: box[0].bounce: needs a `mass`
name = 'floor'   | name = 'tug'     | 3:8: box[0].name: `tug` is already the name of a ship
name = 'floor'   | name = ' '       | 3:8: box[0].name: is empty
[[0, 1, 2]]      | [[0, 1, 4]]      | 8:14: mesh[0].triangles[0]: uses vertex 4, but there are 4
[[0, 1, 2]]      | [[0, 2, 3]]      | 8:14: mesh[0].triangles[0]: has no area
[[0, 1, 2]]      | [[0, 1, 2, 3]]   | 8:14: mesh[0].triangles[0]: must be three vertex numbers
[[0, 1, 2]]      | [[0, 1, -2]]     | 8:21: mesh[0].triangles[0][2]: is -2, must be 0 or more
courier_22       | missing          | 11:10: ship[0].layout:
layout = '../layouts/courier_22.json' | blueprint = 'landr' | 11:13: ship[0].blueprint: unknown built-in blueprint `landr`; did you mean `lander`?
[0, 50, 0]       | [0, 5e13, 0]     | 12:12: ship[0].position: holds 50000000000000
seat = 'tug'     | seat = 'tgu'     | 15:8: character[0].seat: unknown name `tgu`; did you mean `tug`?
seat = 'tug'     | seat = 'floor'   | 15:8: character[0].seat: `floor` is fixed scenery, not a ship
seat = 'tug'     | heading = 3      | 13:1: character[0]: needs a `position` or a `seat`
time = 1.5       | time = 2.5       | 22:8: at[1].time: 2.5 s is after the run ends, at 2 s
who = 'ada'      | who = 'Ada'      | 18:7: at[0].who: unknown name `Ada`; did you mean `ada`?
walk = 4         | walk = 51        | 19:8: at[0].walk: is 51, must be from -50 to 50
walk = 4         | fly = [0, 1, 0]  | 19:7: at[0].fly: is an order for a ship, and `ada` is a character
walk = 4         | stance = 'croch' | 19:10: at[0].stance: unknown value `croch`; did you mean `crouch`?
walk = 4         | warp = 0         | 19:8: at[0].warp: is 0, must be from 1 to 10000
walk = 4         | # walk = 4       | 16:1: at[0]: gives no order
thruster = 21    | thruster = 22    | 23:17: at[1].lose_thruster: is 22, but `tug` has 22
lose_thruster = 21 | autopilot = 'lnd' | 23:13: at[1].autopilot: unknown order or body `lnd`; did you mean `land`?
value = 'y'      | value = 'sped'   | 25:9: expect[0].value: unknown value `sped`; did you mean `speed`?
value = 'y'      | value = 'fuel'   | 25:9: expect[0].value: `floor` is fixed scenery, which has no `fuel`
during = [0, 2]  | during = [2, 1]  | 26:10: expect[0].during: starts at 2 s, after it ends at 1 s
during = [0, 2]  | during = [0, 3]  | 26:10: expect[0].during: 3 s is after the run ends
during = [0, 2]  | during = [0.001, 0.002] | 26:10: expect[0].during: holds no tick
during = [0, 2]  | # no time        | 24:1: expect[0]: needs a `time` or a `during`
max = 99         | time = 1         | 26:10: expect[0].during: give `time` or `during`, not both
min = 1          | min = 100        | 27:7: expect[0].min: is 100, above the `max` of 99
kind = 'planet'  | kind = 'plant'   | 31:8: site.kind: unknown value `plant`; did you mean `planet`?
kind = 'planet'  | latitude = 91    | 31:12: site.latitude: is 91, must be from -90 to 90
kind = 'planet'  | day = 0.01       | 31:7: site.day: is 0.01, must be 0 or at least 1
";

#[test]
fn each_fault_is_named_with_its_place() {
    parse(GOOD).unwrap();
    let mut wrong = Vec::new();
    for row in FAULTS.trim().lines() {
        let [good, bad, said] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let error = parse(&GOOD.replacen(good, &bad.replace(';', "\n"), 1))
            .expect_err(row)
            .to_string();
        if !error.contains(&format!("made.toml:{said}")) {
            wrong.push(format!("{bad} gave {error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn file_cut_off_anywhere_never_panics() {
    let refused = (0..GOOD.len()).filter(|&end| parse(&GOOD[..end]).is_err());
    assert!(refused.count() > GOOD.len() / 2);
}

#[test]
fn windows_text_and_floats_for_counts_are_read() {
    let text = GOOD
        .replace("= 21", "= 21.0")
        .replace("../layouts/", "..\\layouts\\");
    let scenario = parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!((scenario.name(), scenario.last_tick()), ("made", 120));
}

#[test]
fn file_too_bulky_to_parse_is_refused_where_it_passes_the_limit() {
    let (tables, tokens) = ("150000 tables", "4000000 words, marks and gaps");
    for (text, line, limit) in [
        ("[[box]]\nx = 1.5\n".repeat(150_001), 300_001, tables),
        (
            format!("x = [\n{}]", "{},\n".repeat(150_001)),
            150_002,
            tables,
        ),
        ("a.b.c = 1.5\n".repeat(75_001), 75_001, tables),
        ("[a.b.c]\n".repeat(50_001), 50_001, tables),
        (
            format!("x = [\n{}]", "[1],\n".repeat(800_000)),
            800_000,
            tokens,
        ),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        let is_placed = error.contains(&format!("made.toml:{line}:"));
        assert!(is_placed && error.ends_with(limit), "{error}");
    }
}
