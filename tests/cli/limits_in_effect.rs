//! Typed tables, printed values and job scripts agree on the limits of a partition and a QoS.

use proptest::prelude::*;

use crate::support::Site;

const NODES: &str = "name = 'A'\n\
    nodes.n = { count = 16, cores_per_node = 128, threads_per_core = 1, memory = '64 GiB', gpus = [{ type = 'a1', count = 8 }], gres.tmpfs = 9 }\n\
    partitions.p.nodes = ['n']\n";

fn site(spec: &str) -> Site {
    Site::new().page("a/cluster.toml", format!("{NODES}{spec}"))
}

fn script(options: &str) -> String {
    format!("```bash\n#!/bin/bash\n#SBATCH --partition=p {options}\nsrun ./work\n```\n\n")
}

/// A table with one row, for partition `p`.
fn table(headings: &str, cells: &str) -> String {
    let rule = "---|".repeat(headings.split('|').count());
    format!("|Partition|{headings}|\n|---|{rule}\n|p|{cells}|\n\n")
}

/// For each of the blocks, which share one page, whether `check` finds no error in it.
fn passes(site: &Site, blocks: &[String]) -> Vec<bool> {
    site.write("content/a/jobs.md", blocks.concat());
    let mut errors = site.check().findings();
    errors.retain(|found| found["file"] == "content/a/jobs.md" && found["severity"] == "error");
    let mut next_line = 1;
    let is_clean = |block: &String| {
        let lines = next_line..next_line + block.lines().count() as u64;
        next_line = lines.end;
        !errors.iter().any(|error| lines.contains(&error["line"].as_u64().unwrap()))
    };
    blocks.iter().map(is_clean).collect()
}

/// What a page prints for each of these limits of partition `p`.
fn printed(site: Site, keys: &[&str]) -> Vec<String> {
    let value = |key: &&str| {
        let value = match key.split_once('.') {
            Some((table, gres)) => {
                format!("{table} | get(key=\"{}\", default=\"unlimited\")", gres.trim_matches('\''))
            }
            None => format!("{key} | default(value=\"unlimited\")"),
        };
        format!("@{{{{ cluster.partitions.p.limits.{value} }}}}@\n\n")
    };
    let site = site.page("a/jobs.md", keys.iter().map(value).collect::<String>()).build();
    site.article("a/jobs/")
        .split('@')
        .skip(1)
        .step_by(2)
        .map(|text| text.replace('\u{a0}', " "))
        .collect()
}

const TIGHTER_QOS: &str =
    "partitions.p.max_gpus = 8\npartitions.p.qos = 'own'\nqos.own.max_gpus = 4\n";

/// A table and a script with 8 GPUs, then the same with 4.
fn eight_and_four_gpus() -> Vec<String> {
    let blocks = |gpus| [table("Max GPUs per job", gpus), script(&format!("--gpus={gpus}"))];
    ["8", "4"].map(blocks).concat()
}

#[test]
fn a_partitions_own_limit_is_wrong_where_its_qos_binds_tighter() {
    let site = site(TIGHTER_QOS);
    assert_eq!(passes(&site, &eight_and_four_gpus()), [false, false, true, true]);
    let finding = &site.check().findings()[0];
    assert_eq!(
        finding["message"],
        "this table gives `8` as the `max_gpus` of partition `p`, but the limit in effect is 4, from QoS `own`"
    );
    assert_eq!(finding["related"][0]["line"], 6);
    assert_eq!(printed(site, &["max_gpus"]), ["4"]);
}

#[test]
fn the_limit_of_a_qos_that_is_not_enforced_is_not_published() {
    let site = site(&format!("{TIGHTER_QOS}scheduler.enforce_qos_limits = false\n"));
    assert_eq!(passes(&site, &eight_and_four_gpus()), [true, true, false, true]);
    assert_eq!(printed(site, &["max_gpus"]), ["8"]);
}

