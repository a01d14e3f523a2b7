//! Files as people save them, and files that must be refused.

use super::*;

#[test]
fn pasted_and_oddly_saved_output_reads_like_clean_output() {
    let expected = imported().read(SPEC);
    let pasted = |text: &str| {
        format!(
            "*** Welcome to Alpha ***\nLast login: today\n\n[ann@login1 ~]$ history | tail\n{text}[ann@login1 ~]$ \n"
        )
    };
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savings: [Save; 7] = [
        &|text| format!("```\n{text}```\n").into(),
        &|text| pasted(text).into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| text.trim_end().into(),
        &|text| text.replace('\n', "\n\n").into(),
        &|text| text.replace("   ", "\t\u{a0}").into(),
    ];
    for (index, save) in savings.iter().enumerate() {
        let site = site();
        ALL.iter().for_each(|file| site.write(file, save(&site.read(file))));
        import(&site, &ALL).exits(0);
        assert_eq!(site.read(SPEC), expected, "saving {index}");
    }
}

#[test]
fn one_file_may_hold_a_whole_session() {
    let site = site();
    for separator in ["", "$ next\n"] {
        site.write(
            "all.txt",
            [QOS, NODES, CONFIG, PARTITIONS].map(|file| site.read(file)).join(separator),
        );
        import(&site, &["all.txt"]).exits(0);
        assert_eq!(site.read(SPEC), imported().read(SPEC));
    }
}

#[test]
fn qos_may_have_a_trailing_bar_or_chosen_columns() {
    let site = imported();
    site.write("p.txt", site.read(QOS).replace('\n', "|\n"));
    let columns = |line: &str| {
        format!("{}|{}\n", line.split('|').nth(18).unwrap(), line.split('|').next().unwrap())
    };
    site.write("some.txt", site.read(QOS).lines().map(columns).collect::<String>());
    let before = site.read(SPEC);
    for file in ["p.txt", "some.txt"] {
        assert_eq!(drift(&site, &[file]).exits(0).stdout, "");
        import(&site, &[file]).exits(0);
        assert_eq!(site.read(SPEC), before);
    }
}

#[test]
fn a_pasted_command_for_one_partition_covers_only_that_one() {
    let site = imported();
    let first = site.read(PARTITIONS).split("\n\n").next().unwrap().to_owned();
    site.write("one.txt", format!("$ scontrol show partition normal\n{first}\n"));
    drift(&site, &["one.txt"]).exits(0);
}

#[test]
fn a_faulty_file_names_its_cause_and_a_command_and_changes_nothing() {
    let site = imported();
    let before = site.read(SPEC);
    let until =
        |file, mark: &str| site.read(file)[..site.read(file).rfind(mark).unwrap()].to_owned();
    let table = "      Name   Priority       MaxTRES\n---------- ---------- -------------\n    normal         10      gres/gp+\n";
    for (text, with, cause, command) in [
        (until(NODES, "Memory=384000"), QOS, "truncated", "show nodes"),
        (until(NODES, "AllocTRES"), QOS, "truncated", "show nodes"),
        (until(NODES, "NodeName=volta04"), PARTITIONS, "lacks `volta04`", "show nodes"),
        (
            site.read(NODES).replace("RealMemory=10", "RealMemory=10\n"),
            QOS,
            "wrapped",
            "show nodes",
        ),
        (until(PARTITIONS, "MaxMemPerNode"), QOS, "truncated", "show partitions"),
        (until(PARTITIONS, "PartitionName=maint"), NODES, "lacks `maint`", "show partitions"),
        (
            "PartitionName=normal\n   AllowGroups=ALL AllowAcc".into(),
            QOS,
            "truncated",
            "show partitions",
        ),
        (until(CONFIG, "SelectType "), QOS, "truncated", "show config"),
        (until(QOS, "||||mem=250G"), NODES, "truncated", "sacctmgr -P"),
        (until(QOS, "=250G"), NODES, "truncated", "Slurm again"),
        (until(QOS, "part_bigmem"), PARTITIONS, "lacks QoS `part_bigmem`", "sacctmgr -P"),
        (table.into(), NODES, "`gres/gp+` is cut off", "sacctmgr -P"),
        ("Name|MaxTRES\nnormal|gres/gp+\n".into(), NODES, "`gres/gp+` is cut off", "sacctmgr -P"),
        (
            site.read(QOS).split_once('\n').unwrap().1.into(),
            NODES,
            "not the headings",
            "sacctmgr -P",
        ),
        (
            "PARTITION AVAIL TIMELIMIT NODES STATE NODELIST\n".into(),
            NODES,
            "sinfo",
            "show partitions",
        ),
        (
            "Cluster|Account|User|MaxJobs\nalpha|proj|ann|4\n".into(),
            NODES,
            "accounts",
            "sacctmgr -P",
        ),
        (
            "slurm_load_node error: Unable to contact slurm controller\n".into(),
            QOS,
            "error message",
            "show nodes",
        ),
        ("{ \"nodes\": [] }".into(), QOS, "JSON", "show nodes"),
        (
            "NodeName=amp[01-06] Name=gpu File=/dev/nvidia[0-7]\n".into(),
            QOS,
            "is a `gres.conf`",
            "leave it out",
        ),
        ("ClusterName=a\nInclude lost.conf\n".into(), QOS, "`lost.conf` is missing", "beside"),
        ("ClusterName=a\nInclude bad.txt\n".into(), QOS, "includes itself", "Include"),
        (String::new(), QOS, "empty", "show nodes"),
    ] {
        site.write("bad.txt", &text);
        let findings = drift(&site, &[with, "bad.txt"]).exits(1).findings();
        let says = |field: &str, words| findings[0][field].as_str().unwrap().contains(words);
        assert!(
            findings.len() == 1 && says("message", cause) && says("help", command),
            "{cause}: {findings:?}"
        );
        import(&site, &[with, "bad.txt"]).exits(1);
        assert_eq!(site.read(SPEC), before, "{cause}");
    }
}

