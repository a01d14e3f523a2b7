//! The preview: a site held in memory, read again on every change, and rendered on request.
//!
//! A change is shown in two steps. The files that it touched are read at once, which is all that a
//! page needs. Then the whole site is read and checked as a cold build would, just behind.

mod access;
mod answer;
mod hosts;
mod http;
mod known;
mod peer;
mod range;
mod reload;
mod snapshot;
mod stand_in;
mod state;
mod worker;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use access::Access;
use anyhow::Context;
use hosts::AllowedHosts;
use worker::Worker;

use crate::output::console;
use crate::pipeline::{Purpose, SiteRequest};
use crate::world::World;

const DEFAULT_PORT: u16 = 8000;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, value_name = "H", default_value = "127.0.0.1")]
    host: String,
    /// The port, or 0 for any [default: the first free one from 8000]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Look for changes at intervals, as a network file system needs
    #[arg(long)]
    poll: bool,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
}

pub fn run(world: World, options: &Options) -> anyhow::Result<()> {
    let listener = bind(options)?;
    let bound = listener.local_addr()?;
    let (worker, snapshots) =
        Worker::start(SiteRequest::new(world, Purpose::Preview), options.poll)?;
    let ip = if bound.ip().is_unspecified() { IpAddr::V4(Ipv4Addr::LOCALHOST) } else { bound.ip() };
    let address =
        format!("http://{}{}", SocketAddr::new(ip, bound.port()), snapshots.borrow().base().path());
    let access = Access::new(bound)?;
    let with_key = access.with_key(&address);
    let own = if access.knows_its_owner() { &address } else { &with_key };
    // Whoever names another address means to come from another machine.
    let printed = if bound.ip().is_loopback() { own } else { &with_key };
    console::print(&format!("{printed}\n"))?;
    if *printed != with_key {
        console::say(&format!(
            "Only you can open it. To let another user in, give them {with_key}"
        ));
    }
    // Other users can list the browser's command line, so it gets the key only if it needs it.
    if options.open && open::that_detached(own).is_err() {
        console::say("No browser could be started; open the address yourself.");
    }
    http::start(listener, AllowedHosts::new(&options.host, bound.ip()), access, snapshots)
        .context("cannot start the server")?;
    worker.run();
    anyhow::bail!("changes can no longer be watched; try `--poll`")
}

fn bind(options: &Options) -> anyhow::Result<TcpListener> {
    let host = options.host.trim_matches(['[', ']']);
    // Others on a login node may be previewing too.
    let free =
        || (DEFAULT_PORT..DEFAULT_PORT + 100).find_map(|port| TcpListener::bind((host, port)).ok());
    if let Some(listener) = options.port.is_none().then(free).flatten() {
        return Ok(listener);
    }
    let port = options.port.unwrap_or(0);
    TcpListener::bind((host, port))
        .with_context(|| format!("cannot listen on port {port} of {host}"))
}
