//! What the job builder is given to offer. `tests/browser/builder.test.js` tries its scripts.

use serde_json::{Value, json};

use crate::support::Site;

/// The partitions in the data of a spec's builder.
fn partitions(spec: &str) -> Vec<Value> {
    let html = Site::new()
        .page("a/cluster.toml", format!("name = 'A'\n{spec}"))
        .build()
        .article("a/job-builder/");
    let (_, data) = html.split_once("<script type=\"application/json\">").unwrap();
    let data: Value = serde_json::from_str(&data[..data.find("</script>").unwrap()]).unwrap();
    data["partitions"].as_array().unwrap().clone()
}

fn each(list: &[Value], key: &str) -> Value {
    list.iter().map(|item| item[key].clone()).collect()
}

#[test]
fn only_a_cluster_with_slurm_partitions_gets_a_builder() {
    let site = Site::birch()
        .page("bare/cluster.toml", "name = 'Bare'\n")
        .page("pbs/cluster.toml", "name = 'P'\nscheduler.kind = 'pbs'\npartitions.a = {}\n")
        .build();
    let has_one =
        ["birch", "bare", "pbs"].map(|id| site.path(&format!("public/{id}/job-builder")).exists());
    assert_eq!(has_one, [true, false, false]);
    assert!(site.article("birch/").contains("href=\"job-builder/\""));
}

#[test]
fn a_partition_that_the_builder_cannot_vouch_for_says_why() {
    let spec = "[partitions]\na.state = 'down'\nb.root_only = true\n'c d' = {}\n\
                e.required_options = ['--mem-per-cpu']\nf = {}\n";
    assert_eq!(
        each(&partitions(spec), "closed"),
        json!([
            "it is down",
            "it is for administrators only",
            "the builder cannot name it in a script",
            "it requires --mem-per-cpu, which the builder cannot write",
            null
        ])
    );
}

#[test]
fn no_script_has_a_forbidden_option() {
    let spec = "qos = { normal.default = true, low.forbidden_options = ['--nodes'] }\n\
                [partitions]\na.forbidden_options = ['--mem', '--gres']\n\
                b.forbidden_options = ['--cpus-per-task']\n";
    let [a, b] = &partitions(spec)[..] else { panic!("two partitions") };
    assert_eq!(a["remarks"], json!(["Jobs may not give --mem or --gres."]));
    assert_eq!(a["gpu_option"], "--gpus-per-node=");
    assert_eq!(each(a["offers"].as_array().unwrap(), "qos"), json!(["normal"]));
    assert!(a["offers"][0]["bounds"].to_string().contains("a job may not give --mem"));
    assert_eq!(b["closed"], "it forbids --cpus-per-task, which the builder would write");
}

#[test]
fn slices_are_offered_and_shared_quotas_are_bounds() {
    let spec = "nodes.g.gpus = [{ type = 'g1', count = 4, slices = [{ type = '1g', count = 7 }] }]\n\
                partitions = { a.nodes = ['g'], b = {} }\nscheduler.max_time = '1 day'\n\
                shared_limits.both = { partitions = ['a', 'b'], max_gpus_per_user = 6 }\n";
    let data = partitions(spec)[0].to_string();
    for reason in
        ["its nodes have only 7 1g GPUs", "in a quota that partitions share", "at most 1 day"]
    {
        assert!(data.contains(reason), "{reason} is not in {data}");
    }
}

#[test]
fn required_options_are_written_or_asked_for() {
    let spec = "scheduler.required_options = ['-A <project>', '--no-requeue']\n\
                partitions.a = { cluster = 'c', required_options = ['--wckey', '--comment=course'] }\n";
    let partition = &partitions(spec)[0];
    assert_eq!(
        partition["options"],
        json!(["--clusters=c", "--partition=a", "--no-requeue", "--comment=course"])
    );
    assert_eq!(partition["asks"], json!(["account", "wckey"]));
}

#[test]
fn a_required_option_may_be_spelt_in_any_way_that_lint_reads() {
    let spec =
        "partitions.a.required_options = ['-Acourse', '-o log', '--tasks-per-node', '--wck']";
    let partition = &partitions(spec)[0];
    assert_eq!(partition["options"], json!(["--partition=a", "--account=course", "--output=log"]));
    assert_eq!(partition["asks"], json!(["wckey"]));
}

#[test]
fn a_partition_is_offered_with_each_qos_that_a_user_can_name_there() {
    let spec = "qos = { normal.default = true, long = {}, own = {}, staff.hidden = true }\n\
                [partitions]\na.qos = 'own'\nb.allowed_qos = ['long']\nc.denied_qos = ['long']\n";
    let offers = |partition: &Value| each(partition["offers"].as_array().unwrap(), "qos");
    let offered: Value = partitions(spec).iter().map(offers).collect();
    assert_eq!(offered, json!([["normal", "long"], ["long"], ["normal"]]));
}

#[test]
fn memory_for_a_core_is_shared_among_its_threads() {
    let spec = "nodes.n = { cores_per_node = 96, threads_per_core = 2 }\n\
                partitions.a = { nodes = ['n'], max_memory_per_core = 'about 60 GB' }\n";
    let bounds = partitions(spec)[0]["kinds"][0]["bounds"].to_string();
    assert!(bounds.contains("one for each 30 GiB of memory"), "{bounds}");
}