#[test]
fn a_qos_that_is_both_allowed_and_denied_is_allowed() {
    let blocks = [table("QoS", "long, short"), script("--qos=long")];
    let denied = "qos = { long = {}, short = {} }\npartitions.p.denied_qos = ['long']\n";
    assert_eq!(passes(&site(denied), &blocks), [false, false]);
    let both = format!("{denied}partitions.p.allowed_qos = ['long', 'short']\n");
    assert_eq!(passes(&site(&both), &blocks), [true, true]);
}

#[test]
fn a_table_is_judged_by_what_its_rows_name() {
    let site = site(
        "partitions.p.max_nodes = 8\n\
         qos = { normal = { default = true, max_nodes = 4 }, wide.max_nodes = 12, small.max_nodes = 2 }\n",
    );
    let of_qos = |nodes| format!("|QoS|Partition|Max nodes|\n|---|---|---|\n|wide|p|{nodes}|\n\n");
    let (blocks, expected): (Vec<String>, Vec<bool>) = [
        // A job may choose its QoS, so the partition's limit and the default QoS's are both true.
        (table("Max nodes", "8"), true),
        (table("Max nodes", "4"), true),
        (table("Max nodes", "2"), false),
        // A row for a partition and a QoS gives what holds for the pair.
        (table("QoS|Max nodes", "normal|8"), false),
        (table("QoS|Max nodes", "wide|12"), false),
        (table("QoS|Max nodes", "wide|8"), true),
        // A table of QoS may give their own limits.
        (of_qos(12), true),
        (of_qos(8), true),
        (of_qos(4), false),
    ]
    .into_iter()
    .unzip();
    assert_eq!(passes(&site, &blocks), expected);
}

#[test]
fn a_row_that_lists_several_qos_is_not_about_the_first_alone() {
    let site = site(
        "partitions.p.max_time = '2 days'\n\
         qos = { debug.max_time = '1 hour', long = { max_time = '7 days', overrides_partition_time = true } }\n",
    );
    let row = |list, time| table("QoS|Max time", &format!("{list}|{time}"));
    for list in ["debug, long", "debug<br>long"] {
        let blocks = ["2 days", "7 days", "1 hour", "3 days"].map(|time| row(list, time));
        assert_eq!(passes(&site, &blocks), [true, true, false, false], "{list}");
    }
    assert_eq!(passes(&site, &[row("debug (long)", "2 days")]), [true]);
}

#[test]
fn a_partition_may_give_the_most_that_any_of_its_allowed_qos_leaves() {
    let site = site(
        "partitions.p.max_time = 'unlimited'\npartitions.p.allowed_qos = ['short', 'long']\n\
         qos = { short.max_time = '4 hours', long.max_time = '5 days' }\n",
    );
    let blocks = ["5 days", "4 hours", "6 days"].map(|time| table("Max time", time));
    assert_eq!(passes(&site, &blocks), [true, false, false]);
}

#[test]
fn the_percentage_of_a_relative_qos_is_not_taken_for_a_count() {
    let site =
        site("partitions.p.max_nodes = 16\nqos.half = { relative = true, max_nodes = 50 }\n");
    let of_qos = "|QoS|Max nodes|\n|---|---|\n|half|8|\n\n".to_owned();
    assert_eq!(passes(&site, &[table("QoS|Max nodes", "half|8"), of_qos]), [true, true]);
}

#[test]
fn a_finding_names_what_overrides_the_qos_of_a_row() {
    let site = site("partitions.p.qos = 'own'\nqos = { own.max_nodes = 8, debug.max_nodes = 2 }\n");
    assert_eq!(passes(&site, &[table("QoS|Max nodes", "debug|2")]), [false]);
    assert_eq!(
        site.check().findings()[0]["message"],
        "this table gives `2` as the `max_nodes` of partition `p`, but the limit in effect is 8, from QoS `own`"
    );
}

