//! What holds of every import, on damaged files and on generated clusters.

use std::path::Path;
use std::sync::Arc;

use base::diagnostic::Severity;
use base::source::Span;
use proptest::prelude::*;

use super::*;

const FILES: [&str; 5] = [
    include_str!("../../../../../tests/fixtures/slurm/alpha/scontrol-partitions.txt"),
    include_str!("../../../../../tests/fixtures/slurm/alpha/26.05/scontrol-nodes-oneliner.txt"),
    include_str!("../../../../../tests/fixtures/slurm/alpha/scontrol-config.txt"),
    include_str!("../../../../../tests/fixtures/slurm/alpha/sacctmgr-qos.txt"),
    concat!(
        "ClusterName=alpha\n",
        include_str!("../../../../../tests/fixtures/slurm/alpha/nodes.conf"),
        include_str!("../../../../../tests/fixtures/slurm/alpha/partitions.conf")
    ),
];

/// Files by name, none of which can be included.
struct Saved<'a>(&'a [(&'a str, &'a str)]);

impl FileReader for Saved<'_> {
    fn read_named(&self, path: &Path, _: u64) -> Fallible<Arc<Source>> {
        let (name, text) = self.0.iter().find(|(name, _)| path == Path::new(name)).unwrap();
        Ok(Source::new(*name, *text))
    }

    fn read_included(&self, _: &Path, _: &str, _: u64, _: Span) -> Fallible<Arc<Source>> {
        unreachable!("no included file exists")
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn permit(&self, _: &Path, _: &str, _: Span) -> Fallible<()> {
        Ok(())
    }
}

/// What Slurm has according to these files. An empty one is not given.
fn snapshot(first: &str, second: &str) -> Option<SlurmSnapshot> {
    let files = [("first", first), ("second", second)];
    let given = files.iter().filter(|(_, text)| !text.is_empty()).map(|(name, _)| name.into());
    read(&given.collect::<Vec<_>>(), &Saved(&files)).ok()
}

fn imported(spec: &Spec, slurm: &SlurmSnapshot) -> Spec {
    let text = updated(spec, slurm, &Comparison::new(spec, slurm, true).differences).unwrap();
    let (spec, faults) = spec::read(&Source::new("cluster.toml", text), "a");
    spec.unwrap_or_else(|| panic!("{faults:?}"))
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn a_damaged_file_is_refused_or_imports_to_a_spec_without_drift(
        file in 0..FILES.len(),
        at: prop::sample::Index,
        cut in prop_oneof![0..3usize, 0..2000usize],
        inserted in r#"([0-9]{1,21}|[-=,:|#"\\\[\]( \nü]|G){0,3}"#,
    ) {
        let mut text = FILES[file].to_owned();
        let start = at.index(text.len());
        text.replace_range(start..text.len().min(start + cut), &inserted);
        if let Some(slurm) = snapshot(&text, "") {
            let blank = Spec::of(&blank_spec("a"));
            let earlier = imported(&blank, &snapshot(FILES[file], "").unwrap());
            for spec in [blank, earlier] {
                let spec = imported(&spec, &slurm);
                let differences = Comparison::new(&spec, &slurm, false).differences;
                prop_assert!(differences.is_empty(), "{differences:?}");
            }
        }
    }
}

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(choices)
}

fn some_of(choices: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    prop::sample::subsequence(choices, 0..=choices.len().min(4))
}

