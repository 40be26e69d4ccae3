//! Importing a Space Engineers ship of 1,000, 10,000 and 100,000 blocks, and taking it through our
//! own format. Each step's peak heap is printed, to be read beside its time for each block.
//!
//! The ship is a block of armour of mixed shapes and colours, with a thruster in every tenth place
//! and a tenth of it on a turret at an angle. Each block carries the lines that the game saves.

use std::fmt::Write;
use std::fs;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use farhold_world::grid::Imported;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const SHAPES: [&str; 4] = ["Block", "Slope", "Corner", "CornerInv"];
const TURNS: [(&str, &str); 4] = [
    ("Forward", "Up"),
    ("Up", "Left"),
    ("Right", "Down"),
    ("Backward", "Up"),
];

fn grid(text: &mut String, count: usize, pose: &str, random: &mut Pcg64) -> std::fmt::Result {
    let side = (count as f64).cbrt().ceil() as usize;
    writeln!(
        text,
        "<CubeGrid>\n<PositionAndOrientation>{pose}</PositionAndOrientation>"
    )?;
    writeln!(text, "<GridSizeEnum>Large</GridSizeEnum>\n<CubeBlocks>")?;
    for number in 0..count {
        let (family, subtype) = match number % 10 {
            0 => ("Thrust", "LargeBlockSmallHydrogenThrust".to_owned()),
            _ => (
                "CubeBlock",
                format!("LargeBlockArmor{}", SHAPES[random.random_range(0..4)]),
            ),
        };
        let [x, y, z] = [number % side, number / side % side, number / side / side];
        let (forward, up) = TURNS[random.random_range(0..4)];
        let hue = f64::from(random.random_range(0..8)) / 8.0;
        writeln!(
            text,
            r#"            <MyObjectBuilder_CubeBlock xsi:type="MyObjectBuilder_{family}">
              <SubtypeName>{subtype}</SubtypeName>
              <EntityId>1438267203{number:08}</EntityId>
              <Min x="{x}" y="{y}" z="{z}" />
              <BlockOrientation Forward="{forward}" Up="{up}" />
              <ColorMaskHSV x="{hue}" y="0.15" z="0.2" />
              <BuiltBy>144115188075855895</BuiltBy>
            </MyObjectBuilder_CubeBlock>"#
        )?;
    }
    writeln!(text, "</CubeBlocks>\n</CubeGrid>")
}

fn ship(count: usize) -> String {
    const TURRET: &str = r#"<Position x="0" y="120" z="0" /><Forward x="0.5" y="0" z="-0.866" />"#;
    let (mut text, mut random) = (String::new(), Pcg64::seed_from_u64(1));
    for (blocks, pose) in [(count - count / 10, ""), (count / 10, TURRET)] {
        grid(&mut text, blocks, pose, &mut random).unwrap();
    }
    format!(
        "<Definitions><ShipBlueprints><ShipBlueprint><CubeGrids>\n{text}\
         </CubeGrids></ShipBlueprint></ShipBlueprints></Definitions>"
    )
}

fn import(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let (sbc, toml) = (
        folder.path().join("bp.sbc"),
        folder.path().join("ship.toml"),
    );
    let mut group = criterion.benchmark_group("import");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(500));
    group.measurement_time(Duration::from_secs(3));
    for count in SIZES {
        fs::write(&sbc, ship(count)).unwrap();
        let imported = Imported::read(&sbc).unwrap();
        assert_eq!((imported.blocks, imported.thrusters), (count, count / 10));
        imported.blueprint.write(&toml).unwrap();
        assert!(Imported::read(&toml).unwrap().blueprint == imported.blueprint);
        let steps: [(&str, &dyn Fn() -> usize); 3] = [
            ("sbc", &|| Imported::read(&sbc).unwrap().blocks),
            ("write_toml", &|| imported.blueprint.to_toml().len()),
            ("read_toml", &|| Imported::read(&toml).unwrap().blocks),
        ];
        group.throughput(Throughput::Elements(count as u64));
        for (name, step) in steps {
            let peak = allocation_counter::measure(|| _ = step()).bytes_max;
            let (megabytes, each) = (peak as f64 / 1e6, peak / count as u64);
            println!("import/{name}/{count}: peak heap {megabytes:.2} MB, {each} bytes a block");
            group.bench_function(BenchmarkId::new(name, count), |bench| bench.iter(step));
        }
    }
    group.finish();
}

criterion_group!(benches, import);
criterion_main!(benches);
