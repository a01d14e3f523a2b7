//! Forms that pages give to sound examples, and that look like faults.

use super::{counts, fenced, findings, on_birch, raises_nothing, without_spec};
use crate::support::Site;

fn on_pages(count: usize, text: &str) -> Site {
    (0..count).fold(Site::birch(), |site, n| site.page(&format!("birch/{n}.md"), text))
}

#[test]
fn an_option_that_the_site_uses_throughout_is_a_plugins() {
    for option in ["--ipus=1", "--qpus 1", "--vgpus=1", "--cpus-per-ipu=2"] {
        let site = on_pages(3, &fenced(&format!("srun {option} ./solve")));
        assert_eq!(findings(&site), ["2:6 note unlisted-option"], "{option}");
        assert_eq!(counts(&site), (0, 3), "{option}");
    }
    let one_page = fenced(&"srun --ipus=1 ./solve\n".repeat(4));
    assert_eq!(without_spec(&one_page), ["2:6 note unlisted-option"]);
    let spoken_of = format!("Ask for IPUs:\n\n{}", fenced("#SBATCH --ipus=1"));
    assert_eq!(findings(&on_pages(1, &spoken_of)), ["4:9 note unlisted-option"]);
    let other_word = format!("Mount GPFS:\n\n{}", fenced("#SBATCH --gpfs"));
    assert_eq!(findings(&on_pages(4, &other_word)), ["4:9 note unlisted-option"]);
    assert_eq!(findings(&on_pages(3, &other_word)), ["4:9 error unknown-option"; 3]);
}

#[test]
fn a_slip_stays_an_error_when_it_is_copied() {
    let slips = "ntask-per-node partiton gpsu nnodes ngpus cpus-per-node email-user job_name hints \
                 parition gpu-per-node tine dime gpys nodez accound partitiom mtasks mail-typo";
    let copied = slips.split(' ').map(|slip| (6, slip));
    for (pages, option) in copied.chain([(1, "ipus"), (2, "ipus")]) {
        let site = on_pages(pages, &fenced(&format!("#SBATCH --{option}=1")));
        assert_eq!(findings(&site), vec!["2:9 error unknown-option"; pages], "{option}");
        assert_eq!(counts(&site), (pages, 0), "{option}");
    }
    let site = on_pages(5, &fenced("--8<-- \"job.sh\"")).file("job.sh", "#SBATCH --ipus=1\n");
    assert_eq!(site.check().rules(), ["unknown-option"]);
}

#[test]
fn prose_may_give_only_the_start_of_a_value() {
    for mention in [
        "--dependency=afterok",
        "--dependency=afterany:",
        "sbatch -d afternotok",
        "#SBATCH --dependency=aftercorr",
        "srun --gpu-bind=map_gpu",
        "srun --distribution=plane",
        "sbatch --begin=now+",
        "--array=1-",
        "--dependency=afterok/afterany",
    ] {
        let site = Site::birch().page("birch/jobs.md", format!("A job may use `{mention}`."));
        assert_eq!((findings(&site), counts(&site)), (vec![], (0, 1)), "{mention}");
    }
    assert_eq!(on_birch("A job has `--dependency=afterko`."), ["1:25 error invalid-option-value"]);
    let script = fenced("#SBATCH --dependency=afterok");
    assert_eq!(on_birch(&script), ["2:22 error invalid-option-value"]);
}

