//! A save as a file: every way in which its bytes can go wrong, and its name.

use std::fs;
use std::sync::{Arc, LazyLock};

use farhold_world::grid::Blueprint;
use farhold_world::input::Source;
use farhold_world::save::{
    Archive, Container, Fault, Kind, Label, NAME_BYTES_MAX, RealDisk, Slot, cut_name, file_stem,
};
use farhold_world::scenario::{Run, Scenario};
use farhold_world::sim::{Build, Intent, Keel, Mooring, Order, Session};
use nalgebra::Isometry3;
use proptest::prelude::*;
use tempfile::tempdir;

/// A real save of an apple that is falling past someone.
pub fn small_save() -> Container {
    static SAVE: LazyLock<Container> = LazyLock::new(|| {
        let text = "seconds = 1
            box = [{ centre = [0, -0.5, 0], size = [9, 1, 9] }]
            character = [{ name = 'ada', position = [2, 0, 0] }]
            ball = [{ name = 'apple', centre = [0, 10, 0], radius = 0.05, mass = 0.1 }]";
        let scenario = Scenario::parse(&Source::new("apple.toml", text)).unwrap();
        let mut run = Run::new(&scenario).unwrap();
        run.finish();
        run.snapshot().pack().unwrap()
    });
    SAVE.clone()
}

#[test]
fn every_cut_and_flipped_bit_is_refused_with_its_cause() {
    let mut bytes = small_save().encode().unwrap();
    let open = |bytes: &[u8]| Container::decode(Kind::Save, bytes);
    assert!(Run::load(&open(&bytes).unwrap()).is_ok());
    for length in 0..bytes.len() {
        assert_eq!(open(&bytes[..length]), Err(Fault::CutOff(length as u64)));
    }
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        match open(&bytes) {
            // One bit turns the magic number of a save into that of a replay.
            Err(Fault::NotA(Kind::Save) | Fault::Refused(_)) if bit < 64 => {}
            Err(Fault::Damaged(_)) if bit >= 64 => {}
            other => panic!("bit {bit}: {:?}", other.err()),
        }
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    bytes.push(0);
    assert!(matches!(open(&bytes), Err(Fault::Damaged(_))));
}

/// A file with sound checksums, whose one part of `packed` bytes claims to hold `size`.
fn forged(version: u32, packed: usize, size: u32) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let sealed = |bytes: Vec<u8>| [bytes.clone(), words(&[crc32fast::hash(&bytes)])].concat();
    let part = vec![0; packed];
    let row = words(&[packed as u32, size, crc32fast::hash(&part)]);
    let head = [b"FARHOLDS".to_vec(), words(&[version, 14])].concat();
    [sealed(head), sealed([vec![1, b'a'], row].concat()), part].concat()
}

#[test]
fn sizes_are_not_believed_and_other_files_are_named_for_what_they_are() {
    let data = tempdir().unwrap();
    let path = data.path().join("odd.farhold");
    for (bytes, cause) in [
        (forged(1, 9, u32::MAX), "is damaged: the table"),
        (
            forged(1, 17 << 20, u32::MAX),
            "is over the limit of 1024 MiB",
        ),
        (forged(2, 9, 9), "is from a newer release"),
        (
            Container::new(Kind::Replay).encode().unwrap(),
            "is a replay",
        ),
        (b"name = 'a scenario'".to_vec(), "is not a Farhold save"),
    ] {
        fs::write(&path, bytes).unwrap();
        let told = Container::read(Kind::Save, &path).unwrap_err().to_string();
        assert!(told.contains(&format!("odd.farhold: {cause}")), "{told}");
    }
    let save = Container::decode(Kind::Save, &forged(1, 9, 2_000)).unwrap();
    assert!(matches!(save.get("a"), Err(Fault::Damaged(_))));
}

#[test]
fn names_are_cut_by_bytes_at_a_grapheme() {
    let data = tempdir().unwrap();
    let store = Archive::new(data.path().join("saves"), Arc::new(RealDisk));
    let mut ledger = store.begin();
    let mut names: Vec<String> = Vec::new();
    for (grapheme, count) in [
        ("星", 25),
        ("👍🏽", 16),
        ("👩‍👩‍👧‍👦", 16),
        ("🇳🇴", 16),
        ("e\u{301}", 40),
    ] {
        let name = grapheme.repeat(count);
        for limit in 0..100 {
            let whole = (limit / grapheme.len()).min(count);
            assert_eq!(cut_name(&name, limit), grapheme.repeat(whole));
        }
        names.push(name);
    }
    let odd = [
        "../../out",
        "/out",
        "a\\b",
        "a/b",
        "a:b",
        "..",
        "nul",
        "COM¹",
        "-rf",
        "x.7",
    ];
    names.extend(odd.map(String::from));
    names.extend(["autosave", "a\nb\u{202e}", "Home", "HOME "].map(String::from));
    let slots = names.iter().map(|name| Slot::named(name).unwrap());
    for slot in [Slot::Auto].into_iter().chain(slots) {
        assert!(slot.name().len() <= NAME_BYTES_MAX);
        let label = Label::new(slot.clone(), 0, String::new());
        let path = ledger.write(&label, small_save()).unwrap();
        assert_eq!(path.parent(), ledger.folder());
        assert_eq!(store.find(slot.name()), Some(path));
        assert_eq!(store.list()[0].label, Ok(Some(label)));
    }
    // Only the two that differ by case alone share a slot.
    assert_eq!(store.list().len(), 1 + names.len() - 1);
    assert_eq!(fs::read_dir(data.path()).unwrap().count(), 1);
    assert_eq!(Slot::named(" \t\n"), None);
    assert_eq!(["nul", "COM¹", ""].map(file_stem), ["nul_", "COM¹_", "_"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_name_fits_is_cut_once_and_is_no_path(letters in any::<Vec<char>>()) {
        let text = String::from_iter(letters);
        let name = cut_name(&text, NAME_BYTES_MAX);
        prop_assert!(name.len() <= NAME_BYTES_MAX && cut_name(&name, NAME_BYTES_MAX) == name);
        let stem = file_stem(&text);
        prop_assert!(!stem.is_empty() && !stem.contains(['/', '\\', '.', ':', '\0']));
    }
}

#[test]
fn ships_of_one_long_name_are_told_apart_within_the_limit() {
    let mut run = Run::load(&small_save()).unwrap();
    let who = run.find("ada").unwrap();
    let text = "version = 1\nblocks = [{ kind = 'armour', at = [0, 0, 0] }]";
    let blueprint = Arc::new(Blueprint::parse(&Source::new("one.toml", text)).unwrap());
    for (x_m, name) in [(0.0, "👍🏽".repeat(12)), (3.0, "👍🏽".repeat(12) + " 2")] {
        let keel = Keel {
            blueprint: Arc::clone(&blueprint),
            pose: Isometry3::translation(x_m, 3.0, -4.0),
            mooring: Mooring::Stocks,
            name: Some("👍🏽".repeat(16)),
        };
        let order = Order::Build(Build::Found(Arc::new(keel)));
        run.advance(&[Intent { who, order }]);
        (0..10).for_each(|_| run.step());
        assert!(run.world().find(&name).is_some(), "{:?}", run.notices());
    }
}
