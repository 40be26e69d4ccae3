//! The system's gamepads, through gilrs. On Linux that needs libudev's headers, and so is a feature.

pub use system::Pads;

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod system {
    use gilrs::{Axis, EventType, Gilrs};
    use macroquad::math::vec2;

    use crate::input::pad::{Button, PadEvent};

    pub struct Pads(Option<Gilrs>);

    impl Pads {
        /// If the system has none to offer, it says so once.
        pub fn open() -> Self {
            let warn = |error| eprintln!("farhold: gamepads will not work: {error}");
            Self(Gilrs::new().map_err(warn).ok())
        }

        /// The next thing that has happened to any pad.
        pub fn poll(&mut self) -> Option<PadEvent> {
            let system = self.0.as_mut()?;
            while let Some(event) = system.next_event() {
                let pad = system.gamepad(event.id);
                let stick = |x, y| vec2(pad.value(x), pad.value(y));
                let ours = match event.event {
                    EventType::ButtonPressed(it, _) => {
                        button(it).map(|it| PadEvent::Button(it, true))
                    }
                    EventType::ButtonReleased(it, _) => {
                        button(it).map(|it| PadEvent::Button(it, false))
                    }
                    EventType::AxisChanged(..) => Some(PadEvent::Sticks([
                        stick(Axis::LeftStickX, Axis::LeftStickY),
                        stick(Axis::RightStickX, Axis::RightStickY),
                    ])),
                    EventType::Disconnected => Some(PadEvent::Unplugged),
                    _ => None,
                };
                if ours.is_some() {
                    return ours;
                }
            }
            None
        }
    }

    fn button(theirs: gilrs::Button) -> Option<Button> {
        use gilrs::Button::*;
        Some(match theirs {
            South => Button::A,
            East => Button::B,
            West => Button::X,
            North => Button::Y,
            LeftTrigger => Button::LB,
            RightTrigger => Button::RB,
            LeftTrigger2 => Button::LT,
            RightTrigger2 => Button::RT,
            LeftThumb => Button::LS,
            RightThumb => Button::RS,
            DPadUp => Button::Up,
            DPadDown => Button::Down,
            DPadLeft => Button::Left,
            DPadRight => Button::Right,
            Select => Button::Select,
            Start => Button::Start,
            _ => return None,
        })
    }
}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
mod system {
    use crate::input::pad::PadEvent;

    pub struct Pads;

    impl Pads {
        pub fn open() -> Self {
            Self
        }

        pub fn poll(&mut self) -> Option<PadEvent> {
            None
        }
    }
}