#[test]
fn numbered_alternatives_are_judged_one_by_one() {
    for (one, two) in [
        ("# Option 1: all at once", "# Option 2: by core"),
        ("## Alternative A", "## Alternative B"),
        ("# 1) all at once", "# 2) by core"),
        ("# (a)", "# (b)"),
        ("### --- Example #1 ---", "### --- Example #2 ---"),
        ("# First way", "# Second way"),
        ("Option 1:", "Option 2:"),
        ("1.", "2."),
        ("#1 all at once", "#2 by core"),
        ("# Option1", "# Option2"),
    ] {
        let choice = format!("{one}\n#SBATCH --mem=4G\n{two}\n#SBATCH --mem-per-cpu=1G");
        let with_commands = format!("{one}\n#SBATCH -n 1\nsrun a\n\n{two}\n#SBATCH -n 2\nsrun a");
        raises_nothing(&[
            &format!("#!/bin/bash\n#SBATCH -t 5\n{choice}\n\nsrun a"),
            &format!("#!/bin/bash\n#SBATCH -t 5\n{with_commands}"),
            &format!("{one}\n#SBATCH -n 1\n{two}\n#SBATCH -n 2\nsrun a"),
        ]);
    }
    raises_nothing(&[
        "#!/bin/bash\n#SBATCH -n 1  # option 1\n#SBATCH -n 2  # option 2",
        "#!/bin/bash\n#SBATCH -n 1  # 1) serial\n#SBATCH -n 2  # 2) parallel",
        "#!/bin/bash\n#SBATCH -n 1  (1)\n#SBATCH -n 2  (2)",
        "#!/bin/bash\n#SBATCH -n 1\nsrun a\n-----\n#SBATCH -n 2\nsrun b",
        "# first.sh\n#!/bin/bash\n#SBATCH -n 1\nsrun a\n\n# second.sh\n#SBATCH -n 2\nsrun b",
    ]);
    let code =
        "#!/bin/bash\n#SBATCH -p debug\n# Option 1\n#SBATCH -t 5\n# Option 2\n#SBATCH -t 9-0";
    assert_eq!(on_birch(&fenced(code)), ["7:12 error time-over-limit"]);
}

#[test]
fn numbered_steps_are_one_script() {
    let code = "#!/bin/bash\n# 1. Modules\nmodule load gcc\n# 2. Resources\n#SBATCH -n 2";
    assert_eq!(on_birch(&fenced(code)), ["6:1 warning directive-after-command"]);
    let code = "#!/bin/bash\n# 1. Size\n#SBATCH -n 2\n# 2. Time\n#SBATCH -t 5\n#SBATCH -n 4";
    assert_eq!(on_birch(&fenced(code)), ["7:12 warning repeated-option"]);
}

#[test]
fn scripts_side_by_side_are_judged_one_by_one() {
    raises_nothing(&[
        "#!/bin/bash\n#SBATCH -N 1      #SBATCH -N 1\n#SBATCH -c 2      #SBATCH -n 4\n\
         \x20                 #SBATCH -c 1",
        "#!/bin/bash     | #!/bin/bash\n#SBATCH -n 1    | #SBATCH -n 2\nsrun a          | #SBATCH -c 2",
        "#!/bin/bash     #!/bin/bash\n#SBATCH -n 1    #SBATCH -n 2\n#SBATCH -c 2    module load gcc",
        "#!/bin/bash\t\t#!/bin/bash\n#SBATCH -n 1\t\t#PBS -l ncpus=1\nsrun a\t\t\tcd $PBS_O_WORKDIR",
        "PBS                 Slurm\n#!/bin/bash         #!/bin/bash\n#PBS -q old         #SBATCH -p batch\n\
         cd $PBS_O_WORKDIR   #SBATCH -t 5",
        "#SBATCH -n 1  ->  #PBS -l ncpus=1",
        "#!/bin/bash\n#SBATCH -p batch   #SBATCH -p old",
    ]);
    let code = "#PBS -q old    #SBATCH -p bacth\n#PBS -V        #SBATCH -t 5";
    assert_eq!(on_birch(&fenced(code)), ["2:27 error unknown-partition"]);
}

#[test]
fn the_changed_lines_of_a_diff_are_no_commands() {
    raises_nothing(&[" #!/bin/bash\n-#SBATCH -p old\n+#SBATCH -p batch\n #SBATCH -t 5"]);
}

#[test]
fn a_paragraph_may_say_that_an_option_is_a_plugins() {
    let page = |text: &str| without_spec(&format!("{text}\n\n{}", fenced("srun --npus=1 ./fit")));
    assert_eq!(page("Our plugin provides the option below."), ["4:6 note unlisted-option"]);
    assert_eq!(page("Load the solver's plugin first."), ["4:6 error unknown-option"]);
}

#[test]
fn options_in_brackets_may_be_left_out_and_hide_none_after_them() {
    for line in ["sbatch [--hold] -p gone a.sh", "srun -n 2 [-C a[32]] [options] -p gone a.out"] {
        let expected = format!("2:{} error unknown-partition", line.find("gone").unwrap() + 1);
        assert_eq!(on_birch(&fenced(line)), [expected], "{line}");
    }
    raises_nothing(&["srun -n 2 <program> -p gone", "srun --cpu-bind <option> -n 2 a.out"]);
}
