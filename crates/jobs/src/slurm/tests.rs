//! How the reading of a submission, and the gaps in a spec, decide what may be concluded.

use base::source::Source;
use proptest::prelude::*;
use spec::{Origin, Spec};

use super::script::Directive;
use crate::violation::{Basis, Cause, Violation};
use crate::{Command, Form, Model, Reading, Submission, Verdict};

const BIRCH: &str = include_str!("../../../../tests/fixtures/birch/content/birch/cluster.toml");
const NOTHING: [&str; 0] = [];

/// The rules broken by directives, or by a command line that starts with its command. A `<` starts
/// a placeholder.
fn rules(spec: &str, reading: Reading, line: &str) -> Vec<&'static str> {
    let model = Model::new(&Spec::of(spec));
    verdict(&model, reading, line).diagnostics.iter().map(|finding| finding.rule.name).collect()
}

fn verdict<'a>(model: &'a Model, reading: Reading, line: &str) -> Verdict<'a> {
    let source = Source::new("job", line);
    let mut words = Directive::read(line, |range| source.span(range)).words;
    words.iter_mut().for_each(|word| word.unknown_from = word.text.find('<'));
    let command = words.first().and_then(|word| Command::named(&word.text));
    words.drain(..usize::from(command.is_some()));
    let form = if command.is_some() { Form::CommandLine } else { Form::Directives };
    let command = command.unwrap_or(Command::Sbatch);
    let submission = Submission::new(command, form, reading, words, source.span(0..0));
    model.check(&submission)
}

/// Like [`table`], with `skipped` for a job that is not fully judged.
#[track_caller]
fn outcomes(spec: &str, cases: &[(&str, &str)]) {
    let model = Model::new(&Spec::of(spec));
    for (line, expected) in cases {
        let verdict = verdict(&model, Reading::Whole, line);
        let rules = verdict.diagnostics.iter().map(|finding| finding.rule.name);
        let said: Vec<&str> = rules.chain(verdict.is_skipped().then_some("skipped")).collect();
        assert_eq!(said.join(" "), *expected, "{line}");
    }
}

#[track_caller]
fn table(spec: &str, reading: Reading, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        assert_eq!(rules(spec, reading, line).join(" "), *expected, "{line}");
    }
}

#[test]
fn an_option_is_forbidden_with_any_value_or_with_one_in_any_spelling() {
    let spec = "name = 'A'\n[scheduler]\nextra_options = ['image']\n\
                forbidden_options = ['--mem-per-cpu', '--mem=1G', '--image', '-C old', '--gres=gpu:k80']\n\
                [partitions]\na = { default = true, forbidden_options = ['--exclusive'] }\n\
                b.qos = 'own'\n[qos]\nnormal.default = true\n\
                own.forbidden_options = ['--array']\nlow.forbidden_options = ['--no-requeue']";
    let refused = [
        "--mem-per-cpu=1G",
        "--mem-per-c=<size>",
        "--mem=1024",
        "--image=x",
        "-C new&old",
        "--gres=gpu:k80:2",
        "--exclusive",
        "-p b -a 1-2",
        "-q low --no-requeue",
    ];
    table(spec, Reading::Whole, &refused.map(|line| (line, "forbidden-option")));
    let taken =
        ["--mem=2G", "--mem=<size>", "-C new", "--gres=gpu:2", "-p b --exclusive", "--no-requeue"];
    table(spec, Reading::Whole, &taken.map(|line| (line, "")));
    table(spec, Reading::Fragment, &[("--exclusive", ""), ("--mem=1G", "forbidden-option")]);
    table(spec, Reading::Mention, &[("--mem-per-cpu=1G", "")]);
}

