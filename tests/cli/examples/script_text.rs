//! Faults in the text of a script: its first line, its continued lines, its variables and its signs.

use super::{fenced, on_birch, raises_nothing, without_spec};
use crate::support::Site;

fn script(body: &str) -> String {
    format!("#!/bin/bash\n#SBATCH --ntasks=2\n{body}")
}

fn help(code: &str) -> String {
    let run = Site::new().page("jobs.md", fenced(code)).check();
    run.findings()[0]["help"].as_str().unwrap().to_owned()
}

#[test]
fn a_backslash_that_continues_nothing_is_a_warning() {
    let code = script("srun ./solve \\   # the solver\n    --steps 40 \\ \n    --quiet");
    let expected = ["4:14 warning broken-continuation", "5:16 warning broken-continuation"];
    assert_eq!(without_spec(&fenced(&code)), expected);
    for code in [
        "make all \\\t\n  CC=gcc",
        "make all \\\u{a0}\n  CC=gcc",
        "$ make a \\ #x\n  CC=gcc",
        "make all \\\n\n  -j 4",
        "make all \\\n  # in parallel\n  -j 4",
        "make alll\\ \n  -j 4",
    ] {
        assert_eq!(without_spec(&fenced(code)), ["2:10 warning broken-continuation"], "{code}");
    }
}

#[test]
fn other_backslashes_raise_nothing() {
    raises_nothing(&[
        "srun -n 2 \\ # (1)!\n  -c 1 \\ #(2)\n  ./solve",
        "cp my\\ file x\\ #1\nls",
        "cd C:\\Users\\ \nls",
        " / /_ _|_ __ \\ \n/_/ \\_\\",
        "$ cat logo\nbig \\ \nsign",
        "echo 'a \\ \nb'\n# make \\ \n# -j 4",
        "make all \\\n  -j 4 \\\n\nls",
    ]);
    assert_eq!(without_spec("```dockerfile\nRUN make \\ \n  all\n```\n"), [""; 0]);
}

#[test]
fn each_slip_for_a_shebang_is_one_error_that_says_what_to_write() {
    let slips = "!/bin/bash,!#/bin/bash,#/bin/bash,# !/bin/bash,! /bin/bash,##!/bin/bash,/bin/bash,\
                 #1/bin/bash,#\\!/bin/bash,$!/bin/bash,＃！/bin/bash,#!bin/bash,#!!/bin/bash,\
                 #!#/bin/bash,#!/bin/bsah,#!/bash/bin";
    for slip in slips.split(',') {
        let code = format!("{slip}\n#SBATCH --ntasks=1\n./solve");
        assert_eq!(without_spec(&fenced(&code)), ["2:1 error invalid-script"], "{slip}");
        assert_eq!(help(&code), "write `#!/bin/bash`", "{slip}");
    }
    assert_eq!(help("!/usr/bin/env bash\n#SBATCH -n 1"), "write `#!/usr/bin/env bash`");
    let late = fenced("#SBATCH -n 1\n#!/bin/bash\n./solve");
    assert_eq!(without_spec(&late), ["3:1 error invalid-script"]);
    raises_nothing(&[
        "#! /bin/bash -l\n#SBATCH -n 1",
        "#!/usr/bin/env python3\n#SBATCH -n 1",
        "#!/bin/dash\n#SBATCH -n 1\n/bin/bash",
        "##!/bin/sh\n#!/bin/bash\n#/bin/zsh\n#SBATCH -n 1",
        "# /bin/bash is the default\n#SBATCH -n 1",
    ]);
}

#[test]
fn a_variable_of_another_scheduler_is_a_warning_that_names_slurms() {
    for (variable, own) in [
        ("$NSLOTS", "SLURM_NTASKS"),
        ("${PBS_O_WORKDIR}", "SLURM_SUBMIT_DIR"),
        ("$SGE_TASK_ID", "SLURM_ARRAY_TASK_ID"),
        ("$LSB_JOBID", "SLURM_JOB_ID"),
        ("$JOB_ID", "SLURM_JOB_ID"),
        ("$PBS_NODEFILE", "scontrol"),
    ] {
        let code = script(&format!("solve \"{variable}\"\nsolve {variable}"));
        assert_eq!(without_spec(&fenced(&code)), ["4:8 warning foreign-variable"], "{variable}");
        assert!(help(&code).contains(own), "{variable}");
    }
    let compared = fenced(&script("if [ $PBS_ARRAYID -eq 1 ]; then solve; fi"));
    assert_eq!(without_spec(&compared), ["4:6 warning foreign-variable"]);
}

