//! The `blueprint` command, as a script would run it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

const SHIP: &str = r#"<Definitions><ShipBlueprints><ShipBlueprint>
  <Id Subtype="Dart" />
  <CubeGrids><CubeGrid><GridSizeEnum>Small</GridSizeEnum><CubeBlocks>
    <MyObjectBuilder_CubeBlock xsi:type="MyObjectBuilder_Thrust">
      <SubtypeName>SmallBlockSmallThrust</SubtypeName>
      <Min x="0" y="0" z="1" />
      <BlockOrientation Forward="Backward" Up="Up" />
    </MyObjectBuilder_CubeBlock>
    <MyObjectBuilder_CubeBlock><SubtypeName>Fin</SubtypeName></MyObjectBuilder_CubeBlock>
  </CubeBlocks></CubeGrid></CubeGrids>
</ShipBlueprint></ShipBlueprints></Definitions>"#;

fn tools(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farhold-tools"));
    command
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap()
}

fn json(folder: &Path, line: &str) -> Value {
    let output = tools(folder, line);
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn import_is_described_and_its_copy_has_the_same_mass_and_envelope() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("bp.sbc"), SHIP).unwrap();
    let report = json(folder, "blueprint bp.sbc --json --out dart.toml");
    assert_eq!(
        json!(["blocks", "thrusters", "cell", "mass", "unknown"].map(|key| &report[key])),
        json!([2, 1, 0.5, 121.0 + 20.0 + 5.0, { "Fin": 1 }])
    );
    let copy = json(folder, "blueprint dart.toml --json");
    assert_eq!(
        (&copy["mass"], &copy["blocks"]),
        (&report["mass"], &json!(3))
    );
    let envelope = json(folder, "envelope bp.sbc --json");
    assert_eq!(
        envelope["force"],
        json(folder, "envelope dart.toml --json")["force"]
    );
    assert!((envelope["force"]["-z"].as_f64().unwrap() - 14_400.0).abs() < 1e-3);

    let table = String::from_utf8(tools(folder, "blueprint .").stdout).unwrap();
    assert!(
        table.starts_with("Dart: 2 blocks, 1 thruster\n") && table.contains("\nFin "),
        "{table}"
    );
}

#[test]
fn bad_input_exits_with_2_and_spoils_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("bp.sbc"), SHIP).unwrap();
    fs::write(folder.join("bad.sbc"), SHIP.replace("Backward", "Bakward")).unwrap();
    fs::write(folder.join("old.toml"), "old").unwrap();
    for (line, expected) in [
        (
            "blueprint bad.sbc --json --out old.toml",
            "bad.sbc:7: BlockOrientation: unknown direction",
        ),
        (
            "blueprint bp.sbc --out ./bp.sbc",
            "other than the one that is read",
        ),
        (
            "blueprint bp.sbc --out no/dart.toml",
            "no/dart.toml: --out: cannot be written",
        ),
        ("blueprint none.sbc", "none.sbc: cannot be read"),
    ] {
        let output = tools(folder, line);
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(
            output.stdout.is_empty() && error.contains(expected),
            "{error}"
        );
    }
    assert_eq!(fs::read_to_string(folder.join("old.toml")).unwrap(), "old");
    assert_eq!(fs::read_to_string(folder.join("bp.sbc")).unwrap(), SHIP);
}
