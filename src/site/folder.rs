//! The pages below a folder.

use std::ops::Range;
use std::sync::Arc;

use super::Page;

/// The indexes of the pages whose paths start with `folder`. Pages are in the order of their paths.
pub fn pages_in(folder: &str, pages: &[Arc<Page>]) -> Range<usize> {
    let start = pages.partition_point(|page| page.path.as_str() < folder);
    start..start + pages[start..].partition_point(|page| page.path.starts_with(folder))
}