#[test]
fn the_clusters_limits_and_shared_quotas_bind_jobs() {
    let spec = "name = 'A'\n\
                scheduler = { max_time = '1 day', default_time = '2 hours', max_cpus = 64 }\n\
                partitions = { a.default = true, b.max_time = '7 days', c.max_time = '1 hour' }\n\
                qos = { normal.default = true, short.max_time = '1 hour' }\n\
                shared_limits.both = { partitions = ['a', 'b'], max_nodes_per_user = 4 }";
    table(
        spec,
        Reading::Whole,
        &[
            ("-t 2-0", "time-over-limit"),
            ("-p b -t 2-0", ""),
            ("-p b -n 65", "cpus-over-limit"),
            ("-q short", "time-over-limit"),
            ("-p c", ""),
            ("-N 5", "nodes-over-limit"),
            ("-p b -N 5", "nodes-over-limit"),
            ("-p c -N 5", ""),
        ],
    );
    let unpartitioned = "name = 'A'\nscheduler.max_time = '1 day'";
    table(unpartitioned, Reading::Whole, &[("-t 2-0", "time-over-limit"), ("-t 1-0", "")]);
}

#[test]
fn a_job_asks_for_a_gpu_by_any_of_its_names_or_for_a_slice() {
    let spec = "name = 'A'\n\
                partitions.p = { default = true, nodes = ['a', 'b'], max_gres = { 'gpu:big' = 3 } }\n\
                nodes.b = { count = 1, gpus = [{ type = 'g40', aliases = ['g'], count = 6 }] }\n\
                nodes.a.count = 1\n[[nodes.a.gpus]]\ntype = 'g80'\naliases = ['big', 'g']\ncount = 4\n\
                slices = [{ type = '1g.10gb', count = 14 }]";
    table(
        spec,
        Reading::Whole,
        &[
            ("--gres=gpu:big:3", ""),
            ("--gres=gpu:big:4", "gres-over-limit"),
            ("--gpus=g80:4", "gres-over-limit"),
            ("--gres=gpu:g:6", ""),
            ("--gres=gpu:g:7", "exceeds-hardware"),
            ("--gres=gpu:1g.10gb:14", ""),
            ("--gres=gpu:1g.10gb:15", "exceeds-hardware"),
            ("--gres=gpu:2g.20gb:1", "unknown-gres"),
            ("--gres=gpu:7", "exceeds-hardware"),
        ],
    );
}

#[test]
fn a_job_meets_the_sockets_that_slurm_sees() {
    let spec = "name = 'A'\npartitions.p = { default = true, nodes = ['a'] }\n\
                nodes.a = { count = 1, sockets = 2, cores_per_socket = 64, slurm_sockets = 8 }";
    table(
        spec,
        Reading::Whole,
        &[
            ("--sockets-per-node=8 --cores-per-socket=16", ""),
            ("--sockets-per-node=9", "exceeds-hardware"),
            ("--cores-per-socket=17", "exceeds-hardware"),
        ],
    );
}

#[test]
fn a_whole_job_takes_the_defaults_and_a_fragment_may_go_anywhere() {
    for (line, as_whole) in [("-t 5-0", "time-over-limit"), ("--gres=gpu:4", "exceeds-hardware")] {
        assert_eq!(rules(BIRCH, Reading::Whole, line), [as_whole]);
        assert_eq!(rules(BIRCH, Reading::Fragment, line), NOTHING);
    }
    table(
        BIRCH,
        Reading::Fragment,
        &[
            ("-t 8-0", "time-over-limit"),
            ("-q normal -t 5-0", "time-over-limit"),
            ("--gres=gpu:5", "exceeds-hardware"),
            ("-C hdr&ndr", "unsatisfiable-constraint"),
            ("--gpus-per-task=1", ""),
            ("--mem=1G --mem-per-cpu=1G", ""),
            ("-p gpu -p debug -p bacth", "unknown-partition"),
            ("-p debug -q normal -t 10 -t 40", "time-over-limit"),
        ],
    );
}

#[test]
fn a_placeholder_silences_only_what_depends_on_it() {
    table(
        BIRCH,
        Reading::Whole,
        &[
            ("-p <partition> --gres=gpu:4", ""),
            ("-q <qos> -t 5-0", ""),
            ("-A <project> -t 5-0", "time-over-limit"),
            ("-N <n> --ntasks-per-node=129", "exceeds-hardware"),
            ("-N <n> -n 1000 --mem=<m>G", ""),
            ("<options> -t 5-0", ""),
            ("-p gpu --gres=gpu:a100:<n>", ""),
            ("-p gpu --gres=gpu:v100:<n>", "unknown-gres"),
            ("--time=$T", "unexpanded-variable"),
        ],
    );
}