#[test]
fn a_record_that_is_missing_from_the_middle_is_drift_and_not_truncation() {
    for (file, name, key) in [
        (PARTITIONS, "PartitionName=legacy", "`partitions.legacy`"),
        (NODES, "NodeName=rome007", "`nodes.rome.hosts`"),
    ] {
        let site = imported();
        let text = site.read(file);
        site.write(
            file,
            text.split_inclusive("\n\n")
                .filter(|record| !record.starts_with(name))
                .collect::<String>(),
        );
        let found = errors(&drift(&site, &ALL).exits(1));
        assert!(found[0].starts_with(key), "{found:?}");
    }
}

#[test]
fn two_listings_that_disagree_are_refused() {
    let site = site();
    site.write("newer.txt", site.read(NODES).replace("RealMemory=64000", "RealMemory=32000"));
    let run = import(&site, &[NODES, "newer.txt"]).exits(1);
    assert!(format!("{run:?}").contains("`old08` is listed twice"), "{run:?}");
    assert!(!site.path("content/alpha").exists());
}

#[test]
fn includes_are_found_beside_a_saved_slurm_conf_and_nowhere_private() {
    let site = imported();
    replace(&site, "alpha/slurm.conf", "Include nodes.conf", "Include /etc/slurm/%c/nodes.conf");
    drift(&site, &["alpha/slurm.conf"]).exits(0);
    let outside = Site::empty().file("private.conf", "the password\n");
    append(
        &site,
        "alpha/slurm.conf",
        &format!("Include {}\n", outside.path("private.conf").display()),
    );
    assert_eq!(drift(&site, &["alpha/slurm.conf"]).exits(1).rules(), ["forbidden-path"]);
}

#[test]
fn a_vast_host_list_is_refused() {
    let site = imported().file("big.conf", "ClusterName=a\nNodeName=n[1-999999999] CPUs=1\n");
    assert_eq!(drift(&site, &["big.conf"]).exits(1).rules(), ["limit-exceeded"]);
}

#[test]
fn a_missing_file_is_a_wrong_call_and_standard_input_is_a_file() {
    let site = imported();
    assert!(drift(&site, &["lost.txt"]).exits(2).stderr.contains("lost.txt"));
    import(&site, &["alpha"]).exits(2);
    replace(&site, QOS, "cpu=1024", "cpu=512");
    let mut command = site.command(&["drift", "--cluster", "alpha", "--format", "json", "-"]);
    command.stdin(std::fs::File::open(site.path(QOS)).unwrap());
    assert_eq!(Run::of(command).exits(1).rules(), ["drift"]);
}

#[test]
fn a_lone_listing_that_lacks_what_partitions_use_changes_nothing() {
    let site = imported();
    let before = site.read(SPEC);
    let head = |file, lines| site.read(file).split_inclusive('\n').take(lines).collect::<String>();
    let paged = site.read(PARTITIONS).replace("PartitionName=gpu", "--More--PartitionName=gpu");
    let selected = format!("$ sacctmgr -P show qos | head -n 3\n{}", head(QOS, 3));
    for (text, code) in [(head(NODES, 170), 1), (head(QOS, 3), 1), (paged, 1), (selected, 0)] {
        site.write("some.txt", text);
        import(&site, &["some.txt"]).exits(code);
        assert_eq!(site.read(SPEC), before);
    }
}