#[test]
fn the_longest_time_limit_of_a_cluster_is_one_that_a_script_may_ask_for() {
    let spec = "partitions.p.max_time = '2 hours'\n\
                qos.long = { max_time = '9 hours', overrides_partition_time = true }\n";
    for (more, hours) in [
        ("", 9),
        ("partitions.p.denied_qos = ['long']", 2),
        ("partitions.p.qos = 'own'\nqos.own.max_time = '5 hours'", 5),
    ] {
        let site = site(&format!("{spec}{more}"));
        let qos = if hours > 2 { "--qos=long" } else { "" };
        let scripts = [hours, hours + 1].map(|hours| script(&format!("{qos} -t {hours}:00:00")));
        assert_eq!(passes(&site, &scripts), [true, false], "{more}");
        let site = site.page("a/jobs.md", "{{ <overview columns=\"max_time\" /> }}\n").build();
        assert!(site.article("a/jobs/").contains(&format!(">{hours} hours<")), "{more}");
    }
}

/// One limit, as a spec, a table and a script spell it.
#[derive(Clone, Copy, Debug)]
struct Spelling {
    key: &'static str,
    /// Empty if no typed table can state the limit.
    heading: &'static str,
    /// What follows a digit in the spec and in a cell.
    unit: &'static str,
    /// The options of a script, with `#` for the digit.
    options: &'static str,
}

const fn limit(
    key: &'static str,
    heading: &'static str,
    unit: &'static str,
    options: &'static str,
) -> Spelling {
    Spelling { key, heading, unit, options }
}

/// Limits that can share a spec, as a script that tries one meets the others. CPUs come in tens, so
/// that a job of a few nodes stays within any limit on them.
const MAXIMA: [Spelling; 6] = [
    limit("max_time", "Max time", " hours", "--time=#:00:00"),
    limit("max_nodes", "Max nodes per job", "", "--nodes=#"),
    limit("max_cpus", "Max CPUs per job", "0", "-N 1 --ntasks=#0"),
    limit("max_gpus", "Max GPUs per job", "", "-N 1 --gpus=#"),
    limit("max_memory_per_node", "Max memory per node", " GiB", "-N 1 --mem=#G"),
    limit("max_gres.tmpfs", "", "", "-N 1 --gres=tmpfs:#"),
];

/// Limits that each need a spec of their own, since they would refuse the scripts of another.
const OTHERS: [Spelling; 9] = [
    limit("min_time", "Min time", " hours", "--time=#:00:00"),
    limit("min_nodes", "Min nodes per job", "", "--nodes=#"),
    limit("min_cpus", "Min CPUs per job", "0", "-N 1 --ntasks=#0"),
    limit("min_gpus", "Min GPUs per job", "", "-N 1 --gpus=#"),
    limit("min_memory", "Min memory per job", " GiB", "-N 1 --mem=#G"),
    limit("min_gres.tmpfs", "", "", "-N 1 --gres=tmpfs:#"),
    limit("max_gres.gpu", "Max GPUs per job", "", "-N 1 --gpus=#"),
    limit("max_gres.'gpu:a1'", "", "", "-N 1 --gres=gpu:a1:#"),
    limit("max_gres_per_node.gpu", "Max GPUs per node", "", "-N 2 --gres=gpu:#"),
];

impl Spelling {
    fn is_minimum(&self) -> bool {
        self.key.starts_with("min_")
    }

    /// The amounts that tables and scripts try. The first meets every limit that is generated, and
    /// the last meets none.
    fn digits(&self) -> [u8; 4] {
        if self.is_minimum() { [4, 3, 2, 1] } else { [2, 3, 4, 5] }
    }
}