#[test]
fn a_command_line_ends_at_its_program() {
    table(
        BIRCH,
        Reading::Whole,
        &[
            ("srun -ln4 ./app --tme=1 -p x", ""),
            ("srun --pty -p debug -t 31 bash", "time-over-limit"),
            ("srun -n1 ./a --x : -p nosuch ./b", "unknown-partition"),
            ("srun --container-image debian --gpus=1 ./a", ""),
            ("srun --uenv=x --ntaks=2 ./a", "unlisted-option unknown-option"),
            ("salloc --output=log", "unknown-option"),
            ("srun –n 4 ./a", "invalid-directive"),
        ],
    );
    table(
        BIRCH,
        Reading::Step,
        &[("srun -N 999 ./a", ""), ("srun --hint=fast ./a", "invalid-option-value")],
    );
    table(
        BIRCH,
        Reading::Mention,
        &[("--time --cpu-bind=", ""), ("--partition=gpus", "unknown-partition")],
    );
}

#[test]
fn what_the_spec_lacks_rules_nothing_out() {
    let huge = "-N 999 -c 999 --mem=9T --gres=gpu:x:9,nvme:9 -C a&b -w n1 -L x -a 1-99999 -q any";
    assert_eq!(rules("name = \"A\"", Reading::Whole, &format!("-p any -t 99-0 {huge}")), NOTHING);
    let vague = "name = \"A\"\npartial = [\"partitions\"]\n[nodes.n]\ncores_per_node = 8\n\
                 [partitions.a]\nmax_time = \"1 hour\"\nmax_nodes = \"about 4\"\n";
    table(
        vague,
        Reading::Whole,
        &[
            ("-p a -N 5 -c 16", ""),
            ("-p a -c 16 --hint=nomultithread", "exceeds-hardware"),
            ("-p a -t 61", "time-over-limit"),
            ("-p a -t 61 -q unlisted", "time-over-limit"),
            ("-p b -t 61", ""),
            ("-M elsewhere -p a -t 61", ""),
        ],
    );
}

#[test]
fn a_partial_list_still_binds_what_it_does_give() {
    let spec = "name = \"A\"\npartial = [\"gpus\"]\n[nodes.n]\ngpus = [{ type = \"a100\", count = 4 }]\n\
                [partitions.a]\nnodes = [\"n\"]\nallowed_qos = [\"short\"]\n";
    table(
        spec,
        Reading::Whole,
        &[
            ("--gres=gpu:a100:5", "exceeds-hardware"),
            ("--gres=gpu:1g.5gb:5", ""),
            ("-q SHORT", ""),
            ("-q long", "qos-not-allowed"),
        ],
    );
}

#[test]
fn features_are_checked_without_node_types() {
    let spec = "name = \"A\"\n[features]\nintel = { excludes = [\"hdr\"] }\nhdr = {}\namd = {}\n\
                [partitions.old]\nfeatures = [\"intel\"]\n[partitions.any]\n";
    table(
        spec,
        Reading::Fragment,
        &[
            ("-C intel&hdr", "unsatisfiable-constraint"),
            ("-C (intel|amd)&hdr", ""),
            ("-p old -C amd", "unsatisfiable-constraint"),
            ("-C amd|arm", "unknown-feature"),
        ],
    );
}

#[test]
fn slurm_clusters_have_their_own_partitions_and_required_options() {
    let spec = "name = \"A\"\n[partitions.std]\ncluster = \"big\"\nrequired_options = [\"--qos=std\"]\n\
                [partitions.tiny]\ncluster = \"small\"\nmax_nodes = 1\nrequired_options = [\"--mem\"]\n";
    table(
        spec,
        Reading::Whole,
        &[
            ("-M big -p std -q std", ""),
            ("-M big -p std", "missing-required-option"),
            ("-M small -p std -q std", "unknown-slurm-cluster"),
            ("-M small -N 2 --mem=1G", "nodes-over-limit"),
            ("-M other", "unknown-slurm-cluster"),
        ],
    );
    table(
        spec,
        Reading::Fragment,
        &[("-p std", ""), ("-p std -q other", "missing-required-option")],
    );
}

