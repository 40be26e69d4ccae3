//! Draws the opening of a game from a seed: a hold, ships, foes and players with full packs.

use farhold_world::content::Content;
use farhold_world::input::{InputError, Source};
use farhold_world::scenario::Scenario;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// Each has a character from the outset. The first plays at the server.
pub const PLAYERS: [&str; 3] = ["ada", "bo", "cy"];

/// The outpost is near and quick, so that its raids come within an episode.
const BRISK: &str =
    "outpost = { distance_m = [200, 260], yield_per_s = 0.6, build_s = 2, research_s = 6 }
raids = { first_s = 5, interval_s = 20, warning_s = 2 }";

const PACK: &str = "blade = 1, rifle = 1, bolt_thrower = 1, grenade = 4, rounds = 90, bolts = 20, \
                    plate = 8, iron_ore = 4, berries = 6, fibre = 6, medkit = 1";
const STORES: &str = "plate = 200, wire = 60, glass = 30, circuit = 30, motor = 30, titanium = 20, \
                      iron_ore = 40, ice = 20, fuel = 10, rounds = 200, data_core = 2";

/// The scenario file that the game of `seed` begins as.
pub fn text(seed: u64) -> String {
    let mut dice = Pcg64::seed_from_u64(seed);
    let (land, survival) = (dice.random_range(1..100), dice.random_bool(0.7));
    let raids = ["easy", "normal", "hard"][dice.random_range(0..3)];
    let mut text = format!(
        "name = \"soak_{seed}\"\nseconds = 86400\n\n[site]\nkind = \"game\"\nseed = {land}\n\
         survival = {survival}\ncosts = {}\nobjectives = true\nhostiles = true\nwildlife = true\n\
         raids = \"{raids}\"\n",
        dice.random_bool(0.6)
    );
    let mut stand = |table: &str, [x_m, z_m]: [i32; 2], keys: String| {
        let place = format!("position = [{x_m}, 0, {z_m}]\non_ground = true");
        text += &format!("\n[[{table}]]\n{keys}\n{place}\n");
    };
    let hold = format!("blueprint = \"hold\"\nmoor = \"ground\"\nholds = {{ {STORES} }}");
    stand("ship", [0, 0], format!("name = \"hold\"\n{hold}"));
    for (name, x_m) in [("west", -20), ("east", 20)] {
        let design = ["lander", "fighter", "rover", "miner"][dice.random_range(0..4)];
        let keys = format!("name = \"{name}\"\nblueprint = \"{design}\"\nmode = \"assist\"");
        stand("ship", [x_m, 14], keys);
    }
    for (name, x_m) in PLAYERS.into_iter().zip([-6, 0, 6]) {
        let keys = format!("name = \"{name}\"\nholds = {{ {PACK} }}");
        stand("character", [x_m, 14], keys);
    }
    for x_m in [-3, -2, 2, 3] {
        let kind = ["barrel", "crate"][dice.random_range(0..2)];
        stand("clutter", [x_m, 20], format!("kind = \"{kind}\""));
    }
    for number in 0..dice.random_range(0..3) {
        let kind = ["drone", "cutter", "warden"][dice.random_range(0..3)];
        stand("creature", [5 * number, 50], format!("kind = \"{kind}\""));
    }
    if dice.random_bool(0.15) {
        let raider = "name = \"foe\"\nblueprint = \"raider\"\nhostile = true\nfights = true";
        stand("ship", [0, 300], raider.to_owned());
    }
    text
}

pub fn scenario(seed: u64) -> Result<Scenario, InputError> {
    let content = Content::modded(&[Source::new("soak", BRISK)])?;
    let source = Source::new(format!("soak_{seed}"), &text(seed));
    Ok(Scenario::parse(&source)?.with_content(content))
}
