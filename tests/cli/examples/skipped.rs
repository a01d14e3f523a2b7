//! `check --skipped`.

use super::{counts, fenced, findings, on_oak, with_skips};

#[test]
fn each_skipped_example_gets_a_note_with_its_reason_and_only_with_the_flag() {
    for (page, reason) in [
        (fenced("salloc -p try -t <time>"), "the value of `--time` is not known"),
        (fenced("salloc -p try --qos=long"), "the spec does not list the QoS `long`"),
        (fenced("srun --jobid=7 -n 2 a.out"), "it is a step"),
        (fenced("#PBS -l nodes=2"), "it is for another scheduler"),
        (fenced("#SBATCH --option=value"), "it is only a pattern"),
        ("<pre>\n#SBATCH -p try\n</pre>\n".into(), "it stands in raw HTML"),
        ("Use `--dependency=afterok` for jobs.\n".into(), "it gives only the start of a value"),
        (
            format!("This will fail:\n\n{}", fenced("salloc -p gone")),
            "the page says that it is wrong",
        ),
        (
            format!("<!-- clusterdoc: ignore -->\n{}", fenced("salloc -p try")),
            "a comment says to ignore",
        ),
    ] {
        let site = on_oak(&page);
        assert_eq!((findings(&site), counts(&site)), (vec![], (0, 1)), "{page}");
        let said = with_skips(&site);
        assert!(said.len() == 1 && said[0].contains(reason), "{page}{said:?}");
    }
}

#[test]
fn the_notes_fail_nothing_and_enter_no_baseline() {
    let site = on_oak(&fenced("#PBS -l nodes=2"));
    let run = site.run(&["check", "--skipped", "--strict", "--write-baseline", "--format", "json"]);
    assert!(run.stderr.contains("Recorded 0 findings"), "{}", run.stderr);
    assert_eq!(run.exits(0).rules(), ["skipped"]);
}
