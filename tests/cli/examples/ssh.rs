//! Commands behind `ssh`, and the cluster that a command names itself.

use super::{CEDAR, counts, fenced, findings, on_oak};

#[test]
fn a_command_behind_ssh_is_judged_however_it_is_quoted() {
    for line in [
        "ssh -t oak salloc -p try -t 3:00:00",
        "ssh -X -p 2222 -oBatchMode=yes me@host -t -- salloc -p try -t 3:00:00",
        "ssh -i ~/.ssh/key host 'cd run && sbatch -p try -t 3:00:00 job.sh'",
        "ssh host \"srun -J \\\"my job\\\" -p 'try' -t 3:00:00 --pty bash\"",
        "ssh -t jump ssh -t oak \"salloc -p try -t 3:00:00\"",
    ] {
        let expected = format!("2:{} error time-over-limit", line.find("3:00").unwrap() + 1);
        assert_eq!(findings(&on_oak(&fenced(line))), [expected], "{line}");
    }
    let inline = on_oak("Run `ssh oak salloc -p gone`.\n");
    assert_eq!(findings(&inline), ["1:24 error unknown-partition"]);
}

#[test]
fn the_options_of_ssh_and_local_variables_raise_nothing() {
    let site =
        on_oak(&fenced("ssh -p 22 -t oak salloc -p try\nssh oak \"salloc -t '$TIME'\"\nssh -p"));
    assert_eq!((findings(&site), counts(&site)), (vec![], (1, 1)));
}

#[test]
fn a_host_or_a_short_comment_picks_its_cluster() {
    let errors = |code: &str| {
        let site = on_oak("").page("cedar/cluster.toml", CEDAR);
        findings(&site.page("cedar/jobs.md", fenced(code))).len()
    };
    for host in ["oak", "me@login.oak.example.org", "oak-cluster", "gate", "gate.example.org"] {
        assert_eq!(errors(&format!("ssh {host} salloc -p try")), 0, "{host}");
        assert_eq!(errors(&format!("ssh {host} salloc -p batch")), 1, "{host}");
    }
    assert_eq!(errors("ssh oakland salloc -p batch"), 0);
    assert_eq!(errors("# On Oak:\nsalloc -p try\nsalloc -p batch\nsalloc -p try # Oak"), 0);
    assert_eq!(errors("# Unlike on Oak\nsalloc -p batch"), 0);
}

#[test]
fn a_command_on_a_host_of_no_cluster_has_only_its_options_checked() {
    for host in ["me@other.example.gov", "othercluster", "login.elm.example.org", "192.0.2.7"] {
        let site = on_oak(&fenced(&format!("ssh {host} \"sbatch -p gone j.sh\"")));
        assert_eq!((findings(&site), counts(&site)), (vec![], (0, 1)), "{host}");
    }
    let mistyped = on_oak(&fenced("ssh othercluster sbatch -p gone --time=soon j.sh"));
    assert_eq!(findings(&mistyped).len(), 1);
}

#[test]
fn a_placeholder_or_a_generic_host_stands_for_the_cluster_of_the_page() {
    let generic = ["login", "me@login01", "cluster", "mycluster", "LOGIN_NODE", "hpc.example.edu"];
    for host in generic.into_iter().chain(["<user>@<somewhere>", "$TARGET"]) {
        let found = findings(&on_oak(&fenced(&format!("ssh {host} sbatch -p gone j.sh"))));
        assert!(matches!(&found[..], [it] if it.ends_with("error unknown-partition")), "{host}");
    }
}
