//! Draws through the real OpenGL driver, on a virtual display, and looks at the picture.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::ErrorKind;
use std::process::Command;

use tempfile::tempdir;

/// A level sheet of `cells` by `cells` squares of a metre, alone in space.
fn sheet(cells: i32) -> String {
    let side = cells + 1;
    let vertices: String = (0..side * side)
        .map(|it| format!("[{},0,{}],", it % side - cells / 2, it / side - cells / 2))
        .collect();
    let triangles: String = (0..cells * cells)
        .map(|it| it + it / cells)
        .map(|it| (it, it + 1, it + side, it + side + 1))
        .map(|(a, b, c, d)| format!("[{a},{c},{b}],[{b},{c},{d}],"))
        .collect();
    format!(
        "seconds = 1\nsite.kind = 'space'\n[[mesh]]\nvertices = [{vertices}]\ntriangles = [{triangles}]"
    )
}

#[test]
fn large_mesh_draws_every_triangle() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("sheet.toml"), sheet(300)).unwrap();
    // From 160 m up the sheet is 450 pixels wide, so each triangle has a pixel or more to itself.
    let options = "--data-dir . --scenario sheet.toml --size 480x480 --quality low --frames 1 \
                   --hud none --camera 0,160,0,0,-90,90 --screenshot sheet.png";
    let output = Command::new("xvfb-run")
        .args(["-a", "-s", "-screen 0 640x480x24 -nolisten tcp"])
        .arg(env!("CARGO_BIN_EXE_farhold"))
        .args(options.split_whitespace())
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .current_dir(&folder)
        .output();
    let output = match output {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return eprintln!("skipped: there is no xvfb-run, which .ci/run installs");
        }
        output => output.unwrap(),
    };
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    let figure = |name: &str| -> u32 {
        let after = text.split_once(name).unwrap().1;
        after.split_once('/').unwrap().0.parse().unwrap()
    };
    assert!(figure("triangles=") > 180_000, "{text}");
    assert!(figure("draws=") < 10, "{text}");

    let file = File::open(folder.path().join("sheet.png")).unwrap();
    let mut pixels = vec![0; 480 * 480 * 3];
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    reader.next_frame(&mut pixels).unwrap();
    let lit_within = |margin: usize| {
        let lines = || margin..480 - margin;
        let spots = lines().flat_map(|row| lines().map(move |column| row * 480 + column));
        spots.filter(|spot| pixels[spot * 3 + 1] > 100).count()
    };
    assert_eq!(lit_within(15), 450 * 450, "the sheet has holes");
    assert!(lit_within(0) < 451 * 451, "space is not dark round it");
}
