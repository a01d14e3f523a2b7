//! Leaves out the suspect files, such as backups, that a site does not refer to.
//!
//! References start from the settings and from whatever is published in any case, and go on
//! through each suspect file that they reach. An automatic navigation or a listing of tags names
//! whatever is there, and so is no reference.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::{paths, url};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::render::expansion::Expansion;
use crate::render::templates::Templates;
use crate::site::inventory::Inventory;
use crate::site::{File, Leads, Listing, Site, Suspicion, Target, addresses, left_out_as_suspect};
use crate::world::lossy_text;

/// The listing without the suspect files that nothing refers to. `site` was assembled with them all.
pub fn leave_out(mut site: Site, templates: &Templates, notes: &mut Vec<Diagnostic>) -> Listing {
    site.tags = Arc::default();
    let reached = reached(&site, templates);
    let mut left_out: BTreeMap<Suspicion, Vec<File>> = BTreeMap::new();
    let mut keeps = |file: &File, is_reached: bool| {
        let (Some(suspicion), false) = (file.suspicion, is_reached) else { return true };
        left_out.entry(suspicion).or_default().push(file.clone());
        false
    };
    let mut listing = Listing::clone(&site.listing);
    listing.pages.retain(|file| {
        let page = site.outputs.page_at(&file.path);
        keeps(file, page.is_some_and(|index| reached.contains(&Target::Page(index))))
    });
    listing.files.retain(|file| {
        let target = site.outputs.at(&file.path).filter(|at| matches!(at, Target::File(_)));
        keeps(file, target.is_some_and(|target| reached.contains(&target)))
    });
    notes.extend(
        left_out.iter().filter_map(|(&suspicion, files)| left_out_as_suspect(files, suspicion)),
    );
    listing
}

fn reached(site: &Site, templates: &Templates) -> FxHashSet<Target> {
    let suspect_pages = site.listing.pages.iter().filter(|file| file.suspicion.is_some());
    let suspect_pages: FxHashSet<&str> = suspect_pages.map(|file| file.path.as_str()).collect();
    let pages = (0..site.pages.len()).filter(|&i| !suspect_pages.contains(&*site.pages[i].path));
    let files =
        (0..site.listing.files.len()).filter(|&i| site.listing.files[i].suspicion.is_none());
    let mut next: Vec<Target> =
        pages.map(Target::Page).chain(files.map(Target::File)).chain(in_settings(site)).collect();
    let mut reached = FxHashSet::default();
    while !next.is_empty() {
        next.retain(|&target| reached.insert(target));
        next = next.par_iter().flat_map_iter(|&from| references(site, from, templates)).collect();
    }
    reached
}

/// What the settings and the theme refer to.
fn in_settings(site: &Site) -> Vec<Target> {
    let (config, theme) = (&site.inputs.config, &site.inputs.config.theme);
    let named = (theme.logo.iter().chain(&theme.favicon).chain(&theme.extra_css))
        .chain(config.redirects.values().chain(&config.tags.page))
        .chain(site.inputs.theme.assets.keys())
        .map(String::as_str)
        .chain(theme.extra_javascript.iter().map(|script| script.path()))
        // The theme links every page to the home page, which is often a copy of the README.
        .chain(["index.html"])
        .chain(site.blogs.addresses(&site.inputs))
        .chain(theme.social.iter().map(|social| social.link.as_str()));
    let html = (config.announcement.iter().chain(&config.copyright).chain(&theme.analytics.html))
        .chain(theme.consent.iter().flat_map(|consent| &consent.description))
        .map(|html| html.replace(crate::config::ROOT_PLACEHOLDER, ""));
    let templates = site.inputs.theme.templates.values();
    let all = (named.map(str::to_owned).chain(config.nav_targets().into_iter().map(str::to_owned)))
        .chain(site.inputs.nav_files.paths())
        .chain(html.flat_map(|html| addresses::in_html(&html)))
        .chain(templates.flat_map(|template| addresses::in_program(&template.text)));
    all.filter_map(|address| resolve(site, "", &address)).collect()
}

fn references(site: &Site, from: Target, templates: &Templates) -> Vec<Target> {
    match from {
        Target::Page(index) => of_page(site, index, templates),
        Target::File(index) => {
            let file = &site.listing.files[index];
            // A script's addresses start from whichever page runs it, and most often from the top.
            let top = file.path.ends_with("js").then_some("");
            let follow = |address: &String| {
                let mut folders = [paths::parent(&file.path)].into_iter().chain(top);
                folders.find_map(|folder| resolve(site, folder, address))
            };
            in_file(site, file).iter().flatten().filter_map(follow).collect()
        }
        Target::Redirect(_) | Target::Generated => Vec::new(),
    }
}

fn of_page(site: &Site, index: usize, templates: &Templates) -> Vec<Target> {
    let inventory = Inventory::of(site, index);
    let follow = |address: &str| resolve(site, site.pages[index].url.folder(), address);
    let linked = inventory.links.iter().filter_map(|link| match link.leads {
        Leads::To(target) => Some(target),
        Leads::Reference(page) => page.map(Target::Page),
        // It may be written with the site's own host.
        Leads::Elsewhere | Leads::Nowhere => follow(&link.typed),
    });
    let expanded = Expansion::of(site, index, &inventory.embeds, templates).html;
    let printed = expanded.iter().flat_map(|html| addresses::in_html(html));
    let others = addresses::in_page(&inventory).into_iter().chain(printed);
    linked.chain(others.filter_map(|address| follow(&address))).collect()
}

fn in_file(site: &Site, file: &File) -> Option<Vec<String>> {
    let finder = addresses::finder_for(&file.path)?;
    let bytes = site.world.read_bytes(&file.real).ok()?;
    Some(finder(&lossy_text(&bytes)))
}

/// What an address leads to from a folder of the built site.
fn resolve(site: &Site, folder: &str, address: &str) -> Option<Target> {
    let base = &site.inputs.base;
    let address = address.trim();
    let address = base.origin().and_then(|origin| address.strip_prefix(origin)).unwrap_or(address);
    let path = url::decode(url::split_suffix(address).0);
    if path.is_empty() || url::is_external(address) {
        return None;
    }
    let path = match path.strip_prefix('/') {
        Some(from_top) => paths::normalise(base.strip(&path).unwrap_or(from_top)),
        None => paths::join(folder, &path),
    };
    site.outputs.at_url(&path).or_else(|| site.outputs.page_at(&path).map(Target::Page))
}