/// One partition of two days and four nodes, after the keys at the top and before further tables.
fn small(top: &str, rest: &str) -> String {
    format!(
        "name = 'A'\n{top}\n[nodes.n]\ncount = 8\ncores_per_node = 32\nthreads_per_core = 2\n\
         memory = '4000G'\n[partitions.a]\ndefault = true\nnodes = ['n']\nmax_time = '2 days'\n\
         max_nodes = 4\n{rest}"
    )
}

#[test]
fn a_violation_gives_what_was_asked_and_the_limit_with_its_origin() {
    let model = Model::new(&Spec::of(&small("", "qos = 'own'\n[qos.own]\nmax_cpus = 64")));
    let violations = verdict(&model, Reading::Whole, "-n 65").violations;
    let [Violation { cause: Cause::Limit { limit, asked, basis, .. }, span, .. }] = &violations[..]
    else {
        panic!("{violations:?}");
    };
    assert_eq!((*asked, *basis, span.text()), (65, Basis::Typed, "65"));
    assert_eq!((limit.origin, limit.field), (Origin::PartitionQos("own"), "max_cpus"));
}

#[test]
fn a_limit_holds_under_an_unlisted_qos_unless_a_listed_one_lifts_it() {
    let [long, short] = ["-q other -t 720:00:00", "-q other -t 10"];
    outcomes(&small("", ""), &[(long, "time-over-limit"), (short, "skipped"), ("-t 10", "")]);
    outcomes(&small("", ""), &[("-q <qos> -t 720:00:00", "time-over-limit")]);
    outcomes(&small("", "[qos.x]"), &[(long, "unknown-qos time-over-limit"), ("-t 10", "skipped")]);
    let lifting = "[qos.x]\noverrides_partition_time = true";
    let partial = "partial = ['qos']";
    outcomes(&small(partial, "[qos.x]"), &[(long, "time-over-limit")]);
    outcomes(&small(partial, lifting), &[(long, "skipped"), ("-q other -N 5", "nodes-over-limit")]);
    let paired = small(partial, &format!("required_options = ['--qos=other']\n{lifting}"));
    outcomes(&paired, &[(long, "time-over-limit"), (short, "")]);
}

#[test]
fn a_job_that_passes_only_for_want_of_facts_is_skipped() {
    outcomes(
        &small("partial = ['partitions']", "[partitions.b]\nmax_nodes = 'on request'"),
        &[
            ("-p other -t 720:00:00", "skipped"),
            ("-M other -t 720:00:00", "skipped"),
            ("-M a -t 720:00:00", "time-over-limit"),
            ("-p b -t 10", "skipped"),
            ("-p b -N 2", "skipped"),
            ("-p b -c 2", ""),
            ("--reservation=r -t 720:00:00", "skipped"),
            ("--reservation=r -t 10", ""),
            ("-C fast", "skipped"),
            ("-w n1", "skipped"),
            ("-F hosts.txt", "skipped"),
            ("-L matlab", "skipped"),
            ("--gres=gpu:9", "skipped"),
            ("-t <time>", "skipped"),
            ("-p <partition> -t 10", "skipped"),
            ("-N <nodes> -t 10", "skipped"),
            ("sbatch -N 4 : -N 4", "skipped"),
            ("-A <project> --plugin-option -t 10 -N 4 --mem=1G", "unlisted-option"),
        ],
    );
}

