//! An entry of the finished navigation.

pub struct NavItem {
    pub title: String,
    pub link: NavLink,
    pub children: Vec<NavItem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NavLink {
    /// A section without a page of its own.
    None,
    /// An index into the site's pages.
    Page(usize),
    /// An address, or a path in the site: see [`base::url::Url::href_to_setting`].
    Address(String),
}
