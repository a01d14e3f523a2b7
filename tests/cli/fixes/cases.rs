//! What each slip in a job becomes.

use super::{UNSAFE, fix, script};
use crate::support::Site;

/// Lines of a script as typed, and as `--fix` leaves them.
pub(super) const SAFE: &[(&str, &str)] = &[
    ("#SBATCH –partition=gpu", "#SBATCH --partition=gpu"),
    ("#SBATCH —nodes 1  # one", "#SBATCH --nodes 1  # one"),
    ("#SBATCH -–time=5", "#SBATCH --time=5"),
    ("#SBATCH –n4", "#SBATCH -n4"),
    ("#SBATCH –J name –c 2", "#SBATCH -J name -c 2"),
    ("#SBATCH –-acount==<project>", "#SBATCH --account=<project>"),
    ("#SBATCH mem=1G", "#SBATCH --mem=1G"),
    ("#SBATCH --output==out.txt", "#SBATCH --output=out.txt"),
    ("#SBATCH --error==\"a b\"", "#SBATCH --error=\"a b\""),
    ("#SBATCH --partition==gpu", "#SBATCH --partition=gpu"),
    ("#SBATCH -p=gpu", "#SBATCH -p gpu"),
    ("#SBATCH –account=<project>", "#SBATCH --account=<project>"),
    ("#SBATCH --cpus–per–task=2", "#SBATCH --cpus-per-task=2"),
    ("#SBATCH --array=1–4,7–9", "#SBATCH --array=1-4,7-9"),
    ("#SBATCH --time=1–00:00:00", "#SBATCH --time=1-00:00:00"),
    ("#SBATCH\u{a0}--time=5", "#SBATCH --time=5"),
    ("#SBATCH -n 1\n./prepare a \\\n  in \\ \n  c", "#SBATCH -n 1\n./prepare a \\\n  in \\\n  c"),
    ("#SBATCH -t=5", "#SBATCH -t 5"),
    ("#SBATCH --time = 5", "#SBATCH --time=5"),
    ("#SBATCH --time= 5", "#SBATCH --time=5"),
    ("#SBATCH --time =5", "#SBATCH --time 5"),
    ("#SBATCH --cpus-pre-task=2", "#SBATCH --cpus-per-task=2"),
    ("#SBATCH --cpus_per_task 2", "#SBATCH --cpus-per-task 2"),
    ("#SBATCH --ntask=2", "#SBATCH --ntasks=2"),
    ("#SBATCH --Time=5", "#SBATCH --time=5"),
    ("#SBATCH -time=5", "#SBATCH --time=5"),
    ("#SBATCH --output=${USER}-$SLURM_JOB_ID.log", "#SBATCH --output=%u-%j.log"),
    ("#SBATCH --job-name=“my test”", "#SBATCH --job-name=\"my test\""),
    ("#SBATCH --job-name=‘test’", "#SBATCH --job-name='test'"),
    ("#SBATCH -N\u{a0}1", "#SBATCH -N 1"),
    ("#SBATCH -n 1\nsrun –ntasks=1 ./prepare", "#SBATCH -n 1\nsrun --ntasks=1 ./prepare"),
    ("#SBATCH -n 1\n./prepare –v —size 4", "#SBATCH -n 1\n./prepare -v --size 4"),
    ("#SBATCH -n 1\n./prepare \\ \t\n  -v", "#SBATCH -n 1\n./prepare \\\n  -v"),
    ("#SBATCH -n 1\n./prepare \\\n\n\n  -v", "#SBATCH -n 1\n./prepare \\\n  -v"),
];

