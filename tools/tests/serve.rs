//! `farhold-tools serve` and `bots`, as separate processes on real UDP sockets.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::UdpSocket;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use serde_json::Value;

fn tools() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farhold-tools"));
    command.env_remove("FARHOLD_PASSWORD");
    command
}

struct Served {
    child: Child,
    log: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Served {
    fn start(data: &Path, arguments: &[&str]) -> Self {
        let mut command = tools();
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--data-dir"])
            .arg(data)
            .args(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let log = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut served = Self {
            child,
            log,
            address: String::new(),
        };
        let line = served.await_line("Listening on ");
        served.address = line
            .split(' ')
            .nth(2)
            .unwrap()
            .trim_end_matches('.')
            .to_owned();
        served
    }

    fn await_line(&mut self, part: &str) -> String {
        let found = self
            .log
            .by_ref()
            .map_while(Result::ok)
            .find(|it| it.contains(part));
        found.unwrap_or_else(|| panic!("the server never said {part:?}"))
    }

    fn ask(&mut self, line: &str, answer: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        self.await_line(answer)
    }

    fn bots(&self, arguments: &[&str]) -> (Output, Value) {
        let usual = ["bots", "--json", "--count", "2", "--connect", &self.address];
        let said = tools().args(usual).args(arguments).output().unwrap();
        let report = serde_json::from_slice(&said.stdout).unwrap();
        (said, report)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
    }
}

fn inspect(save: &str) -> Value {
    let said = tools().args(["inspect", "--json", save]).output().unwrap();
    serde_json::from_slice(&said.stdout).unwrap()
}

#[test]
fn killed_server_restarts_from_its_last_save_and_its_players_rejoin() {
    let data = tempfile::tempdir().unwrap();
    let flags = [
        "--creative",
        "--password",
        "sesame",
        "--autosave-seconds",
        "1",
    ];
    let mut served = Served::start(data.path(), &flags);
    let stray = UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in [0, 1, 30, 1_078, 9_000] {
        stray.send_to(&vec![7; length], &served.address).unwrap();
    }
    let (said, report) = served.bots(&["--seconds", "1"]);
    assert_eq!(
        (said.status.code(), &report["joined"]),
        (Some(1), &0.into())
    );
    assert!(String::from_utf8_lossy(&said.stderr).contains("needs a password"));

    let (said, report) = served.bots(&["--seconds", "4", "--password", "sesame"]);
    assert!(
        said.status.success() && report["joined"] == 2 && report["dropped"] == 0,
        "{report}"
    );
    assert!(report["kbit_per_client"].as_f64().unwrap() > 1.0 && report["correction_p99"].is_f64());
    let second = tools()
        .args(["serve", "--listen", "127.0.0.1:0", "--data-dir"])
        .arg(data.path())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another process is playing"));
    served.ask("save", "Saved ");
    drop(served);

    let mut served = Served::start(data.path(), &[]);
    served.ask("list", "Bot 2: away");
    assert!(served.bots(&["--seconds", "1"]).0.status.success());
    served.ask("remove bot 1", "Done");
    let (_, report) = served.bots(&["--seconds", "1"]);
    assert!(report["joined"] == 1 && report["endings"][0].as_str().unwrap().contains("removed"));
    let saved = served.ask("quit", "Saved ");
    assert_eq!(inspect(&saved["Saved ".len()..])["characters"], 2);
    assert!(served.child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn server_saves_on_a_signal() {
    for signal in ["-INT", "-TERM"] {
        let data = tempfile::tempdir().unwrap();
        let mut served = Served::start(data.path(), &["--autosave-seconds", "3600"]);
        assert!(served.bots(&["--seconds", "3"]).0.status.success());
        let kill = format!("kill {signal} {}", served.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        let saved = served.await_line("Saved ");
        assert!(served.child.wait().unwrap().success());
        let summary = inspect(&saved["Saved ".len()..]);
        assert!(
            summary["tick"].as_u64().unwrap() > 10 && summary["characters"] == 2,
            "{summary}"
        );
    }
}

#[test]
fn bad_address_or_folder_is_refused_with_its_cause() {
    let (data, taken) = (
        tempfile::tempdir().unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let (taken, file) = (
        taken.local_addr().unwrap().to_string(),
        data.path().join("file"),
    );
    std::fs::write(&file, "").unwrap();
    for (address, folder, cause) in [
        ("127.0.0.1:99999", data.path(), "is no address"),
        (&taken, data.path(), "cannot listen on"),
        ("127.0.0.1:0", &file, "file"),
    ] {
        let said = tools()
            .args(["serve", "--listen", address, "--data-dir"])
            .arg(folder)
            .output()
            .unwrap();
        assert_eq!(said.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&said.stderr).contains(cause),
            "{said:?}"
        );
    }
}