/// The settings, the nodes, the partitions and the QoS of a cluster that Slurm would run.
fn cluster() -> impl Strategy<Value = [String; 4]> {
    let settings = some_of(&[
        "SelectType=select/cons_tres",
        "DefMemPerCPU=4000",
        "MaxMemPerCPU=2000",
        "DefMemPerNode=9000",
        "MaxMemPerNode=8000",
        "MaxNodeCount=99",
        "JobSubmitPlugins=lua",
        "GresTypes=gpu",
    ]);
    let hardware = one_of(&[
        "Sockets=2 CoresPerSocket=8 RealMemory=64000",
        "Sockets=2 CoresPerSocket=8 RealMemory=64000 Feature=x",
        "Sockets=2 CoresPerSocket=8 RealMemory=128000 Gres=gpu:a:2,tmp:1T",
        "CPUs=32",
        "CPUs=48 CoresPerSocket=10 ThreadsPerCore=2 CoreSpecCount=99",
        "Sockets=1 CoresPerSocket=2 CPUSpecList=0-9 RealMemory=9 MemSpecLimit=99",
        "State=FUTURE",
    ]);
    let members = one_of(&["ALL", "open[1-4]", "open1,zork[2-3]", "zork[1-4]", "xs", "\"\""]);
    let limits = some_of(&[
        "Default=YES",
        "Hidden=YES",
        "State=INACTIVE",
        "MinNodes=4 MaxNodes=2",
        "DefaultTime=2-0 MaxTime=60",
        "DefMemPerNode=900 MaxMemPerNode=800",
        "QOS=normal",
        "AllowQos=normal,a,gone",
        "DenyQos=b",
        "Alternate=p3",
    ]);
    let qos = one_of(&["||", "node=8|node=2|", "cpu=9||cpu=4"]);
    let lists = (prop::collection::vec((members, limits), 1..5), prop::collection::vec(qos, 1..4));
    (settings, [(); 4].map(|()| hardware.clone()), lists).prop_map(|(settings, nodes, lists)| {
        let hosts = ["open[1-2]", "open[3-4]", "zork[1-2]", "zork[3-4]"];
        let nodes = hosts.iter().zip(nodes).map(|(name, rest)| format!("NodeName={name} {rest}\n"));
        let partitions = lists.0.iter().enumerate().map(|(index, (members, limits))| {
            format!("PartitionName=p{index} Nodes={members} {}\n", limits.join(" "))
        });
        let qos =
            ["normal", "a", "b"].iter().zip(lists.1).map(|(name, row)| format!("{name}|{row}\n"));
        [
            format!("ClusterName=a\n{}\n", settings.join("\n")),
            nodes.collect(),
            "NodeSet=xs Feature=x\n".to_owned() + &partitions.collect::<String>(),
            "Name|MinTRES|MaxTRES|MaxTRESPU\n".to_owned() + &qos.collect::<String>(),
        ]
    })
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn any_series_of_imports_passes_check_and_keeps_withheld_hosts_withheld(
        steps in prop::collection::vec((cluster(), 0..5usize), 1..4),
        start in one_of(&[
            "",
            "[nodes.special]\nhosts = 'zork[1-4]'\nhidden = true",
            "[nodes.special]\nhosts = 'zork[1-4]'\nhide_hosts = true",
        ]),
    ) {
        let mut spec = Spec::of(&(blank_spec("a") + start));
        for (index, ([settings, nodes, partitions, qos], given)) in steps.iter().enumerate() {
            let whole = format!("{settings}{nodes}{partitions}");
            let (conf, qos) = match given {
                0 => (whole.as_str(), ""),
                1 => (nodes.as_str(), ""),
                2 => (partitions.as_str(), ""),
                3 => ("", qos.as_str()),
                _ => (whole.as_str(), qos.as_str()),
            };
            let slurm = snapshot(conf, qos).expect("a sound configuration");
            let new = imported(&spec, &slurm);
            if orphaned_partition(&spec, &new, &slurm).is_some() {
                continue;
            }
            spec = new;
            let text = &spec.places.source().text;
            let found = spec::check::check(std::slice::from_ref(&spec)).diagnostics;
            let error = found.iter().find(|finding| finding.severity == Severity::Error);
            prop_assert!(error.is_none(), "{index}: {:?}\n{text}", error.map(|e| &e.message));
            let differences = Comparison::new(&spec, &slurm, false).differences;
            prop_assert!(differences.is_empty(), "{index}: {differences:?}\n{text}");
            let published = serde_json::json!(spec::published::Publication::of(&spec).cluster).to_string();
            prop_assert!(start.is_empty() || !published.contains("zork"), "{index}: {text}");
        }
    }
}
