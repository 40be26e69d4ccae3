//! What each block of Space Engineers is in ours. Its files hold no size, mass or strength.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::Deserialize;

use super::LARGE_M;
use crate::grid::block::SIZE_MAX;
use crate::grid::figures::Figures;
use crate::grid::{Kind, Orientation, Side};
use crate::input::{InputError, Source};

/// The share of a thruster's or a tank's mass that is fuel. The other game's ships run on
/// electricity or on weightless gas, and this way they fly here at the mass that they had there.
const THRUSTER_FUEL: f32 = 0.5;
const TANK_FUEL: f32 = 0.75;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let text = include_str!("../../../content/space_engineers.toml");
    validate(&Source::new("space_engineers.toml", text)).expect("the built-in table is valid")
});

/// One figure for a small grid, and one for a large.
type Pair<T> = [T; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    kind: Option<Kind>,
    facing: Option<Side>,
    up: Option<Side>,
    size: Option<Pair<[i32; 3]>>,
    mass: Pair<f32>,
    heavy: Option<Pair<f32>>,
    #[serde(default)]
    force: Pair<f32>,
    #[serde(default)]
    torque: Pair<f32>,
}

/// What a type of block becomes.
pub struct Entry {
    pub kind: Kind,
    /// How our block sits in the axes of theirs.
    pub turn: Orientation,
    /// Whether it does something in that game that nothing does in this one.
    pub is_idle: bool,
    pub is_remote_control: bool,
    row: Row,
}

struct Table {
    entries: Vec<Entry>,
    /// For each subtype, the types that have it and their entries. It is only looked up.
    subtypes: HashMap<String, Vec<(String, usize)>>,
}

/// The endings of a subtype that change only a block's look.
const STYLES: [&str; 3] = ["SciFi", "Industrial", "DShape"];

impl Entry {
    /// With no `family`, a subtype that is not empty is enough.
    pub fn find(family: Option<&str>, subtype: &str) -> Option<&'static Self> {
        let bases = STYLES
            .iter()
            .filter_map(|style| subtype.strip_suffix(style));
        let mut names = [subtype]
            .into_iter()
            .chain(bases.filter(|base| !base.is_empty()));
        let mut families = names.find_map(|name| TABLE.subtypes.get(name))?.iter();
        let (_, index) =
            families.find(|(known, _)| family.map_or(!subtype.is_empty(), |it| it == known))?;
        Some(&TABLE.entries[*index])
    }

    /// What stands in for an unknown block.
    pub fn plain() -> &'static Self {
        Self::find(None, "LargeBlockArmorBlock").expect("the table has armour")
    }

    /// Its cells along the other game's axes for it, in a grid of `cell_m`.
    pub fn size(&self, cell_m: f64) -> [i32; 3] {
        (self.row.size).map_or([1; 3], |sizes| sizes[usize::from(cell_m == LARGE_M)])
    }

    pub fn figures(&self, cell_m: f64, is_heavy: bool) -> Figures {
        let (row, spec, grid) = (&self.row, self.kind.spec(), usize::from(cell_m == LARGE_M));
        let full_kg = row.heavy.filter(|_| is_heavy).unwrap_or(row.mass)[grid];
        let fuel_kg = match (&spec.thruster, &spec.tank) {
            (Some(_), _) => full_kg * THRUSTER_FUEL,
            (_, Some(_)) => full_kg * TANK_FUEL,
            _ => 0.0,
        };
        Figures {
            mass_kg: full_kg - fuel_kg,
            force_n: row.force[grid],
            torque_nm: row.torque[grid],
            fuel_kg,
            ..Figures::default()
        }
    }
}

fn validate(source: &Source) -> Result<Table, InputError> {
    let armour = Kind::named("armour").map_err(|cause| source.refuse("", cause))?;
    let (mut entries, mut subtypes) = (Vec::new(), HashMap::<String, Vec<_>>::new());
    for (families, rows) in source.toml::<BTreeMap<String, BTreeMap<String, Row>>>()? {
        for (pattern, row) in rows {
            let refuse = |cause: &str| source.refuse(format!("{families}.{pattern}"), cause);
            let sides = row.size.iter().flatten().flatten();
            // A large block on a small grid takes five times as many cells.
            if sides
                .into_iter()
                .any(|side| !(1..=SIZE_MAX / 5).contains(side))
            {
                return Err(refuse("has a side that is out of range"));
            }
            for (family, subtype) in spell_out(&families).into_iter().flat_map(|family| {
                spell_out(&pattern)
                    .into_iter()
                    .map(move |it| (family.clone(), it))
            }) {
                let known = subtypes.entry(subtype).or_default();
                if known.iter().any(|(other, _)| *other == family) {
                    return Err(refuse("names a block that another row has"));
                }
                known.push((family, entries.len()));
            }
            entries.push(Entry {
                kind: row.kind.unwrap_or(armour),
                turn: Orientation::new(row.facing, row.up)
                    .ok_or_else(|| refuse("has `up` along `facing`"))?,
                is_idle: row.kind.is_none() && families != "CubeBlock",
                is_remote_control: families == "RemoteControl",
                row,
            });
        }
    }
    Ok(Table { entries, subtypes })
}

/// `a{b,c}d{,e}` stands for `abd`, `abde`, `acd` and `acde`.
fn spell_out(pattern: &str) -> Vec<String> {
    pattern
        .split(['{', '}'])
        .fold(vec![String::new()], |starts, choices| {
            let longer = |start: &String| -> Vec<String> {
                choices
                    .split(',')
                    .map(|choice| format!("{start}{choice}"))
                    .collect()
            };
            starts.iter().flat_map(longer).collect()
        })
}
