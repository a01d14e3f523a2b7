//! Jobs that a Python library writes.

use super::{counts, findings, on_oak, with_skips};
use crate::support::Site;

fn dask(arguments: &str) -> Site {
    on_oak(&format!("```python\npool = SLURMCluster(\n{arguments}\n)\n```\n"))
}

#[test]
fn the_arguments_of_a_dask_cluster_are_judged_as_its_directives() {
    for (arguments, expected) in [
        ("cores=48, processes=4", "3:7 error exceeds-hardware"),
        ("cores=4, job_cpu=48", "3:18 error exceeds-hardware"),
        ("queue = 'gone',", "3:10 error unknown-partition"),
        ("queue='try', # a, (b\nwalltime=\"3:00:00\"", "4:11 error time-over-limit"),
        ("memory='70GB'", "3:9 error exceeds-hardware"),
        ("job_extra_directives=['-N 1', '--gres=\"gpu:4\"']", "3:39 error exceeds-hardware"),
    ] {
        assert_eq!(findings(&dask(arguments)), [expected], "{arguments}");
    }
    assert_eq!(
        with_skips(&dask("walltime='1h'")),
        ["3:11 `1h` is not a valid value of `walltime`"]
    );
}

#[test]
fn what_dask_converts_drops_or_overrides_raises_nothing() {
    for arguments in [
        "queue='try', cores=32, memory='68GB', account=sys.argv[1], env={'A': (1, 2)}",
        "memory='900GB', cores=2, job_directives_skip=['--mem']",
        "cores=64, job_cpu=32",
        "queue='gone', job_extra=['--partition=try']",
    ] {
        let site = dask(arguments);
        assert_eq!((findings(&site), counts(&site)), (vec![], (1, 0)), "{arguments}");
    }
}

#[test]
fn a_call_that_does_not_show_its_job_is_a_skip() {
    for arguments in
        ["", "cores=48, **more", "cores=48, header_skip=SKIP", "cores=4 * 12", "queue='<queue>'"]
    {
        let site = dask(arguments);
        assert_eq!((findings(&site), counts(&site)), (vec![], (0, 1)), "{arguments}");
    }
    assert_eq!(
        counts(&on_oak("```python\nSlurmProvider('try')\n# SLURMCluster(cores=48)\n```\n")),
        (0, 1)
    );
}
