//! Who may read the preview: its owner, and whoever has been given its key.
//!
//! Every user of a login node can connect to a port on its loopback address.

use std::net::SocketAddr;

use anyhow::anyhow;
use constant_time_eq::constant_time_eq;

use super::peer::{self, User};

const PARAMETER: &str = "key";

pub struct Access {
    /// `None` on a system that does not say who holds a socket.
    owner: Option<User>,
    key: String,
    /// A browser keeps one set of cookies for all ports of a host, so this holds the port.
    cookie_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    Refused,
    Admitted,
    /// The address holds the key, which the page's links and scripts will need as a cookie.
    ByAddress,
}

impl Access {
    /// For the server that this process has bound to `address`.
    pub fn new(address: SocketAddr) -> anyhow::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| anyhow!("cannot make a key: {error}"))?;
        Ok(Self {
            owner: peer::listening(address),
            key: format!("{:032x}", u128::from_ne_bytes(random)),
            cookie_name: format!("clusterdoc-{}", address.port()),
        })
    }

    /// Whether the owner gets in from this machine without the key.
    pub fn knows_its_owner(&self) -> bool {
        self.owner.is_some()
    }

    pub fn with_key(&self, address: &str) -> String {
        format!("{address}?{PARAMETER}={}", self.key)
    }

    /// The value of `Set-Cookie`.
    pub fn cookie(&self) -> String {
        format!("{}={}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name, self.key)
    }

    /// `cookies` are the request's `Cookie` headers.
    pub fn admit<'a>(
        &self,
        user: Option<User>,
        query: Option<&str>,
        cookies: impl Iterator<Item = &'a str>,
    ) -> Admission {
        let is_key = |name: &str, pair: &str| {
            pair.trim().split_once('=').is_some_and(|(its_name, value)| {
                its_name == name && constant_time_eq(value.as_bytes(), self.key.as_bytes())
            })
        };
        let mut cookies = cookies.flat_map(|header| header.split(';'));
        // Root can read the sources anyway, and forwards the ports of WSL.
        if user.is_some_and(|user| Some(user) == self.owner || user == User::ROOT)
            || cookies.any(|pair| is_key(&self.cookie_name, pair))
        {
            Admission::Admitted
        } else if query.unwrap_or("").split('&').any(|pair| is_key(PARAMETER, pair)) {
            Admission::ByAddress
        } else {
            Admission::Refused
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stranger_needs_the_key_of_this_very_preview() {
        let [access, other] = [(); 2].map(|()| Access::new(([127, 0, 0, 1], 0).into()).unwrap());
        let admit =
            |query: &str, cookie: &str| access.admit(None, Some(query), [cookie].into_iter());
        assert_eq!(admit(&access.with_key("")[1..], ""), Admission::ByAddress);
        assert_eq!(admit("", &format!("theme=dark; {}", access.cookie())), Admission::Admitted);
        assert_eq!(admit(&other.with_key("")[1..], &other.cookie()), Admission::Refused);
        assert_eq!(admit("key=", "clusterdoc-0="), Admission::Refused);
    }
}
