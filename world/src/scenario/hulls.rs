//! The hulls of a scenario's ships, from layouts and blueprints. Ships that name one file share one
//! hull.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use farhold_physics::rigid::Mass;
use nalgebra::Matrix3;

use super::{Table, file, library};
use crate::grid::{Block, Blueprint, Hull, Kind, Orientation};
use crate::input::{InputError, unknown_name};
use crate::layout::Layout;

#[derive(Default)]
pub struct Hulls(BTreeMap<(&'static str, PathBuf), Arc<Hull>>);

impl Hulls {
    /// The files that were read.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.0
            .into_keys()
            .map(|(_, path)| path)
            .filter(|path| path.is_file())
            .collect()
    }

    pub fn of(&mut self, ship: &file::Ship, table: &Table) -> Result<Arc<Hull>, InputError> {
        match (&ship.keel, ship.cell) {
            (Some(_), _) if ship.layout.is_some() || ship.blueprint.is_some() => {
                return Err(table.refuse("keel", "takes the place of a `layout` or a `blueprint`"));
            }
            (Some(kind), cell) => {
                return from_keel(&ship.name, kind, cell.map_or(1.0, |it| it.0), table);
            }
            (None, Some(_)) => return Err(table.refuse("cell", "is only for a `keel`")),
            (None, None) => {}
        }
        type Load = fn(&str, &Path) -> Result<Hull, String>;
        let (key, written, load): (_, _, Load) = match (&ship.layout, &ship.blueprint) {
            (Some(written), None) => ("layout", written, from_layout),
            (None, Some(written)) => ("blueprint", written, from_blueprint),
            (None, None) => return Err(table.refuse("", "needs a `layout` or a `blueprint`")),
            _ => return Err(table.refuse("blueprint", "give `layout` or `blueprint`, not both")),
        };
        let path = library::beside(Path::new(table.source.name()), written);
        if let Some(hull) = self.0.get(&(key, path.clone())) {
            return Ok(hull.clone());
        }
        let hull = Arc::new(load(written, &path).map_err(|cause| table.refuse(key, cause))?);
        self.0.insert((key, path), hull.clone());
        Ok(hull)
    }
}

fn from_keel(name: &str, kind: &str, cell_m: f64, table: &Table) -> Result<Arc<Hull>, InputError> {
    let kind = Kind::named(kind).map_err(|cause| table.refuse("keel", cause))?;
    let block = Block::new(kind, [0; 3], Orientation::default(), cell_m);
    let grid = Blueprint::new(name, cell_m, vec![block]).map_err(|it| table.refuse("cell", it))?;
    Ok(Arc::new(Hull::new(&grid)))
}

fn from_layout(_: &str, path: &Path) -> Result<Hull, String> {
    let layout = Layout::read(path).map_err(|error| error.to_string())?;
    let lacks = |key| {
        format!(
            "{} has no `{key}`, which a ship needs to fly",
            path.display()
        )
    };
    let mass = Mass {
        kg: layout.mass_kg.ok_or_else(|| lacks("mass"))?,
        centre_m: layout.rig.centre_of_mass_m,
        inertia_kgm2: Matrix3::from_diagonal(&layout.inertia_kgm2.ok_or_else(|| lacks("inertia"))?),
    };
    Ok(Hull::of_box(layout.rig, mass, layout.size_m))
}

fn from_blueprint(written: &str, path: &Path) -> Result<Hull, String> {
    let blueprint = match Blueprint::builtin(written) {
        Some(blueprint) => blueprint,
        None if path.extension().is_none() && !path.exists() => {
            return Err(unknown_name(
                "built-in blueprint",
                written,
                Blueprint::builtin_names(),
            ));
        }
        None => Blueprint::read(path).map_err(|error| error.to_string())?,
    };
    Ok(Hull::new(&blueprint))
}
