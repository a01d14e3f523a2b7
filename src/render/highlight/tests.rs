use std::sync::LazyLock;

use base::escape;
use proptest::prelude::*;

use super::*;

static HIGHLIGHTER: LazyLock<Highlighter> = LazyLock::new(Highlighter::default);

/// The highlighted text, with `class«text»` for each element.
fn marked(language: &str, code: &str) -> String {
    let html = HIGHLIGHTER.lines(language, &format!("{code}\n")).join("\n");
    escape::reversed(
        &html.replace("<span class=\"", "").replace("\">", "«").replace("</span>", "»"),
    )
}

#[test]
fn a_directive_is_not_a_comment() {
    assert_eq!(
        marked("slurm", "#SBATCH --time=5 # short"),
        "sbatch«k«#SBATCH» na«--time=»5 c«# short»»"
    );
    assert_eq!(marked("slurm", "##SBATCH --time=5"), "c«##SBATCH --time=5»");
}

#[test]
fn a_block_without_a_label_is_shell_only_if_it_plainly_is() {
    assert_eq!(marked("", "$ sinfo -s\nbatch up"), "gp«$ »nf«sinfo» na«-s»\ngo«batch up»");
    assert_eq!(marked("", "#!/usr/bin/env bash\nls"), "c«#!/usr/bin/env bash»\nnf«ls»");
    assert_eq!(marked("", "#!/usr/bin/python\nls"), "#!/usr/bin/python\nls");
    assert_eq!(marked("", "it's <here>"), "it's <here>");
    assert_eq!(marked("text", "$ sinfo"), "$ sinfo");
}

#[test]
fn python_is_highlighted() {
    assert_eq!(marked("Python", "def f(x=1e-3): # a 'b"), "k«def» nf«f»(x=m«1e-3»): c«# a 'b»");
    assert_eq!(marked("Python", "a = rb'\\'#' + f\"{x}\""), "a = s«rb'\\'#'» + s«f\"{x}\"»");
    assert_eq!(marked("Python", "'''a\n\n' b''' if None"), "s«'''a»\n\ns«' b'''» k«if» kc«None»");
    assert_eq!(
        marked("Python", "@a.b\nx.print(type=int) @ y"),
        "cp«@a.b»\nx.nf«print»(type=nb«int») @ y"
    );
    assert_eq!(marked("Python", "'open\nfor"), "s«'open»\nk«for»");
}

#[test]
fn the_c_family_is_highlighted() {
    assert_eq!(marked("c", "#include <mpi.h> // a"), "cp«#include <mpi.h>» c«// a»");
    assert_eq!(marked("c", " # define N 0x1e+2"), " cp«# define» N m«0x1e»+m«2»");
    assert_eq!(
        marked("c", "size_t new; /* a\nb */ '\"'"),
        "kt«size_t» new; c«/* a»\nc«b */» s«'\"'»"
    );
    assert_eq!(
        marked("cuda", "__global__ void k(1'000)"),
        "k«__global__» kt«void» nf«k»(m«1'000»)"
    );
    assert_eq!(marked("cuda", "R\"x(a\")\n)x\";"), "s«R\"x(a\")»\ns«)x\"»;");
    assert_eq!(
        marked("json", "{\"a\": [\"b\", 1, null]}"),
        "{nt«\"a\"»: [s«\"b\"», m«1», kc«null»]}"
    );
}

#[test]
fn yaml_is_highlighted() {
    assert_eq!(marked("yml", "a b: it's http://x#y # z"), "nt«a b»: s«it's http://x#y» c«# z»");
    assert_eq!(
        marked("yml", "- {a: [1, no], 'b': 1.2.3}"),
        "- {nt«a»: [m«1», kc«no»], nt«'b'»: s«1.2.3»}"
    );
    assert_eq!(
        marked("yml", "- a: |- # c\n    b: #\n  d: *e"),
        "- nt«a»: o«|-» c«# c»\ns«    b: #»\n  nt«d»: nv«*e»"
    );
    assert_eq!(marked("yml", "a: \"b\n c: d\""), "nt«a»: s«\"b»\ns« c: d\"»");
    assert_eq!(marked("yml", "a: {{ b }}\nc: d, e"), "nt«a»: {{ s«b» }}\nnt«c»: s«d, e»");
}

#[test]
fn toml_and_ini_are_highlighted() {
    assert_eq!(marked("toml", "[[a.b]] # c\nd = 'e\\'"), "k«[[a.b]]» c«# c»\nnt«d» = s«'e\\'»");
    assert_eq!(
        marked("toml", "a = [\n[1], {b = true}]\n[c]"),
        "nt«a» = [\n[m«1»], {nt«b» = kc«true»}]\nk«[c]»"
    );
    assert_eq!(marked("ini", "; a\nb = it's#[ ;c\n[d]"), "c«; a»\nnt«b» = s«it's#[» c«;c»\nk«[d]»");
}

#[test]
fn the_prompts_and_output_of_an_interpreter_are_marked() {
    let expected = "gp«>>> »k«if» a:\ngp«... »  m«1»\ngp«...»\ngo«1»\ngo«... b»";
    assert_eq!(marked("pycon", ">>> if a:\n...   1\n...\n1\n... b"), expected);
    assert_eq!(marked("julia", "julia> 1\n1"), "gp«julia> »m«1»\ngo«1»");
}

#[test]
fn other_languages_go_through_syntect() {
    assert_eq!(marked("diff", "-a\n+b"), "gd«-a»\ngi«+b»");
    assert_eq!(marked("no-such-language", "if <a>"), "if <a>");
    let comments = [
        ("Fortran", "! a"),
        ("docker", "# a"),
        ("make", "# a"),
        ("cmake", "# a"),
        ("nextflow", "// a"),
        ("modulefile", "# a"),
        ("lua", "-- a"),
        ("psql", "-- a"),
        ("octave", "% a"),
        ("R", "# a"),
        ("pwsh", "# a"),
        ("batch", ":: a"),
        ("ssh", "# a"),
        ("golang", "// a"),
        ("jinja", "{# a #}"),
        ("f77", "C a"),
    ];
    for (label, comment) in comments {
        assert_eq!(marked(label, comment), format!("c«{comment}»"), "{label}");
    }
}

#[test]
fn syntect_sees_a_block_once_and_no_very_long_line() {
    let lines = || HIGHLIGHTER.lines("lua", "local a = 1\n");
    assert!(Arc::ptr_eq(&lines(), &lines()));
    let long = "local a ".repeat(1_000);
    assert_eq!(marked("lua", &long), long);
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn the_text_and_its_lines_survive(
        language in prop::sample::select(&["python", "cpp", "json", "yaml", "toml", "ini", "bash", "", "r"][..]),
        code in r#"((>>> |> |#include|R"|'''|/\*|\*/|: |- |[ \t\n\n"'\\#@|>\[\]{},:;=.$<&!aé\u{a0}1e-]){0,40}\n)?"#,
    ) {
        let tags = regex::Regex::new("<[^>]*>").unwrap();
        let mut text = String::new();
        for line in HIGHLIGHTER.lines(language, &code).iter() {
            prop_assert_eq!(line.matches("<span").count(), line.matches("</span>").count());
            text.extend([escape::reversed(&tags.replace_all(line, "")).as_str(), "\n"]);
        }
        prop_assert_eq!(text, code);
    }
}
