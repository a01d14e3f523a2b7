//! What is offered at the cursor.

use serde_json::{Value, json};

use super::editor::{Editor, edited};
use crate::support::{BIRCH, Site};

const PAGE: &str = "content/birch/jobs.md";
const PARTITIONS: [&str; 3] = ["batch", "debug", "gpu"];

fn site() -> Site {
    let hidden = "\n[partitions.staff]\nhidden = true\n[qos.urgent]\nhidden = true\n[qos.short]\n";
    Site::new()
        .page("birch/cluster.toml", format!("{BIRCH}{hidden}"))
        .page("birch/my data.md", "# Data\n\n## Quotas\n")
        .page("rack.png", "")
}

fn items(editor: &mut Editor, path: &str, marked: &str) -> Vec<Value> {
    let answer = editor.ask_with("completion", path, marked, json!({ "triggerKind": 1 }));
    answer.as_array().unwrap().clone()
}

fn labels(editor: &mut Editor, path: &str, marked: &str) -> Vec<String> {
    items(editor, path, marked).iter().map(|it| it["label"].as_str().unwrap().to_owned()).collect()
}

/// The page after the choice with this label is taken.
#[track_caller]
fn taken(editor: &mut Editor, marked: &str, label: &str) -> String {
    let all = items(editor, PAGE, marked);
    let item = all.iter().find(|it| it["label"] == label).unwrap_or_else(|| panic!("{all:?}"));
    edited(&marked.replace('‸', ""), &[item["textEdit"].clone()])
}

#[test]
fn partitions_are_offered_however_the_option_is_typed_and_hidden_ones_never() {
    let site = site();
    let mut editor = Editor::new(&site);
    for line in [
        "#SBATCH --partition=‸",
        "#SBATCH -p ‸",
        "#SBATCH -pde‸",
        "#SBATCH --part gpu,‸ # a remark",
        "$ salloc -N 2 --partition ‸ --time=5",
        "srun -n 2 \\\n  -p ‸",
        "id=$(sbatch -p ‸",
    ] {
        assert_eq!(
            labels(&mut editor, PAGE, &format!("```bash\n{line}\n```\n")),
            PARTITIONS,
            "{line}"
        );
    }
    assert_eq!(labels(&mut editor, PAGE, "Add `--partition=‸` to it.\n"), PARTITIONS);
    assert_eq!(labels(&mut editor, "job.sh", "#!/bin/bash\r\n#SBATCH -p ‸\r\n"), PARTITIONS);
    assert_eq!(taken(&mut editor, "😀 `srun -p gpu,de‸`", "debug"), "😀 `srun -p gpu,debug`");
    let detail = items(&mut editor, PAGE, "`srun -p ‸`")[1]["detail"].take();
    assert_eq!(detail, "time limit 30 minutes");
}

#[test]
fn the_qos_are_those_that_the_jobs_partition_allows() {
    let site = site();
    let mut editor = Editor::new(&site);
    let script = |partition| format!("#!/bin/bash\n#SBATCH --qos=‸\n#SBATCH -p {partition}\n");
    assert_eq!(labels(&mut editor, "job.sh", &script("batch")), ["normal", "long"]);
    assert_eq!(labels(&mut editor, "job.sh", &script("gpu")), ["normal", "long", "short"]);
}

#[test]
fn options_are_those_of_the_command_in_the_clusters_slurm() {
    let site = site();
    let mut editor = Editor::new(&site);
    let mut has = |line: &str, option: &str| {
        labels(&mut editor, PAGE, &format!("```\n{line}\n```\n")).iter().any(|it| it == option)
    };
    assert!(has("#SBATCH --‸", "--array") && has("#SBATCH ‸", "--container-image"));
    assert!(
        has("srun --p‸", "--pty") && !has("sbatch --p‸", "--pty") && !has("salloc -‸", "--array")
    );
    assert!(has("srun --‸", "--segment") && !has("srun --‸", "--async"));
    for line in ["srun ./a.out --‸", "ls --‸", "srun a | sort --‸", "#SBATCH -N 1 # see --‸"]
    {
        assert!(!has(line, "--time"), "{line}");
    }
    assert_eq!(labels(&mut editor, PAGE, "Then use srun ‸\n"), [""; 0]);
    // After a space, the editor asks by itself. A program may as well follow as an option.
    let unasked = json!({ "triggerKind": 2, "triggerCharacter": " " });
    assert_eq!(editor.ask_with("completion", PAGE, "`srun ‸`", unasked.clone()), json!([]));
    assert_eq!(editor.ask_with("completion", PAGE, "`srun -p ‸`", unasked)[0]["label"], "batch");
    assert_eq!(
        taken(&mut editor, "```\n#SBATCH --ti‸\n```", "--time"),
        "```\n#SBATCH --time=\n```"
    );
}