#[test]
fn licences_are_counted_as_each_version_counts_them() {
    for (version, refused) in [("19.05", "a=2"), ("22.05", "a=2 a*2"), ("23.11", "a*2")] {
        let spec = format!("scheduler.version = '{version}'\nscheduler.licenses.a = 2");
        for item in ["a:2", "a*2", "a=2"] {
            let expected = if refused.contains(item) { "unknown-license" } else { "" };
            outcomes(&small(&spec, ""), &[(&format!("-L {item}"), expected)]);
        }
    }
    outcomes(
        &small("scheduler.licenses.a = 2", ""),
        &[("-L a,a", ""), ("-L a,a:2", "exceeds-hardware"), ("-L a:two", "invalid-option-value")],
    );
}

#[test]
fn an_empty_qos_or_account_is_refused_where_accounting_is_enforced() {
    for line in ["--qos=", "--account="] {
        assert_eq!(
            rules(&small("scheduler.enforce_qos = true", ""), Reading::Literal, line),
            ["invalid-option-value"]
        );
        assert_eq!(rules(&small("", ""), Reading::Literal, line), ["suspicious-option-value"]);
    }
}

#[test]
fn only_a_plugin_that_can_route_jobs_leaves_their_partition_open() {
    let with = |plugin: &str| {
        small(
            &format!("scheduler.submit_plugins = ['{plugin}']"),
            "[partitions.b]\nmax_time = '9 days'",
        )
    };
    outcomes(
        &with("lua"),
        &[("-t 5-0", "skipped"), ("-t 1-0", ""), ("-t 10-0", "time-over-limit")],
    );
    outcomes(&with("throttle"), &[("-t 5-0", "time-over-limit")]);
    outcomes(&with("require_timelimit"), &[("-N 1", "missing-required-option")]);
}

#[test]
fn a_name_that_the_spec_lacks_is_held_to_the_partitions_without_a_name() {
    let spec = small("", "unnamed = true");
    outcomes(&spec, &[("-p real -t 720:00:00", "time-over-limit"), ("-p real -t 10", "skipped")]);
}

#[test]
fn one_slip_gives_one_finding_and_hides_no_other() {
    outcomes(
        BIRCH,
        &[
            ("--mail-tpye=END --tmie=5 -N 999", "unknown-option unknown-option nodes-over-limit"),
            ("--mem=1G --mem-per-cpu=1G -p debug -t 5-0", "conflicting-options time-over-limit"),
            ("--gres=gpu:v100:9", "unknown-gres"),
            ("-p debug --gres=gpu:v100:1 -t 5-0", "unknown-gres time-over-limit"),
            ("-p=debug", "unknown-partition"),
            ("--time = 10", "invalid-directive"),
            ("--partition= debug", "invalid-directive"),
            ("-J -t 10", "invalid-option-value"),
            ("-p --time=10", "invalid-option-value"),
            ("--memory=4G --mem-per-task 1G", "unknown-option unknown-option"),
        ],
    );
    outcomes(&small("", "max_cpus = 256"), &[("-N 5 --ntasks-per-node=64", "nodes-over-limit")]);
}

#[test]
fn a_missing_qos_is_one_finding_however_its_requirement_is_spelt() {
    for option in ["--qos=x", "-q x"] {
        let qos = "allowed_qos = ['x']\n[qos.x]\n[qos.usual]\ndefault = true";
        let spec = small("", &format!("required_options = ['{option}']\n{qos}"));
        outcomes(&spec, &[("-p a", "missing-required-option")]);
    }
}

#[test]
fn memory_for_a_core_is_shared_among_its_threads() {
    let cases = [
        ("-c 32 --mem=960G", ""),
        ("-c 32 --mem=961G", "cpus-over-limit"),
        ("-n 32 --mem-per-cpu=60G", "cpus-over-limit"),
        ("-c 16 --mem=960G --hint=nomultithread", ""),
    ];
    let limit = "max_memory_per_core = '60G'";
    outcomes(&small("", &format!("max_cpus = 32\n{limit}")), &cases);
    outcomes(&small(&format!("scheduler.{limit}"), "max_cpus = 32"), &cases);
    outcomes(&small("", &format!("max_cpus = 32\n[qos.x]\ndefault = true\n{limit}")), &cases);
    let by_default = small("", "default_memory_per_core = '60G'\nmax_memory = '120G'");
    outcomes(&by_default, &[("-c 4", ""), ("-c 6", "memory-over-limit")]);
}

