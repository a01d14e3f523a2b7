//! How the reading of a submission, and the gaps in a spec, decide what may be concluded.

use proptest::prelude::*;

use super::*;

const BIRCH: &str = include_str!("../../tests/fixtures/birch/content/birch/cluster.toml");
const NOTHING: [&str; 0] = [];

/// The rules broken by directives, or by a command line that starts with its command. A `<` starts
/// a placeholder.
fn rules(spec: &str, reading: Reading, line: &str) -> Vec<&'static str> {
    let source = Source::new("job", line);
    let word = |(text, range): (String, _)| Word {
        unknown_from: text.find('<'),
        text,
        span: source.span(range),
    };
    let mut words: Vec<Word> = split_directive(line).words.into_iter().map(word).collect();
    let command = words.first().and_then(|word| Command::named(&word.text));
    words.drain(..usize::from(command.is_some()));
    let submission = Submission {
        command: command.unwrap_or(Command::Sbatch),
        form: if command.is_some() { Form::CommandLine } else { Form::Directives },
        reading,
        words,
        span: source.span(0..0),
    };
    let findings = Model::new(&Spec::of(spec)).check(&submission).diagnostics;
    findings.iter().map(|finding| finding.rule.name).collect()
}

#[track_caller]
fn table(spec: &str, reading: Reading, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        assert_eq!(rules(spec, reading, line).join(" "), *expected, "{line}");
    }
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
            ("-p a -t 61 -q unlisted", ""),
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

proptest! {
    #![proptest_config(crate::seeded::config())]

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
