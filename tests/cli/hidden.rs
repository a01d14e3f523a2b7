//! No hidden entry and no withheld host is in any byte of the output.
//!
//! Each case is one spec whose entries refer to each other in every way that a spec can. Some of
//! them are withheld, and every secret name starts with `zqzq`.

use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::support::{Site, files_in};

/// What can be withheld. `@name` in the texts below is that name, with `zqzq` before it if it is.
const WITHHOLDABLE: &[&str] = &[
    "system1", "cpu1", "rare", "feature1", "staff", "qos1", "disk1", "door1", "net1", "cell1",
    "event1", "quiet",
];

/// Names that only the node type `rare` has, and that are secret whenever it is hidden.
const IMPLIED: &[(&str, &str)] = &[
    ("host", "rare"),
    ("fpga", "rare"),
    ("h900", "rare"),
    ("liquid", "rare"),
    ("cpu2", "rare"),
    ("nvme9", "rare"),
];

/// `?name` is whether that name is withheld.
const SPEC: &str = r#"
name = "B"
summary = "Jobs on @host1 and @quiet2.example.org are billed, unlike those on @system1."
timeline = [{ date = "2020", event = "@event1", hidden = ?event1 }, { date = "2021", event = "@quiet[1-2] added" }]
allow = [
  { rule = "drift", at = "partitions.zqzqunlisted", reason = "Only Slurm has it." },
  { rule = "drift", at = "partitions.@staff.max_time", reason = "Raised for @staff." },
  { rule = "drift", at = "partitions.all.max_gres.@fpga", reason = "See @fpga." },
  { rule = "drift", at = "nodes.@rare.count", reason = "@rare is growing." },
  { rule = "drift", at = "nodes.calm.hosts", reason = "@quiet4 is in repair." },
  { rule = "drift", at = "networks.@net1.cells.@cell1.count", reason = "On order." },
  { rule = "drift", at = "timeline.0.date", reason = "@event1 was late." },
]
[scheduler]
gres_types = ["gpu", "@fpga", "tmp"]
required_options = [%scheduler]
[systems]
@system1 = { hidden = ?system1, submit_hosts = ["@door1"] }
main = { submit_hosts = ["@door1", "gate"] }
[cpus]
@cpu1 = { hidden = ?cpu1, cores = 4 }
@cpu2 = { cores = 8 }
[features]
@feature1 = { hidden = ?feature1, excludes = ["slow"] }
slow = { excludes = ["@feature1", "@liquid"] }
[nodes.@rare]
hidden = ?rare
hosts = "@host[1-4]"
cpu = "@cpu2"
sockets = 1
memory = "64G"
features = ["@liquid"]
host_features = { top = "@host1" }
gpus = [{ type = "@h900", count = 2 }]
gres = { @fpga = 2, "tmp:@nvme9" = 1 }
[nodes.calm]
hide_hosts = ?quiet
hosts = "@quiet[1-4]"
system = "@system1"
cpu = "@cpu1"
sockets = 2
memory = "64G"
networks = ["@net1"]
features = ["@feature1"]
host_features = { top = "@quiet[1-2]", @quiet3 = "@quiet3" }
notes.hosts = "@quiet1-ib is down."
extra.spare = ["@quiet4"]
[nodes.open]
hosts = "open[1-4]"
system = "main"
sockets = 1
cores_per_socket = 4
memory = "64G"
features = ["slow"]
gpus = [{ type = "a1", count = 1 }]
gres = { tmp = 1 }
[partitions.@staff]
hidden = ?staff
nodes = ["@rare", "open"]
qos = "@staff"
[partitions.all]
default = true
description = "Has @host[1-4]; see also `@staff` and @qos1."
nodes = ["@rare", "calm", "open"]
overlaps = ["@staff"]
alternate = "@staff"
submit_hosts = ["@door1", "gate"]
max_gres = { @fpga = 1, "gpu:@h900" = 1, "gpu:a1" = 1 }
max_gres_per_node = { "tmp:@nvme9" = 1 }
notes."max_gres.@fpga" = "Ask first."
[partitions.some]
hosts = "@quiet[1-2],@host1,open1"
qos = "@qos1"
allowed_qos = ["@qos1", "long"]
required_options = [%partition]
[partitions.special]
nodes = { @rare = 2 }
denied_qos = ["@qos1"]
min_gres = { @fpga = 1 }
[qos]
@qos1 = { hidden = ?qos1, default = true, max_nodes = 2, max_gres_per_user = { "gpu:@h900" = 2 } }
@staff = { max_nodes = 1 }
long = { partitions = ["@staff", "all", "some"], max_gres = { @fpga = 0 } }
[filesystems]
@disk1 = { hidden = ?disk1, path = "/@disk1" }
home = { nodes = ["@rare", "open"], recommended_for = ["@staff"], description = "Copied to @disk1." }
[login_hosts]
@door1 = { hidden = ?door1, address = "@door1.example.org" }
gate = { via = "@door1", node = "@rare" }
[networks.@net1]
hidden = ?net1
cells = { @cell1 = { hidden = ?cell1, count = 1 }, cell = { count = 2, nodes = { @rare = 2, calm = 2 } } }
"#;

