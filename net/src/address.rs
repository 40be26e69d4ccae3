//! Addresses as people type them.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

/// The UDP port of an address that names none.
pub const PORT: u16 = 7777;

/// The address that `text` names: a host or an IP address, with or without a port. It may have to ask
/// the system's resolver, and so may wait.
pub fn resolve(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok(SocketAddr::new(ip, PORT));
    } else if let Ok(address) = text.parse() {
        return Ok(address);
    }
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) => (host, port.trim().parse().ok()),
        None => (text, Some(PORT)),
    };
    let shown = text.escape_debug();
    let is_name = |letter: char| letter.is_alphanumeric() || "-._".contains(letter);
    let Some(port) = port.filter(|_| !host.is_empty() && host.chars().all(is_name)) else {
        return Err(format!(
            "\"{shown}\" is no address. One looks like 192.168.1.20:{PORT}, with a port up to 65535"
        ));
    };
    let found = (host, port).to_socket_addrs().into_iter().flatten();
    // A server listens on IPv4 unless it is told otherwise.
    (found.min_by_key(SocketAddr::is_ipv6)).ok_or_else(|| format!("no host is called \"{host}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn address_is_read_as_people_type_it() {
        for (typed, meant) in [
            (" 127.0.0.1 ", "127.0.0.1:7777"),
            ("127.0.0.1:9", "127.0.0.1:9"),
            ("127.0.0.1: 9", "127.0.0.1:9"),
            ("::1", "[::1]:7777"),
            ("[::1]", "[::1]:7777"),
            ("[::1]:80", "[::1]:80"),
            ("localhost:80", "127.0.0.1:80"),
        ] {
            assert_eq!(resolve(typed).unwrap().to_string(), meant);
        }
        for typed in ["", ":80", "127.0.0.1:70000", "udp://localhost:80", "a b"] {
            assert!(resolve(typed).unwrap_err().contains("is no address"));
        }
    }
}
