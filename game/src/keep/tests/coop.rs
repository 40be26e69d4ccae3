//! Two whole clients, of which one hosts and the other joins over UDP.

use super::*;

impl Client {
    fn write(&mut self, text: &str) {
        for letter in text.chars() {
            (self.desk.devices).char_event(letter, KeyMods::default(), false);
        }
        self.step(0.0);
    }

    /// Presses a key in a frame that waits for nothing.
    fn strike(&mut self, key: KeyCode) {
        self.hold(key);
        self.desk.devices.key_up_event(key, KeyMods::default());
        self.step(0.0);
    }
}

/// Plays both until `is_done`.
#[track_caller]
fn together(host: &mut Client, guest: &mut Client, is_done: impl Fn(&Client, &Client) -> bool) {
    for _ in 0..20_000 {
        if is_done(host, guest) {
            return;
        }
        for client in [&mut *host, &mut *guest] {
            client.desk.shell.ground = None;
            client.step(TICK_S);
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("it never came about");
}

fn has_heard(client: &Client, text: &str) -> bool {
    client.game().chat.lines.iter().any(|it| it.0.text == text)
}

#[test]
fn friend_joins_from_the_menu_chats_and_is_told_when_the_host_stops() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let mut host = start(home.path(), &["--creative"]);
    host.tap(&[Escape]);
    host.choose(&["Co-op", "Host"]);
    host.write("Ada");
    host.tap(&[Enter]);
    host.write("sesame");
    host.tap(&[Down, Down, Backspace, Backspace, Backspace, Backspace]);
    host.write("0");
    host.choose(&["Start hosting"]);
    let address = host.desk.shell.berth.unwrap();
    assert!(address.ip().is_loopback() && host.page().is_none());

    let mut guest = start(away.path(), &[]);
    guest.choose(&["Co-op", "Join"]);
    guest.write("Bo");
    guest.tap(&[Tab]);
    guest.write(&address.to_string());
    guest.go_to("Join the game");
    guest.strike(Enter);
    together(&mut host, &mut guest, |_, it| {
        it.desk.shell.progress().is_none()
    });
    assert!(guest.warning().contains("needs a password"));
    guest.tap(&[Up]);
    guest.write("sesame");
    guest.tap(&[Enter]);
    guest.strike(Enter);
    let is_met = |it: &Client| {
        it.desk
            .shell
            .game
            .iter()
            .any(|game| game.others().count() == 1)
    };
    together(&mut host, &mut guest, |host, guest| {
        is_met(host) && is_met(guest)
    });

    // What is typed moves nobody, and the host's menu stops nothing.
    let bo = guest.game().subject().unwrap().seen.id;
    let at_m = |host: &Client| {
        host.game()
            .run()
            .world()
            .sample(bo)
            .unwrap()
            .motion
            .position_m
    };
    host.tap(&[Escape]);
    let met = host.game().ticks();
    together(&mut host, &mut guest, |it, _| it.game().ticks() > met + 60);
    guest.tap(&[Enter]);
    assert!(guest.game().chat.draft.is_some());
    guest.hold(W);
    guest.write("wait for me");
    let (from_m, from) = (at_m(&host), host.game().ticks());
    together(&mut host, &mut guest, |it, _| it.game().ticks() > from + 60);
    let moved_m = at_m(&host) - from_m;
    assert!(moved_m.xz().norm() < 0.05, "{moved_m:?}");
    guest.strike(Enter);
    together(&mut host, &mut guest, |it, _| {
        has_heard(it, "wait for me") && (at_m(it) - from_m).norm() > 2.0
    });
    let seen = host.game().views.later.get(bo).unwrap();
    assert_eq!(seen.name.as_deref(), Some("Bo"));

    host.choose(&["Co-op", "Stop hosting"]);
    together(&mut host, &mut guest, |_, it| it.desk.shell.game.is_none());
    assert!(guest.warning().contains("closed the game") && guest.page() == Some(Page::Join));
    assert!(saves(away.path()).is_empty());

    // Bo sleeps through a game that is played alone, and wakes when it is hosted again.
    host.frame(0.1);
    host.close();
    let mut host = resume(home.path());
    host.frame(0.1);
    host.close();
    let mut host = start(home.path(), &["--host", "127.0.0.1:0"]);
    let address = host.desk.shell.berth.unwrap().to_string();
    guest.desk.shell.menu.as_mut().unwrap().form.address = address;
    guest.go_to("Join the game");
    guest.strike(Enter);
    together(&mut host, &mut guest, |_, it| is_met(it));
    assert_eq!(guest.game().subject().unwrap().seen.id, bo);
    assert_eq!(guest.game().others().next().unwrap().name, "Ada");
}
