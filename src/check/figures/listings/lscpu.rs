//! Reads `lscpu`. It names no node, so its figures have to show which type it was run on.

use super::Field;
use super::columns::Listing;

/// NUMA domains are left out, since login nodes often have the same processors set up otherwise.
const KEYS: [(&str, &str); 5] = [
    ("CPU(s)", "Threads per node"),
    ("Thread(s) per core", "Threads per core"),
    ("Core(s) per socket", "Cores per socket"),
    ("Socket(s)", "Sockets per node"),
    ("Model name", "Processor"),
];

pub fn read(lines: &[Field<'_>]) -> Vec<Listing<'static>> {
    let mut listing = Listing::of("Node type");
    let mut seen = Vec::new();
    for line in lines {
        let Some((key, value)) = line.text.split_once(':') else { continue };
        let Some(&(key, heading)) = KEYS.iter().find(|(own, _)| *own == key.trim()) else {
            continue;
        };
        // A key that comes again belongs to another node.
        if seen.is_empty() || seen.contains(&key) {
            seen.clear();
            listing.start_row(line.part(&line.text[..0]));
        }
        seen.push(key);
        listing.add(heading, value.trim().to_owned(), line.part(value.trim()));
    }
    Vec::from_iter((seen.len() > 3).then_some(listing))
}