/// The same, for those that need `--unsafe-fixes`.
pub(super) const CHOICES: &[(&str, &str)] = &[
    ("#SBATCH -J my time=5", "#SBATCH -J my --time=5"),
    ("#SBATCH --partiton=bacth", "#SBATCH --partition=batch"),
    ("#SBATCH -n 1\ntar —xzf in.tgz", "#SBATCH -n 1\ntar -xzf in.tgz"),
    ("#SBATCH -n 1\n./prepare –n_steps 4", "#SBATCH -n 1\n./prepare --n_steps 4"),
    ("#SBATCH -n 1\nDAY=‘date‘", "#SBATCH -n 1\nDAY='date'"),
    ("#SBATCH -n 1\n./prepare \\ \ndate", "#SBATCH -n 1\n./prepare \\\ndate"),
    ("#SBATCH --memory=1G", "#SBATCH --mem=1G"),
    ("#SBATCH --partition=bacth", "#SBATCH --partition=batch"),
    ("#SBATCH -p debug,BATCH", "#SBATCH -p debug,batch"),
    ("#SBATCH -n 1\n#SBTACH -t 5", "#SBATCH -n 1\n#SBATCH -t 5"),
    ("#SBATCH -n 1\nmpirun –np 1 ./prepare", "#SBATCH -n 1\nmpirun -np 1 ./prepare"),
];

/// Faults that have several answers, or none.
pub(super) const NONE: &[&str] = &[
    "#SBATCH --cpus-per-node=2",
    "#SBATCH --ntasks-per-cpu=2",
    "#SBATCH --mem-per-task=1G",
    "#SBATCH --mem-per-xpu=1G",
    "#SBATCH --xpus=1",
    "#SBATCH --mail=all",
    "#SBATCH -tsoon",
    "#SBATCH --time=1–2",
    "#SBATCH --partition=gpu2",
    "#SBATCH --comment=\"=x\"",
    "#SBATCH --account=$USER",
    "#SBATCH --time=9-00:00:00",
    "#SBATCH –frobnicate",
    "#SBATCH -n 1\n./prepare \\ # first\n  -v",
];

/// A site with a page for each text, all of which have a finding.
fn site_of(texts: &[String]) -> Site {
    let site = Site::birch();
    for (index, text) in texts.iter().enumerate() {
        site.write(&format!("content/birch/p{index}.md"), text);
    }
    let places = site.check().places();
    for (index, text) in texts.iter().enumerate() {
        assert!(
            places.iter().any(|it| it.contains(&format!("/p{index}.md"))),
            "no finding: {text}"
        );
    }
    site
}

#[track_caller]
fn assert_pages(site: &Site, texts: &[String]) {
    let pages = (0..texts.len()).map(|index| site.read(&format!("content/birch/p{index}.md")));
    let wrong: Vec<_> = pages.zip(texts).filter(|(page, text)| page != *text).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_slip_with_one_right_answer_is_fixed() {
    let (mut typed, mut fixed): (Vec<_>, Vec<_>) =
        SAFE.iter().map(|(typed, fixed)| (script(typed), script(fixed))).unzip();
    for (first, meant) in [
        ("!/bin/bash", "#!/bin/bash"),
        ("#/bin/bash -l", "#!/bin/bash -l"),
        ("# !/bin/bash", "#!/bin/bash"),
        ("#!usr/bin/env bash", "#!/usr/bin/env bash"),
        ("#!/bin/bahs -l", "#!/bin/bash -l"),
    ] {
        typed.push(script("#SBATCH -n 1").replace("#!/bin/bash", first));
        fixed.push(script("#SBATCH -n 1").replace("#!/bin/bash", meant));
    }
    let site = site_of(&typed);
    let run = fix(&site, &[]);
    assert_pages(&site, &fixed);
    assert_eq!(run.exits(0).stdout, "");
}

#[test]
fn a_choice_is_made_only_when_asked_for() {
    let (mut typed, mut fixed): (Vec<_>, Vec<_>) =
        CHOICES.iter().map(|(typed, fixed)| (script(typed), script(fixed))).unzip();
    typed.push("!!! note\n\n  One.\n\n  - Two\n\nThree.\n".into());
    fixed.push("!!! note\n\n    One.\n\n    - Two\n\nThree.\n".into());
    let site = site_of(&typed);
    fix(&site, &[]);
    assert_pages(&site, &typed);
    let run = fix(&site, UNSAFE);
    assert_pages(&site, &fixed);
    assert_eq!(run.exits(0).stdout, "");
}

#[test]
fn a_guess_is_no_fix() {
    let site = site_of(&NONE.iter().map(|lines| script(lines)).collect::<Vec<_>>());
    let fixed: Vec<_> =
        site.check().findings().into_iter().filter(|it| !it["fix"].is_null()).collect();
    assert!(fixed.is_empty(), "{fixed:#?}");
}