/// A partition `p`, perhaps with the QoS `own`, and a QoS `job` that jobs may ask for.
fn specs(limits: &[Spelling]) -> impl Strategy<Value = String> + use<> {
    let perhaps = |line: &str| prop::option::weighted(0.3, Just(format!("{line}\n"))).boxed();
    let mut lines = vec![
        prop::option::weighted(0.8, Just("partitions.p.qos = 'own'\n".to_owned())).boxed(),
        perhaps("scheduler.enforce_qos_limits = false"),
        perhaps("qos.own.relative = true"),
        perhaps("qos.job.overrides_partition_time = true"),
        perhaps("qos.job.overrides_partition_max_nodes = true"),
        perhaps("qos.job.overrides_partition_min_nodes = true"),
        perhaps("qos.job.overrides_partition_qos = true"),
    ];
    for limit @ &Spelling { key, unit, .. } in limits {
        if key == "max_memory_per_node" {
            lines.push(perhaps("scheduler.max_memory_per_node = '3 GiB'"));
        }
        for owner in ["partitions.p", "qos.own", "qos.job"] {
            let figure = (2..=4).prop_map(move |digit| format!("{digit}{unit}"));
            let unlimited = u32::from(!limit.is_minimum());
            let value = prop_oneof![5 => figure, unlimited => Just("unlimited".to_owned())];
            let line = value.prop_map(move |value| format!("{owner}.{key} = '{value}'\n"));
            lines.push(prop::option::weighted(0.7, line).boxed());
        }
    }
    lines.prop_map(|lines| {
        let lines: String = lines.into_iter().flatten().collect();
        format!("qos.own.deny_on_limit = true\nqos.job.deny_on_limit = true\n{lines}")
    })
}

/// For each limit, with and without a QoS: the last amount that a script may ask for is the only
/// one that a table may give, and the one that a page prints.
fn all_agree(limits: &[Spelling], spec: &str) -> Result<(), TestCaseError> {
    let site = site(spec);
    let cases = || limits.iter().flat_map(|limit| [(limit, false), (limit, true)]);
    let mut blocks = Vec::new();
    for (limit @ Spelling { heading, unit, options, .. }, with_qos) in cases() {
        let [qos, column, cell] = if with_qos { ["--qos=job", "QoS|", "job|"] } else { [""; 3] };
        let (options, headings) = (format!("{qos} {options}"), format!("{column}{heading}"));
        let digits = limit.digits();
        blocks.extend(digits.map(|digit| script(&options.replace('#', &digit.to_string()))));
        blocks.extend(digits.map(|digit| table(&headings, &format!("{cell}{digit}{unit}"))));
    }
    let verdicts = passes(&site, &blocks);
    let keys = Vec::from_iter(limits.iter().map(|limit| limit.key));
    let mut printed = printed(site, &keys).into_iter();

    for ((limit, with_qos), verdicts) in cases().zip(verdicts.chunks(8)) {
        let (digits, (scripts, tables)) = (limit.digits(), verdicts.split_at(4));
        let what = format!("{}, with a QoS: {with_qos}, scripts: {scripts:?}", limit.key);
        let bound = match scripts.iter().position(|passes| !passes) {
            Some(refused) => {
                prop_assert!(refused > 0, "{what}");
                let bound = digits[refused - 1];
                if !limit.heading.is_empty() {
                    prop_assert_eq!(tables, digits.map(|digit| digit == bound), "{}", what);
                }
                format!("{bound}{}", limit.unit)
            }
            None => {
                // Every figure is wrong if the spec says "unlimited", and none if it is silent.
                prop_assert!(tables.iter().all(|passes| *passes == tables[0]), "{what}");
                "unlimited".to_owned()
            }
        };
        if !with_qos {
            prop_assert_eq!(printed.next(), Some(bound), "{}", what);
        }
    }
    Ok(())
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, max_shrink_iters: 100, ..base::seeded::config() }
}

proptest! {
    #![proptest_config(cases(32))]

    #[test]
    fn tables_and_printed_values_give_the_most_that_a_script_may_ask_for(spec in specs(&MAXIMA)) {
        all_agree(&MAXIMA, &spec)?;
    }
}

#[test]
fn tables_printed_values_and_scripts_agree_on_minimums_and_generic_resources() {
    for limit in OTHERS {
        proptest!(cases(8), |(spec in specs(&[limit]))| all_agree(&[limit], &spec)?);
    }
}
