//! Settings files as a release wrote them, and as people spoil them.

use super::*;

#[test]
fn every_line_of_the_template_is_its_default() {
    let text = template();
    let uncommented: Vec<_> = text
        .lines()
        .skip(1)
        .map(|line| line.trim_start_matches("# "))
        .collect();
    let [written, usual] = [uncommented.join("\n"), String::new()].map(|text| Settings {
        text: String::new(),
        ..Settings::parse(&Source::new("settings.toml", &text)).unwrap()
    });
    assert_eq!(written, usual);
}

fn sample() -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/settings/v1.toml");
    Source::read(&path).unwrap()
}

#[test]
fn settings_of_the_first_release_are_read_whole() {
    let it = Settings::parse(&sample()).unwrap();
    assert!(it.fullscreen && !it.shakes && it.inverts_look());
    assert!(it.quality == Quality::High && it.hints == Hints::All);
    assert_eq!(it.keyboard, Keyboard::Azerty);
    assert_eq!(
        [it.frame_cap, it.interface_scale, it.volume, it.autosave_s],
        [144.0, 1.1, 0.35, 600.0]
    );
    assert_eq!(
        [it.fov_y_rad, it.mouse_rad[0], it.stick_radps],
        [90.0, 0.25, 270.0].map(f64::to_radians)
    );
    let keys = [Action::Prone, Action::Redo].map(|action| it.bindings.key(action).to_string());
    assert_eq!(keys, ["F12", "Ctrl+E"]);
}

#[test]
fn any_value_of_any_setting_is_refused_by_its_line_or_is_usable() {
    let values =
        "0 -1 1e-300 1e308 inf nan true '' 'é🚀' 'Ctrl+' '+' 'Ctrl+Ctrl' 'W' [] {} 1,5 2026-01-01";
    let sample = sample();
    let lines = Vec::from_iter(sample.text().lines());
    for (at, line) in lines.iter().enumerate() {
        let Some((key, _)) = line.split_once('=') else {
            continue;
        };
        for value in values.split(' ') {
            let (mut lines, spoilt) = (lines.clone(), format!("{key}= {value}"));
            lines[at] = &spoilt;
            match Settings::parse(&Source::new("settings.toml", &lines.join("\n"))) {
                Ok(it) => {
                    let turns = [it.fov_y_rad, it.mouse_rad[0], it.stick_radps];
                    assert!(turns.iter().all(|it| (1e-6..20.0).contains(it)), "{spoilt}");
                }
                Err(error) => {
                    let place = format!("settings.toml:{}:", at + 1);
                    assert!(error.to_string().starts_with(&place), "{spoilt}: {error}");
                }
            }
        }
    }
}