#[test]
fn an_approximate_limit_binds_a_quarter_beyond_its_figure() {
    outcomes(
        &small("", "max_memory_per_node = 'about 100G'"),
        &[("--mem=100G", ""), ("--mem=125G", "skipped"), ("--mem=126G", "memory-over-limit")],
    );
}

#[test]
fn what_is_refused_depends_on_the_series() {
    for (line, accepts, refuses) in [
        ("--exclusive --oversubscribe", "22.05", "23.02"),
        ("--ntasks-per-core=2 --threads-per-core=1", "22.05", "23.02"),
        ("-N 2 -m arbitrary -w n[1-2]", "23.02", "23.11"),
        ("--gres=gpu:1 --gpus-per-node=1", "25.11", "26.05"),
        ("-N 3 --segment=2", "25.11", "26.05"),
        ("--requeue=yes", "25.11", "26.05"),
        ("--gres=gpu=1", "23.11", "23.02"),
        ("--gres=gpu:1g.10gb", "23.11", "23.02"),
        ("--gres=", "23.11", "23.02"),
        ("--signal=CHLD", "23.11", "23.02"),
        ("--gpu-bind=map:0", "23.11", "23.02"),
        ("--exclusive=allocation", "26.05", "25.11"),
        ("--mem=4GiB", "20.02", "20.11"),
        ("--mem-bind=sort", "25.05", "25.11"),
        ("-J my\\ job", "24.05", "23.11"),
        ("-n 1 --tres-per-task=cpu=2", "23.11", "23.02"),
    ] {
        let of = |version| {
            rules(&format!("name = 'A'\nscheduler.version = '{version}'"), Reading::Whole, line)
        };
        assert_eq!((of(accepts).len(), of(refuses).len()), (0, 1), "{line}");
    }
    table(
        "name = 'A'\nscheduler.version = '26.05'",
        Reading::Whole,
        &[
            ("--gres-flags=enforce-binding,disable-binding", "invalid-option-value"),
            ("--gres-flags=allow-task-sharing", "invalid-option-value"),
            ("srun --gres-flags=allow-task-sharing ./a", ""),
            ("--ntasks-per-node=0", "invalid-option-value"),
            ("--mail-type=END --mail-type=FAIL", "repeated-option"),
        ],
    );
    table(BIRCH, Reading::Step, &[("srun --pty -o log bash", "conflicting-options")]);
}

#[test]
fn resources_for_each_task_count_like_the_options_that_they_stand_for() {
    outcomes(
        BIRCH,
        &[
            ("-p gpu -n 1 --tres-per-task=gres/gpu=1 --mem-per-gpu=4G", ""),
            ("-p gpu -n 1 --tres-per-task=cpu=999", "exceeds-hardware"),
            ("-p gpu -n 1 --tres-per-task=gres/gpu:v100=1", "unknown-gres"),
            ("-c 4 --tres-per-task=cpu=4", "conflicting-options"),
            ("-p gpu -n 1 --gpus-per-task=1 --tres-per-task=gres/gpu=1", "conflicting-options"),
            ("--tres-per-task=mem=1G", "invalid-option-value"),
        ],
    );
}

proptest! {
    #![proptest_config(base::seeded::config())]

    /// Whatever is typed, and however large: a job that passes whole also passes as a fragment.
    #[test]
    fn a_fragment_is_never_judged_more_harshly(
        line in "((-[NncGta]|--(mem|mem-per-cpu|ntasks-per-(node|gpu|core)|gpus-per-(task|node)|cpus-per-gpu)=|--gres=gpu:)\
                 ([1-9]|[1-9][0-9]{1,2}|9223372036854775807|1-9) |-p(gpu|debug) |--exclusive |-O ){0,6}|[ -~é]{0,20}"
    ) {
        let (whole, fragment) = (rules(BIRCH, Reading::Whole, &line), rules(BIRCH, Reading::Fragment, &line));
        prop_assert!(!whole.is_empty() || fragment.is_empty(), "{:?}", fragment);
    }
}
