//! Which user of this machine holds a TCP socket, as Linux lists it in `/proc/net`.
//!
//! The near end of an SSH tunnel belongs to the user who logged in, so it is told apart too.

#![expect(clippy::disallowed_methods, reason = "the kernel's tables are no input of the site")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

const TABLES: [&str; 2] = ["/proc/net/tcp", "/proc/net/tcp6"];

/// A table is read in pieces, and may miss a socket if others come and go meanwhile.
const ATTEMPTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User(u32);

impl User {
    pub const ROOT: Self = Self(0);
}

/// Who listens at an address. `None` where the system does not say.
pub fn listening(address: SocketAddr) -> Option<User> {
    holder(|socket| socket.local == plain(address) && socket.remote.port() == 0)
}

/// Who connected from `client` to `server`. `None` if the client is on another machine.
pub fn connected(client: SocketAddr, server: SocketAddr) -> Option<User> {
    holder(|socket| (socket.local, socket.remote) == (plain(client), plain(server)))
}

fn holder(is_wanted: impl Fn(&Socket) -> bool) -> Option<User> {
    let tables = std::iter::repeat_n(TABLES, ATTEMPTS).flatten();
    let lines =
        tables.flat_map(File::open).flat_map(|t| BufReader::new(t).lines().map_while(Result::ok));
    lines.filter_map(|line| Socket::parse(&line)).find(is_wanted).map(|socket| socket.user)
}

#[derive(Debug, PartialEq, Eq)]
struct Socket {
    local: SocketAddr,
    remote: SocketAddr,
    user: User,
}

impl Socket {
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split_ascii_whitespace().collect();
        let [_, local, remote, _, _, _, _, user, _, inode, ..] = fields[..] else { return None };
        // A socket that its program has closed has no inode, and is listed as root's.
        if inode == "0" {
            return None;
        }
        Some(Self {
            local: address(local)?,
            remote: address(remote)?,
            user: User(user.parse().ok()?),
        })
    }
}

/// Reads `0100007F:1F40`: the address as 32-bit words in this machine's byte order, then the port.
fn address(text: &str) -> Option<SocketAddr> {
    let (words, port) = text.split_once(':')?;
    let word = |at: usize| {
        Some(u32::from_str_radix(words.get(8 * at..8 * at + 8)?, 16).ok()?.to_ne_bytes())
    };
    let ip: IpAddr = if words.len() == 8 {
        Ipv4Addr::from(word(0)?).into()
    } else {
        let bytes = [word(0)?, word(1)?, word(2)?, word(3)?];
        Ipv6Addr::from(<[u8; 16]>::try_from(bytes.as_flattened()).ok()?).into()
    };
    Some(plain(SocketAddr::new(ip, u16::from_str_radix(port, 16).ok()?)))
}

/// The same address, whether a socket of IPv4 or one of IPv6 holds it.
fn plain(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    #[test]
    fn both_tables_are_read_and_closed_sockets_belong_to_nobody() {
        let row = |local: &str, user: u32, inode: u32| {
            Socket::parse(&format!(" 3: {local} 0100007F:1F40 01 0:0 00:0 0 {user} 0 {inode} 1"))
        };
        let expected = Some(Socket {
            local: "127.0.0.1:40000".parse().unwrap(),
            remote: "127.0.0.1:8000".parse().unwrap(),
            user: User(1001),
        });
        assert_eq!(row("0100007F:9C40", 1001, 7), expected);
        assert_eq!(row("0000000000000000FFFF00000100007F:9C40", 1001, 7), expected);
        assert_eq!(address("00000000000000000000000001000000:0050"), "[::1]:80".parse().ok());
        assert_eq!(row("0100007F:9C40", 0, 0), None);
    }
}
