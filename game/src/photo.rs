//! The options that set up a picture or a measurement under `--frames`.

use clap::{Args, ValueEnum};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use crate::input::Action;
use crate::keep::Shell;

const REACH_M: f64 = 1e7;
const FIELDS_DEG: std::ops::RangeInclusive<f64> = 5.0..=140.0;

#[derive(Args, Clone)]
#[command(next_help_heading = "With --frames")]
pub struct Photo {
    /// First play N frames that are neither drawn nor timed
    #[arg(long, value_name = "N", requires = "frames", default_value_t = 0, hide_default_value = true,
        value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    pub skip: u32,
    /// Stand the camera X,Y,Z metres to the right of, above and behind the subject, and turn it
    /// right and up by degrees
    #[arg(long, value_name = "X,Y,Z,RIGHT,UP[,FIELD[,ROLL]]", requires = "frames",
        allow_hyphen_values = true, value_parser = tripod)]
    pub camera: Option<Tripod>,
    /// Draw the sun where it will be after this many hours of a 24-hour day
    #[arg(long, value_name = "HOURS", requires = "frames", allow_negative_numbers = true, value_parser = hours)]
    pub sun: Option<f64>,
    /// What is drawn over the world
    #[arg(long, requires = "frames")]
    pub hud: Option<Overlay>,
    /// Press the keys of these actions, named as in settings.toml, before the first or a given frame
    #[arg(long, value_name = "ACTION[@FRAME],...", requires = "frames", value_delimiter = ',', value_parser = press)]
    pub press: Vec<(Action, u32)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Overlay {
    /// What a player sees, without the scenario's panel
    Game,
    /// Nothing
    None,
}

/// A camera that is fixed to the subject.
#[derive(Clone, Copy, Debug)]
pub struct Tripod {
    pose: Isometry3<f64>,
    field_rad: Option<f64>,
}

impl Tripod {
    /// Takes the place of the game's own camera for this frame.
    pub fn stand(&self, shell: &mut Shell) {
        if let Some(game) = &mut shell.game
            && let Some(subject) = game.subject()
        {
            game.chase.pose = subject.motion().pose() * self.pose;
            game.chase.shakes = false;
            game.chase.in_head = false;
        }
        shell.settings.fov_y_rad = self.field_rad.unwrap_or(shell.settings.fov_y_rad);
    }
}

fn number(text: &str, limit: f64) -> Result<f64, String> {
    let number: Option<f64> = text.trim().parse().ok();
    (number.filter(|it| it.abs() <= limit))
        .ok_or_else(|| format!("`{text}` is not a number from -{limit} to {limit}"))
}

fn hours(text: &str) -> Result<f64, String> {
    number(text, 24.0)
}

fn tripod(text: &str) -> Result<Tripod, String> {
    let numbers = text.split(',').map(|part| number(part, REACH_M));
    let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
    let Some((&[x, y, z, right, up], rest @ ([] | [_] | [_, _]))) = numbers.split_first_chunk()
    else {
        return Err("must be 5 to 7 numbers, like 3,1.5,6,-20,5".to_owned());
    };
    if rest.first().is_some_and(|it| !FIELDS_DEG.contains(it)) {
        let (least, most) = FIELDS_DEG.into_inner();
        return Err(format!("the field must be from {least} to {most} degrees"));
    }
    let turn = |axis: Vector3<f64>, degrees: f64| UnitQuaternion::new(axis * degrees.to_radians());
    let roll: f64 = rest.get(1).copied().unwrap_or_default();
    Ok(Tripod {
        pose: Isometry3::from_parts(
            Vector3::new(x, y, z).into(),
            turn(-Vector3::y(), right) * turn(Vector3::x(), up) * turn(-Vector3::z(), roll),
        ),
        field_rad: rest.first().map(|it| it.to_radians()),
    })
}

fn press(text: &str) -> Result<(Action, u32), String> {
    let (name, frame) = text.split_once('@').unwrap_or((text, "1"));
    let action: Option<&Action> = Action::ALL.iter().find(|it| it.name() == name);
    let action: Action = *action.ok_or_else(|| format!("no action is called `{name}`"))?;
    match frame.parse() {
        Ok(frame @ 1..) => Ok((action, frame)),
        _ => Err(format!("`{frame}` is not a frame, which count from 1")),
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn a_tripod_turns_right_and_then_up() {
        let stood = tripod("1,2,3,90,30,50").unwrap();
        let ahead = stood.pose.rotation * -Vector3::z();
        assert_relative_eq!(
            ahead,
            Vector3::new(0.75_f64.sqrt(), 0.5, 0.0),
            epsilon = 1e-12
        );
        assert_eq!(stood.pose.translation.vector, Vector3::new(1.0, 2.0, 3.0));
        assert_eq!(stood.field_rad, Some(50_f64.to_radians()));
    }

    #[test]
    fn bad_options_say_why() {
        for (text, why) in [
            ("1,2,3", "5 to 7 numbers"),
            ("1,2,3,4,5,6,7,8", "5 to 7 numbers"),
            ("1,2,nan,4,5", "`nan` is not a number"),
            ("1,2,3,4,5,180", "from 5 to 140"),
        ] {
            assert!(tripod(text).unwrap_err().contains(why), "{text}");
        }
        assert_eq!(press("light@30"), Ok((Action::Light, 30)));
        assert!(press("lihgt").unwrap_err().contains("no action"));
        assert!(press("light@0").unwrap_err().contains("count from 1"));
        assert!(hours("25").is_err());
    }
}
