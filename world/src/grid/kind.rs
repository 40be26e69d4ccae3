//! The table of block kinds, and the one validator that it passes through.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::station::Station;
use super::{Group, Paint, Shape};
use crate::input::{InputError, Positive, Source, Triple, unknown_name};
use crate::key::Key;

/// The name in a blueprint that takes blocks away, which no kind may therefore have.
pub(super) const EMPTY: &str = "empty";

/// The energy that destroys a kilogram of block, where its kind gives no `toughness`.
const TOUGHNESS_JPKG: f64 = 2_500.0;

const PAINT_DEFAULT: Paint = Paint([0xc9, 0xcd, 0xd2]);

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    validate(&Source::new(
        "blocks.toml",
        include_str!("../../content/blocks.toml"),
    ))
    .expect("the built-in table of blocks is valid")
});

/// The surface of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finish {
    /// Painted plates.
    #[default]
    Paint,
    /// A deck with a grip.
    Tread,
    /// Clear glass.
    Glass,
    /// Solar cells.
    Solar,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spec {
    title: String,
    group: Group,
    pub purpose: String,
    shape: Shape,
    #[serde(default)]
    finish: Finish,
    mass: Positive,
    toughness: Option<Positive>,
    paint: Option<String>,
    pub size: Option<Triple>,
    pub thruster: Option<ThrusterSpec>,
    pub wheel: Option<WheelSpec>,
    pub tank: Option<TankSpec>,
    pub seat: Option<SeatSpec>,
    pub deck_gravity: Option<Positive>,
    light: Option<LightSpec>,
    /// The most watts that it uses.
    pub draw: Option<Positive>,
    /// Joules.
    pub battery: Option<Positive>,
    /// Watts for each square metre that faces the sun.
    pub solar: Option<Positive>,
    pub reactor: Option<ReactorSpec>,
    pub door: Option<DoorSpec>,
    pub tyre: Option<TyreSpec>,
    pub lock: Option<LockSpec>,
    /// Kilograms.
    pub cargo: Option<Positive>,
    station: Option<Station>,
    #[serde(default)]
    pub medical: bool,
    #[serde(default)]
    drill: bool,
    weapon: Option<Key>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReactorSpec {
    pub power: Positive,
    /// Joules from each kilogram of fuel.
    pub energy: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DoorSpec {
    pub seconds: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TyreSpec {
    pub load: Positive,
    pub force: Positive,
    pub speed: Positive,
    pub grip: Positive,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LockSpec {
    Gear,
    Clamp,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ThrusterSpec {
    pub force: Positive,
    pub exhaust_speed: Positive,
}

/// Three reaction wheels, one on each axis.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WheelSpec {
    pub torque: Positive,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TankSpec {
    pub capacity: Positive,
}

/// Points are in metres from the middle of the block's underside.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatSpec {
    pub pilot: bool,
    pub feet: Triple,
    pub eye: Triple,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LightSpec {
    range: Positive,
}

struct Entry {
    name: String,
    paint: Paint,
    spec: Spec,
}

fn validate(source: &Source) -> Result<Vec<Entry>, InputError> {
    let check = |(name, spec): (String, Spec)| {
        let refuse = |key: &str, cause: &str| source.refuse(format!("{name}.{key}"), cause);
        let works = spec.thruster.is_some()
            || spec.wheel.is_some()
            || spec.tank.is_some()
            || spec.seat.is_some()
            || spec.draw.is_some()
            || spec.battery.is_some()
            || spec.reactor.is_some()
            || spec.lock.is_some()
            || spec.cargo.is_some();
        let consumers = [
            spec.light.is_some(),
            spec.wheel.is_some(),
            spec.deck_gravity.is_some(),
            spec.door.is_some(),
            spec.tyre.is_some(),
            spec.station.is_some(),
            spec.medical,
            spec.drill,
            spec.shape == Shape::Turret,
        ];
        if name == EMPTY {
            return Err(source.refuse(EMPTY, "is the name for taking blocks away"));
        }
        match spec.size {
            Some(Triple(size_m)) if size_m.min() <= 0.0 || size_m.max() > 20.0 => {
                return Err(refuse("size", "each side must be above 0 and at most 20 m"));
            }
            // Structure can be stretched, which would leave a device's figures unclear.
            None if works => return Err(refuse("size", "is missing, and a device needs one")),
            _ => {}
        }
        if spec.seat.as_ref().is_some_and(|seat| seat.pilot) && spec.wheel.is_none() {
            return Err(refuse(
                "wheel",
                "is missing, and every pilot's seat has one",
            ));
        }
        if spec.station.is_some() && spec.cargo.is_none() {
            return Err(refuse("cargo", "is missing, and every machine has a store"));
        }
        // One figure is switched and shed as a whole, so it can serve only one job.
        if consumers.iter().filter(|uses| **uses).count() != usize::from(spec.draw.is_some()) {
            let cause = "goes with just one of light, wheel, deck_gravity, door, tyre, station, medical, drill and a turret's shape";
            return Err(refuse("draw", cause));
        }
        let is_gun = matches!(spec.shape, Shape::Cannon | Shape::Rack | Shape::Turret);
        if is_gun != spec.weapon.is_some() || (is_gun && spec.cargo.is_none()) {
            return Err(refuse("weapon", "goes with a gun's shape and a `cargo`"));
        }
        for (key, given, shape) in [
            ("door", spec.door.is_some(), Shape::Door),
            ("tyre", spec.tyre.is_some(), Shape::Wheel),
        ] {
            if given != (spec.shape == shape) {
                return Err(refuse(key, "goes with its shape, and with no other"));
            }
        }
        let paint = spec
            .paint
            .as_deref()
            .map_or(Ok(PAINT_DEFAULT), Paint::from_hex);
        let paint = paint.map_err(|cause| refuse("paint", &cause))?;
        Ok(Entry { name, paint, spec })
    };
    source
        .toml::<BTreeMap<String, Spec>>()?
        .into_iter()
        .map(check)
        .collect()
}

/// A kind of block. It is saved by name, so the table may grow and change its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Kind(u16);

impl Kind {
    /// Every kind, in order of name.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u16).map(Self)
    }

    /// The kind with this name in blueprints, or a message that suggests the nearest.
    pub fn named(name: &str) -> Result<Self, String> {
        TABLE
            .binary_search_by(|entry| entry.name.as_str().cmp(name))
            .map(|index| Self(index as u16))
            .map_err(|_| {
                let known = TABLE.iter().map(|entry| entry.name.as_str());
                unknown_name("kind of block", name, known.chain([EMPTY]))
            })
    }

    fn entry(self) -> &'static Entry {
        &TABLE[usize::from(self.0)]
    }

    pub(super) fn spec(self) -> &'static Spec {
        &self.entry().spec
    }

    /// Its name in blueprints.
    pub fn name(self) -> &'static str {
        &self.entry().name
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        &self.spec().title
    }

    /// Where it belongs in a menu.
    pub fn group(self) -> Group {
        self.spec().group
    }

    /// Whether it has a size of its own. Any other kind takes one cell, and can be stretched.
    pub fn is_device(self) -> bool {
        self.spec().size.is_some()
    }

    /// Its form.
    pub fn shape(self) -> Shape {
        self.spec().shape
    }

    /// Its surface.
    pub fn finish(self) -> Finish {
        self.spec().finish
    }

    /// How far it lights, if it is a lamp.
    pub fn light_range_m(self) -> Option<f64> {
        self.spec().light.as_ref().map(|light| light.range.0)
    }

    /// What can be made in it, if it is a machine.
    pub fn station(self) -> Option<Station> {
        self.spec().station
    }

    /// The kilograms and the stacks that it holds.
    pub(crate) fn room(self) -> (f64, u32) {
        /// A container has a slot for each so many kilograms, and at least so many.
        const SLOT_KG: f64 = 50.0;
        const SLOTS_MIN: u32 = 12;
        let room = |kg: Positive| (kg.0, SLOTS_MIN.max((kg.0 / SLOT_KG) as u32));
        self.spec().cargo.map_or((0.0, 0), room)
    }

    /// The weapon that it is, among the content's.
    pub fn weapon(self) -> Option<Key> {
        self.spec().weapon
    }

    pub(crate) fn is_drill(self) -> bool {
        self.spec().drill
    }

    pub(crate) fn makes_power(self) -> bool {
        self.spec().solar.is_some() || self.spec().reactor.is_some()
    }

    /// Its colour where a blueprint gives none.
    pub fn paint(self) -> Paint {
        self.entry().paint
    }

    /// The cells that it takes along its own axes, unless it is stretched.
    pub(super) fn sides(self, cell_m: f64) -> Vector3<f64> {
        self.spec()
            .size
            .map_or(Vector3::repeat(1.0), |Triple(size_m)| {
                size_m.map(|side_m| (side_m / cell_m).ceil())
            })
    }

    /// Whether a ship can be flown from it.
    pub(super) fn is_helm(self) -> bool {
        self.spec().seat.as_ref().is_some_and(|seat| seat.pilot)
    }

    pub(super) fn toughness_jpkg(self) -> f64 {
        self.spec()
            .toughness
            .map_or(TOUGHNESS_JPKG, |given| given.0)
    }

    /// Structure is hollow, so its mass follows the area of a cell's side, not the volume.
    pub(super) fn mass_kg(self, cell_m: f64, cell_count: u64) -> f64 {
        let spec = self.spec();
        match spec.size {
            Some(_) => spec.mass.0,
            None => spec.mass.0 * cell_m * cell_m * cell_count as f64,
        }
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.name().to_owned()
    }
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn validator_names_the_kind_and_the_key() {
        let words = "title = 'Pod'\ngroup = 'stores'\npurpose = 'Tests'";
        let seat = "seat = { pilot = true, feet = [0, 0, 0], eye = [0, 1, 0] }";
        for (keys, expected) in [
            ("size = [1, 0, 1]".to_owned(), "pod.size: each side"),
            ("tank = { capacity = 5 }".to_owned(), "pod.size: is missing"),
            ("light = { range = 5 }".to_owned(), "pod.draw: goes with"),
            (
                "size = [1, 1, 1]\ndraw = 1\ndoor = { seconds = 1 }".to_owned(),
                "pod.door: goes with",
            ),
            ("paint = \"red\"".to_owned(), "pod.paint: must be a colour"),
            (format!("size = [1, 1, 1]\n{seat}"), "pod.wheel: is missing"),
            (
                "thruster = { force = -4, exhaust_speed = 1 }".to_owned(),
                "pod.thruster.force: is -4",
            ),
        ] {
            let text = format!("[pod]\n{words}\nshape = \"cube\"\nmass = 1\n{keys}");
            let error = validate(&Source::new("blocks.toml", &text)).err();
            let message = error.map(|error| error.to_string()).unwrap_or_default();
            assert!(message.contains(expected), "{keys}: {message}");
        }
    }
}