#[test]
fn a_variable_that_the_script_provides_for_raises_nothing() {
    raises_nothing(&[
        &script("export NSLOTS=$SLURM_NTASKS\nmpirun -np $NSLOTS ./solve"),
        &script("cd ${PBS_O_WORKDIR:-$PWD}\necho ${SLURM_JOB_ID:-$PBS_JOBID}"),
        &script("if [ -n \"$PBS_JOBID\" ]; then\n  cd $PBS_O_WORKDIR\nfi"),
        &script("# was $NSLOTS\necho '$NSLOTS'"),
        &script("for JOB_ID in 1 2; do echo $JOB_ID; done\nscancel --name $JOB_NAME"),
        "#!/bin/bash\n#PBS -l ncpus=2\ncd $PBS_O_WORKDIR",
        "#PBS -l ncpus=2\ncd $PBS_O_WORKDIR\n\n#SBATCH -n 2\ncd $SLURM_SUBMIT_DIR",
        "#SBATCH -n 2\nsrun ./solve\n\n#PBS -l ncpus=2\ncd $PBS_O_WORKDIR",
    ]);
}

#[test]
fn a_typographic_dash_is_an_error_wherever_it_stands() {
    for dash in ["–", "—", "−", "\u{2011}", "–-", "-–", "-−"] {
        let page = fenced(&format!("srun {dash}p batch --pty bash"));
        assert_eq!(on_birch(&page), ["2:6 error invalid-directive"], "{dash}");
    }
    assert_eq!(on_birch("Run `salloc –N 1`."), ["1:13 error invalid-directive"]);
    assert_eq!(on_birch(&fenced("#SBATCH–N 1")), ["2:8 error invalid-directive"]);
    assert!(help("srun -−pty bash").ends_with("typographic dash: write `--pty`"));
    assert!(help(&script("#SBATCH -–time=5")).ends_with("write `--time=5`"));
    raises_nothing(&["srun – runs a job"]);
}

#[test]
fn other_typographic_characters_give_one_finding_that_names_them() {
    let cases = [
        (script("mpirun –np 2 ./solve"), "4:8 warning typographic-character"),
        (script("solve -–steps 2"), "4:7 warning typographic-character"),
        (script("cd “$HOME”"), "4:4 warning typographic-character"),
        (script("#SBATCH -J “test”"), "4:12 warning typographic-character"),
        (script("#SBATCH -J “my test”"), "4:16 error invalid-directive"),
        ("sbatch --wrap=‘hostname’".to_owned(), "2:15 warning typographic-character"),
        ("srun\u{a0}-n 2 ./solve".to_owned(), "2:1 warning typographic-character"),
    ];
    for (code, expected) in cases {
        assert_eq!(without_spec(&fenced(&code)), [expected], "{code}");
    }
    assert!(help(&script("#SBATCH -J “my test”")).contains("typographic quotation mark"));
    raises_nothing(&[&script("echo “done” –ish\n# it’s “fine”\nsolve \"“x”\" # –n")]);
}

#[test]
fn a_remark_without_its_hash_is_a_warning_in_a_script_and_nothing_in_a_legend() {
    for remark in ["(how many ranks)", "(optional)", "<-- change this", "← yours", "// ranks"] {
        let line = format!("#SBATCH --nodes=1  {remark}");
        let found = without_spec(&fenced(&script(&line)));
        assert_eq!(found, ["4:20 warning invalid-directive"], "{remark}");
        raises_nothing(&[&line]);
    }
    raises_nothing(&[
        "#SBATCH --nodes=1    Number of nodes\n#SBATCH -t 5 - the time limit",
        &script("#SBATCH -A (your project)\n#SBATCH --qos=(your qos)\n#SBATCH -t 5 # (a) or (b)"),
    ]);
}

#[test]
fn lint_reports_the_same_faults() {
    let text = "#!bin/bash\n#SBATCH -J “a”\nmpirun -np $NSLOTS \\ # (1)!\n  ./solve\n";
    let site = Site::birch().file("job.sh", text);
    let run = site.run(&["lint", "--cluster", "birch", "--format", "json", "job.sh"]).exits(1);
    let expected =
        ["invalid-script", "typographic-character", "foreign-variable", "broken-continuation"];
    assert_eq!(run.rules(), expected);
}