const OPTIONS: &[&str] = &[
    "--account",
    "--exclude=@quiet2",
    "-x @quiet[1-2],open1",
    "-w@host1",
    "--nodel=@host[1-9]",
    "--gres=@fpga:1",
    "--gres=gpu:@h900:1",
    "--gpus=@h900:1",
    "--tres-per-task=gres/@fpga:1",
    "-C '[@feature1|slow]'",
    "--constraint=!@liquid",
    "--prefer=@quiet3",
    "-q @qos1",
    "--partition=all,@staff",
    "--reservation=@staff",
    "--chdir=/@disk1/jobs",
    "--comment=@quiet1",
];

fn spec(withheld: &[&str], of_scheduler: &[&str], of_partition: &[&str]) -> String {
    let list = |options: &[&str]| options.iter().map(|o| format!("\"{o}\",")).collect::<String>();
    let mut text =
        SPEC.replace("%scheduler", &list(of_scheduler)).replace("%partition", &list(of_partition));
    for (name, owner) in
        WITHHOLDABLE.iter().map(|&name| (name, name)).chain(IMPLIED.iter().copied())
    {
        let is_withheld = withheld.contains(&owner);
        let mark = if is_withheld { "zqzq" } else { "" };
        text = text.replace(&format!("@{name}"), &format!("{mark}{name}"));
        text = text.replace(&format!("?{name}"), &is_withheld.to_string());
    }
    text
}

/// Builds the generated pages, the search index, the JSON, and every table with all that it has.
fn build(spec: &str) -> Site {
    let site = Site::new()
        .page("b/cluster.toml", spec)
        .page("b/all.md", "{{ <discrepancies /> }}\n\n{{ <comparison /> }}\n");
    site.run(&["build", "--allow-errors"]).exits(0);
    assert!(site.article("b/").contains("partition-all"), "{}", site.check().stdout);
    site
}

#[track_caller]
fn assert_keeps_its_secrets(site: &Site) {
    let own = files_in(&Site::new().build().path("public"));
    for file in files_in(&site.path("public")).iter().filter(|file| !own.contains(file)) {
        let text = String::from_utf8_lossy(&file.1).to_lowercase();
        let leak =
            text.find("zqzq").map(|at| &text[text.floor_char_boundary(at.saturating_sub(80))..]);
        assert!(leak.is_none(), "{}: {:.160}", file.0, leak.unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, max_shrink_iters: 40, ..base::seeded::config() })]

    #[test]
    fn whatever_is_withheld_its_name_is_in_no_byte_of_the_output(
        withheld in subsequence(WITHHOLDABLE, 0..=WITHHOLDABLE.len()),
        of_scheduler in subsequence(OPTIONS, 0..2),
        of_partition in subsequence(OPTIONS, 0..OPTIONS.len()),
    ) {
        assert_keeps_its_secrets(&build(&spec(&withheld, &of_scheduler, &of_partition)));
    }
}

#[test]
fn withholding_all_hosts_covers_those_that_only_a_partition_or_an_option_names() {
    let site = build(
        "name = 'B'\nhide_hosts = true\nnodes.a.count = 8\n\
         [partitions.all]\nhosts = 'zqzq[1-4]'\ndescription = 'Has zqzq1.'\n\
         required_options = ['--exclude=zqzq7']\n",
    );
    assert_keeps_its_secrets(&site);
    assert!(site.article("b/").contains("Has [withheld]."));
}

#[test]
fn the_name_that_readers_would_see_for_a_hidden_node_type_is_withheld_like_its_key() {
    let site = build(
        "name = 'B'\nsummary = 'Ask for zqzq_box.'\nnodes.a.count = 8\npartitions.all.nodes = ['a']\n\
         nodes.b = { name = 'zqzq_box', count = 1, hidden = true }\n",
    );
    assert_keeps_its_secrets(&site);
    assert!(site.read("public/b/cluster.json").contains("Ask for [withheld]."));
}

#[test]
fn what_is_not_withheld_is_published() {
    let json = build(&spec(&[], &[], OPTIONS)).read("public/b/cluster.json");
    for option in OPTIONS {
        assert!(json.contains(&option.replace('@', "")), "{option}");
    }
    assert!(
        json.contains("See fpga.") && json.contains("Ask first.") && !json.contains("withheld")
    );

    let json = build(&spec(WITHHOLDABLE, &["--account"], &["-x open1", "--gres=gpu:a1:1"]))
        .read("public/b/cluster.json");
    for kept in ["--account", "-x open1", "--gres=gpu:a1:1", "open[1-4]", "[withheld] is in repair"]
    {
        assert!(json.contains(kept), "{kept}");
    }
}

#[test]
fn a_plain_word_is_not_taken_for_the_hidden_entry_that_shares_it() {
    let site = build(
        "name = 'B'\npartitions.long.hidden = true\nfeatures.DDR5.hidden = true\n\
         nodes.a = { count = 1, memory_type = 'DDR5' }\n\
         partitions.all.description = 'For long jobs.'\n",
    );
    let json = site.read("public/b/cluster.json");
    assert!(json.contains("For long jobs.") && !json.contains("withheld"));
}
