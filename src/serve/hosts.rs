//! The names that the preview answers to.
//!
//! A web page can point a name of its own at this machine and then read what it serves. Such a
//! request still carries that name. The port is not looked at, because an SSH tunnel changes it.

use std::net::IpAddr;

pub struct AllowedHosts {
    /// What was given as `--host`, and this machine's name if others can reach the server.
    names: Vec<String>,
    bound: IpAddr,
}

impl AllowedHosts {
    pub fn new(named: &str, bound: IpAddr) -> Self {
        let mut names = vec!["localhost".to_owned(), named.to_lowercase()];
        if !bound.is_loopback() {
            let own = gethostname::gethostname().to_string_lossy().to_lowercase();
            names.extend([own.split('.').next().unwrap_or("").to_owned(), own]);
        }
        Self { names, bound }
    }

    pub fn allow(&self, header: &str) -> bool {
        let host = match header.rsplit_once(':') {
            Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
            _ => header,
        };
        let host = host.trim_matches(['[', ']']).trim_end_matches('.').to_lowercase();
        match host.parse::<IpAddr>() {
            Ok(ip) => ip.is_loopback() || ip == self.bound || self.bound.is_unspecified(),
            Err(_) => self.names.contains(&host) || host.ends_with(".localhost"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_of_this_machine_are_answered_on_any_port() {
        let hosts = AllowedHosts::new("127.0.0.1", "127.0.0.1".parse().unwrap());
        for own in
            ["localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:8000", "[::1]", "a.localhost"]
        {
            assert!(hosts.allow(own), "{own}");
        }
        for other in
            ["", "example.org", "localhost.example.org:8000", "127.0.0.1.example.org", "192.0.2.1"]
        {
            assert!(!hosts.allow(other), "{other}");
        }
    }
}
