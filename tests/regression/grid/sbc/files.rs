//! Files as they are saved, damaged or too large.

use super::*;

#[test]
fn any_encoding_or_older_spelling_gives_the_same_ship() {
    // Long enough that letters fall across the ends of what is read at once.
    let padding = format!("<CustomName>{}</CustomName>", "🚀é".repeat(40_000));
    let text = file(&[grid(
        "Small",
        &[block(ION, [1, 2, 3], &(turn("Left", "Up") + &padding))],
    )]);
    let clean = import(&text).unwrap().blueprint;
    assert_eq!(clean.name(), "Bär & 🚀");
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let old = text
        .replace(
            "<Id Subtype=\"Bär &amp; 🚀\" />",
            "<Id><SubtypeId>B&#228;r &amp; <![CDATA[🚀]]></SubtypeId></Id>",
        )
        .replace(
            "<Min x=\"1\" y=\"2\" z=\"3\" />",
            "<Min><X>1</X><Y> 2 </Y><!-- z --><Z>3.0</Z></Min>",
        )
        .replace(
            &turn("Left", "Up"),
            "<Orientation><X>0</X><Y>0.707</Y><Z>0</Z><W>0.707</W></Orientation>",
        );
    let variants: [Vec<u8>; 6] = [
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&text, u16::to_le_bytes),
        wide(&text, u16::to_be_bytes),
        marked.into(),
        old.into(),
    ];
    for (number, bytes) in variants.iter().enumerate() {
        assert_eq!(import(bytes).unwrap().blueprint, clean, "variant {number}");
    }
    assert_eq!(import(clean.to_toml()).unwrap().blueprint, clean);
}

#[test]
fn damaged_file_names_its_line_and_the_cause() {
    let with = |more: &str| {
        file(&[grid(
            "Small",
            &[block(ARMOUR, [0; 3], ""), block(ION, [7, 0, 0], more)],
        )])
    };
    let whole = with("");
    let mut garbled = with("@").into_bytes();
    garbled
        .iter_mut()
        .filter(|it| **it == b'@')
        .for_each(|it| *it = 0xff);
    let cases: [(Vec<u8>, &str); 13] = [
        (
            whole.replace("x=\"7\"", "x=\"7000000\"").into(),
            ":5: CubeBlocks: a block is over 100000 cells",
        ),
        (
            whole.replace("x=\"7\"", "x=\"7a\"").into(),
            ":5: Min: `7a` is not a number",
        ),
        (
            whole.replace("x=\"7\"", "x=\"NaN\"").into(),
            ":5: Min: `NaN` is not a number",
        ),
        (
            whole.replace("x=\"7\"", "x=\"3e9\"").into(),
            ":5: Min: is [3000000000.0, 0.0, 0.0], must be whole",
        ),
        (
            whole.replace(">Small<", ">Smal<").into(),
            ":3: GridSizeEnum: unknown grid size `Smal`; did you mean `Small`?",
        ),
        (
            with(&turn("Up", "Down")).into(),
            ":5: BlockOrientation: `Up` must be at right angles",
        ),
        (with("<Owner>").into(), ":5: expected `</Owner>`"),
        (
            whole[..whole.find("</CubeBlocks>").unwrap()].into(),
            ":6: the file ends too soon",
        ),
        (garbled, ":5: is not UTF-8"),
        (
            with(&"<a>".repeat(100_000)).into(),
            ":5: is nested over the limit of 256",
        ),
        (
            file(&[grid("Small", &[])]).into(),
            ":3: ShipBlueprint: has no blocks",
        ),
        ("<html></html>".into(), ":1: html: is not `Definitions`"),
        (Vec::new(), ":1: is not a Space Engineers blueprint"),
    ];
    for (bytes, expected) in cases {
        let message = import(bytes).unwrap_err().to_string();
        assert!(message.contains(&format!("bp.sbc{expected}")), "{message}");
    }
    for cut in (0..whole.len()).step_by(7) {
        assert!(import(&whole.as_bytes()[..cut]).is_err(), "cut at {cut}");
    }
}

#[test]
fn file_past_a_limit_is_refused() {
    let crowd = file(&[grid(
        "Small",
        &["<MyObjectBuilder_CubeBlock />\n".repeat(200_001)],
    )]);
    let message = import(crowd).unwrap_err().to_string();
    assert!(
        message.contains(":200004: ") && message.contains("limit of 200000 blocks"),
        "{message}"
    );

    let folder = tempfile::tempdir().unwrap();
    let huge = fs::File::create(folder.path().join("bp.sbc")).unwrap();
    huge.set_len((256 << 20) + 1).unwrap();
    let message = Imported::read(folder.path()).unwrap_err().to_string();
    assert!(
        message.ends_with("is over the limit of 256 MiB"),
        "{message}"
    );
}
