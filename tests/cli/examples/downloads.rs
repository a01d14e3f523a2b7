//! Batch scripts that a page offers for download.

use super::{CEDAR, counts, on_oak, with_skips};
use crate::preview::{Preview, wait_for};

const TOO_LONG: &str = "#!/bin/bash\n#SBATCH -A <project>\n#SBATCH -p try\n#SBATCH -t 3:00:00\n";
const LINK: &str = "Get [the script](job.sh).\n";

#[test]
fn a_linked_script_has_each_finding_once_in_its_own_file() {
    let utf16 = format!("\u{feff}{TOO_LONG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let as_saved =
        [TOO_LONG.into(), format!("\u{feff}{TOO_LONG}").replace('\n', "\r\n").into(), utf16];
    for script in as_saved {
        let script: Vec<u8> = script;
        let site = on_oak(&LINK.repeat(2))
            .page("oak/job.sh", script)
            .page("oak/more.md", "<a href=\"../job.sh\">Again</a>\n")
            .page("index.md", "[Here too](oak/job.sh)\n");
        let found = site.check().exits(1).findings();
        assert_eq!(found.len(), 1, "{found:?}");
        assert_eq!(
            (&found[0]["file"], &found[0]["line"]),
            (&"content/oak/job.sh".into(), &4.into())
        );
    }
}

#[test]
fn the_link_or_the_files_name_says_which_cluster_is_meant() {
    let rules = |page: &str, name: &str| {
        let site = on_oak(page).page("cedar/cluster.toml", CEDAR);
        site.page(&format!("oak/{name}"), TOO_LONG).check().rules()
    };
    assert_eq!(rules(&format!("## On Cedar\n\n{LINK}"), "job.sh"), ["unknown-partition"]);
    assert_eq!(rules("[Script](job_cedar.sh)\n", "job_cedar.sh"), ["unknown-partition"]);
    assert!(rules(&format!("<!-- clusterdoc: ignore -->\n{LINK}"), "job.sh").is_empty());
}

#[test]
fn only_published_scripts_that_a_page_links_to_are_read() {
    assert_eq!(counts(&on_oak("No link.\n").page("oak/job.sh", TOO_LONG)), (0, 0));
    assert_eq!(
        counts(&on_oak(LINK).page("oak/job.sh", format!("A manual.\n\n{TOO_LONG}"))),
        (0, 0)
    );
    let withheld = on_oak(LINK).page("oak/job.sh", TOO_LONG);
    let withheld = withheld.file("site.toml", "title = \"Docs\"\nexclude = [\"*.sh\"]\n");
    assert_eq!((withheld.check().rules(), counts(&withheld)), (vec!["broken-link".into()], (0, 0)));
}

#[test]
fn a_script_that_is_also_shown_counts_once() {
    let page = format!("{LINK}\n```bash\n--8<-- \"content/oak/job.sh\"\n```\n");
    assert_eq!(counts(&on_oak(&page).page("oak/job.sh", TOO_LONG)), (1, 0));
}

#[test]
fn a_script_in_an_older_encoding_is_a_skip() {
    let site = on_oak(LINK).page("oak/job.sh", b"#!/bin/bash\n#SBATCH -J J\xfclich\n");
    let skip = "1:18 this example is skipped: the linked script cannot be read as text";
    assert_eq!(with_skips(&site), [skip]);
}

#[test]
fn the_preview_checks_a_script_again_when_it_changes() {
    let site = on_oak(LINK).page("oak/job.sh", TOO_LONG.replace("3:00", "1:00"));
    let preview = Preview::of(&site, &[]);
    let is_reported = || preview.settled().to_string().contains("time-over-limit");
    assert!(!is_reported());
    site.write("content/oak/job.sh", TOO_LONG);
    wait_for(|| is_reported().then_some(()).ok_or("the finding".to_owned()));
}
