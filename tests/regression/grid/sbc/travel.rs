//! Imported ships under way.

use farhold_world::scenario::{Run, Scenario};

use super::*;

/// Plays `scenario` beside a `ship.sbc` of these grids.
fn play(grids: &[String], scenario: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trial.toml");
    fs::write(folder.path().join("ship.sbc"), file(grids)).unwrap();
    fs::write(&path, scenario).unwrap();
    Run::new(&Scenario::read(&path).unwrap())
        .unwrap()
        .assert_passes();
}

#[test]
fn rover_whose_wheels_are_grids_of_their_own_drives() {
    let chassis = Cells::between([-2, 0, -4], [2, 0, 4]).iter();
    let mut blocks: Vec<String> = chassis.map(|at| block(ARMOUR, at, "")).collect();
    blocks.push(block("Cockpit/SmallBlockCockpit", [-1, 1, -3], ""));
    blocks.push(block("BatteryBlock/SmallBlockBatteryBlock", [-1, 1, 1], ""));
    let mut grids = vec![grid("Small", &blocks)];
    for (side, z_m) in [(1.0, -1.5), (-1.0, -1.5), (1.0, 1.5), (-1.0, 1.5)] {
        // Its up is its axle, and it was saved part of the way round.
        let turn = UnitQuaternion::from_scaled_axis(Vector3::x() * (z_m + side))
            * UnitQuaternion::from_scaled_axis(Vector3::z() * (-90f64 * side).to_radians());
        let wheel = block("Wheel/SmallRealWheel", [-1, 0, -1], "");
        grids.push(grid_at("Small", [1.5 * side, -0.5, z_m], turn, &[wheel]));
    }
    let scenario = "seconds = 8
        site.survival = true
        box = [{ centre = [0, -0.5, 0], size = [400, 1, 400] }]
        ship = [{ name = 'rover', blueprint = 'ship.sbc', position = [0, 1.6, 0], assist = false }]
        at = [{ time = 2, who = 'rover', thrust = [0, 0, -1] }]
        expect = [
          { who = 'rover', value = 'wheels', during = [2, 8], min = 4 },
          { who = 'rover', value = 'vz', time = 8, max = -10 },
        ]";
    play(&grids, scenario);
}

#[test]
fn drone_with_no_cockpit_or_tank_is_boarded_flown_in_survival_and_left() {
    let mut blocks = vec![
        block(
            "RemoteControl/SmallBlockRemoteControl",
            [0, 0, 0],
            &turn("Left", "Up"),
        ),
        block("Gyro/SmallBlockGyro", [1, 1, 0], ""),
    ];
    for (number, (forward, side)) in DIRECTIONS.into_iter().enumerate() {
        let up = DIRECTIONS[(number + 2) % 6].0;
        let min = side.vector().map(|it| it as i32);
        blocks.push(block(
            "Thrust/SmallBlockSmallHydrogenThrust",
            min.into(),
            &turn(forward, up),
        ));
    }
    let scenario = "seconds = 12
        site.survival = true
        box = [{ centre = [0, -0.5, 0], size = [200, 1, 200] }]
        ship = [{ name = 'drone', blueprint = 'ship.sbc', position = [0, 1, 0] }]
        character = [{ name = 'ada', position = [-2, 0.02, -2] }]
        at = [
          { time = 0.5, who = 'ada', board = 'drone' },
          { time = 1, who = 'drone', fly = [0, 5, -10] },
          { time = 8, who = 'drone', fly = [0, 0, 0] },
          { time = 11, who = 'ada', leave = true },
        ]
        expect = [
          { who = 'ada', value = 'seated', during = [1, 11], min = 1 },
          { who = 'drone', value = 'vy', during = [6, 8], min = 4.9, max = 5.1 },
          { who = 'drone', value = 'vz', during = [6, 8], min = -10.1, max = -9.9 },
          { who = 'drone', value = 'fuel', time = 12, min = 990, max = 1001 },
          { who = 'ada', value = 'seated', time = 12, max = 0 },
        ]";
    play(&[grid("Small", &blocks)], scenario);
}