#[test]
fn links_lead_to_files_and_sections() {
    let site = site();
    let mut editor = Editor::new(&site);
    let all = ["index.md", "job-builder.md", "my%20data.md", "../index.md", "../rack.png"];
    assert_eq!(labels(&mut editor, PAGE, "[a](‸"), all);
    assert_eq!(labels(&mut editor, PAGE, "[a]: ‸"), all);
    assert_eq!(labels(&mut editor, PAGE, "![a](‸)"), ["../rack.png"]);
    assert_eq!(labels(&mut editor, PAGE, "[a](my%20data.md#‸)"), ["data", "quotas"]);
    assert_eq!(labels(&mut editor, PAGE, "## Just typed\n\n[a](#‸)"), ["just-typed"]);
    assert_eq!(labels(&mut editor, PAGE, "[a](https://‸)"), [""; 0]);
    assert_eq!(taken(&mut editor, "[a](../ra‸) b", "../rack.png"), "[a](../rack.png) b");
}

#[test]
fn values_are_offered_key_by_key_with_what_they_print() {
    let site = site();
    let mut editor = Editor::new(&site);
    assert_eq!(labels(&mut editor, PAGE, "{{ ‸ }}"), ["cluster", "clusters", "site"]);
    assert_eq!(labels(&mut editor, PAGE, "{{ cluster.partitions.‸"), PARTITIONS);
    assert_eq!(labels(&mut editor, PAGE, "{{ clusters.birch.partitions.g‸ }}"), PARTITIONS);
    let keys = items(&mut editor, PAGE, "Up to {{ cluster.partitions[\"debug\"].max‸ }}.");
    assert!(keys.iter().any(|it| it["label"] == "max_time" && it["detail"] == "30 minutes"));
    assert!(keys.iter().all(|it| it["label"] != "max_gpus"));
    assert_eq!(labels(&mut editor, PAGE, "{{ cluster.name }} cluster.‸"), [""; 0]);
}

#[test]
fn components_come_with_their_arguments() {
    let site = site();
    let mut editor = Editor::new(&site);
    assert_eq!(taken(&mut editor, "{{ <node_‸ /> }}", "node_diagram"), "{{ <node_diagram /> }}");
    let kept = labels(&mut editor, PAGE, "<!-- clusterdoc: begin ‸ -->");
    assert!(kept.contains(&"partitions".into()) && !kept.contains(&"node_diagram".into()));
    for start in ["{{ <", "<!-- clusterdoc: begin "] {
        let mut after = |rest| labels(&mut editor, PAGE, &format!("{start}partitions {rest}"));
        assert_eq!(after("rows=\"gpu\" ‸"), ["caption", "cluster", "columns", "transpose"]);
        assert_eq!(after("rows=\"gpu, ‸\""), PARTITIONS);
        assert!(after("columns=\"‸\"").contains(&"max_time".into()));
    }
}

#[test]
fn features_are_those_of_the_nodes_too_and_hidden_ones_never() {
    let more = "\n[features.hdr]\nhidden = true\n[features.\"IB:EDR\"]\ndescription = 'Old'\n\
                [nodes.staff]\nhidden = true\nfeatures = ['lab']\n";
    let site = Site::new().page("birch/cluster.toml", format!("{BIRCH}{more}"));
    let mut editor = Editor::new(&site);
    assert_eq!(labels(&mut editor, PAGE, "```\n#SBATCH -C ‸"), ["IB:EDR", "milan", "ndr"]);
    let key = taken(&mut editor, "{{ cluster.features[\"IB:‸\"] }}", "IB:EDR");
    assert_eq!(key, "{{ cluster.features[\"IB:EDR\"] }}");
}

#[test]
fn what_is_typed_before_the_cursor_does_not_lose_the_choices() {
    let site = site();
    let mut editor = Editor::new(&site);
    assert_eq!(labels(&mut editor, PAGE, "```\n#SBATCH -J \"a#b\" -p ‸"), PARTITIONS);
    assert_eq!(labels(&mut editor, "submit.sh", "make\nsbatch -p ‸"), PARTITIONS);
    assert_eq!(taken(&mut editor, "[a](./in‸)", "./index.md"), "[a](./index.md)");
}
