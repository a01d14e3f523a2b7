//! What cannot run costs only its own tag, and findings lead to what the author typed.

use super::{assert_prints, macros, printed};
use crate::support::Site;

const MODULE: &str = "def define_env(env):\n    env.variables['price'] = load()\n\n    \
                      @env.macro\n    def button(text):\n        return text\n";

/// Each case is a text, its words, and its findings as `column rule`, all on its first line.
#[track_caller]
fn assert_cases(site: &Site, cases: &[(&str, &str, &[&str])]) {
    for (text, words, findings) in cases {
        let findings = findings.iter().map(|it| format!("docs/a.md:5:{it}")).collect();
        assert_eq!(printed(site, text), ((*words).to_owned(), findings), "{text}");
    }
}

#[test]
fn what_needs_python_is_left_out_with_a_warning_where_readers_miss_it() {
    assert_cases(
        &macros("", "").file("main.py", MODULE),
        &[
            ("a {{ button('x') }} b", "a b", &["3 needs-python"]),
            ("a `{{ price }}` b", "a `` b", &["4 needs-python"]),
            (
                "{{ 'x' | shout }}{{ ['x'] | map('shout') | list }}a",
                "a",
                &["1 needs-python", "18 needs-python"],
            ),
            ("{% set p = price * 2 %}a{{ p }}", "a", &["25 needs-python"]),
            ("{% set p = price * 2 %}a", "a", &[]),
            ("{% for p in price %}x{% else %}x{% endfor %}a", "a", &["1 needs-python"]),
            ("{% for n in [1, 0, 2] %}{{ n or button() }}{% endfor %}", "12", &["25 needs-python"]),
            ("{% call button() %}x{% endcall %}a", "a", &["1 needs-python"]),
            ("{% filter shout %}x{% endfilter %}a", "a", &["1 needs-python"]),
            (
                "{{ environment.system }}{{ config.plugins }}a",
                "a",
                &["1 needs-python", "25 needs-python"],
            ),
            ("{% if false and price %}x{% elif not other %}a{% endif %}", "a", &[]),
        ],
    );
}

#[test]
fn a_name_without_a_value_is_treated_as_the_settings_say() {
    assert_cases(
        &macros("", "extra: {a: {}}"),
        &[
            ("`{{ x }}` `{{x|upper}}` `${#all[@]}`", "{{ x }} {{x|upper}} ${#all[@]}", &[]),
            ("Dear {{ x }}", "Dear {{ x }}", &["6 jinja-error"]),
            ("b{{ a.x }}", "b", &["2 jinja-error"]),
            ("`${{ github.ref }}`", "${{ github.ref }}", &["3 jinja-error"]),
            ("b{{ x.y }}", "b", &["2 jinja-error"]),
        ],
    );
    assert_cases(
        &macros("on_undefined: silent", ""),
        &[("a{{ x }}{{ x.y }}", "a", &["9 jinja-error"])],
    );
    assert_prints(&macros("on_undefined: lax", ""), "a{{ x }}{{ x.y.z() }}", "a");
    let strict = macros("on_undefined: strict, on_error_fail: true", "");
    assert_cases(
        &strict,
        &[("a{% if not 0 and x %}x{% else %}x{% endif %}", "a", &["2 jinja-error"])],
    );
    strict.check().exits(1);
    let open =
        macros("", "").file("main.py", "def define_env(env):\n    env.variables.update(load())\n");
    assert_cases(
        &open,
        &[("`{{ x }}` {{ x }}", "{{ x }}", &["2 needs-python", "11 needs-python"])],
    );
}

#[test]
fn a_key_of_a_format_that_is_not_ascii_is_a_warning() {
    assert_cases(
        &macros("", "extra: {a: {größe: 1, n: 2}}"),
        &[
            ("b{{ '{0[größe]}'.format(a) }}", "b", &["2 jinja-error"]),
            ("b{{ '%(größe)s' % a }}", "b", &["2 jinja-error"]),
            ("b{{ '%(größe)s' | format(a) }}", "b", &["2 jinja-error"]),
            ("b{{ ['%(größe)s'] | map('format', a) | first }}", "b", &["2 jinja-error"]),
            ("{{ '[ö] {0[n]} ü'.format(a) }} {{ '(ö) %(n)s ü' % a }}", "[ö] 2 ü (ö) 2 ü", &[]),
        ],
    );
}

#[test]
fn a_faulty_tag_is_reported_at_its_place_and_the_page_goes_on() {
    let site = macros("", "");
    assert_cases(
        &site,
        &[
            ("a {{ .Values.x }} b", "a b", &["3 jinja-error"]),
            (
                "a `{{ .Values.x }}` `{% y %}`",
                "a {{ .Values.x }} {% y %}",
                &["4 jinja-error", "22 jinja-error"],
            ),
            ("a {{ x } b {{ 1 }}", "a b 1", &["3 jinja-error"]),
            (
                "{{ 1 / 0 }}{{ 'a' < 1 }}{{ [1][0][0][0] }}a",
                "a",
                &["1 jinja-error", "12 jinja-error", "25 jinja-error"],
            ),
            ("{% include 'gone.md' %}a", "a", &["1 jinja-error"]),
            ("{% set x = 1 + %}{{ x }}a", "a", &["1 jinja-error"]),
            ("{% if 1 + %}x{% else %}x{% endif %}a", "a", &["1 jinja-error"]),
            ("{% for a b %}x{% else %}x{% endfor %}a", "a", &["1 jinja-error"]),
            ("{% for a, b in [1] %}x{% endfor %}a", "a", &["1 jinja-error"]),
            ("a{% endif %}b{% break %}", "ab", &["2 jinja-error", "14 jinja-error"]),
            ("{% for a in [1, 2] %}{{ a }}", "1 2", &["1 jinja-error"]),
        ],
    );
    site.run(&["build"]).exits(0);
}

#[test]
fn findings_in_the_output_lead_to_the_file_and_place_that_it_came_from() {
    let script = "```bash\n#!/bin/bash\n#SBATCH --job-name={{ name }} --tiem=5\n```\n";
    let site = macros("include_dir: parts", "extra: {name: a-long-name, gone: gone.md}")
        .file("parts/job.md", format!("{{# a\nremark #}}\n{script}"))
        .file("parts/lib.md", format!("{{% macro job(name) %}}\n{script}{{% endmacro %}}\n"));
    let text = "{% for n in range(3) %}\n{{ n }} [a](lost.md) [b]({{ gone }})\n{% endfor %}\n\
                {% include 'job.md' %}\n\n{% from 'lib.md' import job %}{{ job('b') }}";
    let expected = [
        "docs/a.md:6:13 broken-link",
        "docs/a.md:6:26 broken-link",
        "parts/job.md:5:31 unknown-option",
        "parts/lib.md:4:31 unknown-option",
    ];
    assert_eq!(printed(&site, text).1, expected);
}

#[test]
fn a_checker_comment_covers_its_own_block_whatever_is_printed_before_it() {
    let site = macros("include_dir: parts", "")
        .file("parts/a.md", "```bash\n#!/bin/bash\n#SBATCH --tiem=5\n```\n");
    let text = "{# a remark that is longer than the rest #}\n\n<!-- clusterdoc: ignore -->\n\
                {% include 'a.md' %}\n\n<!-- clusterdoc: expect broken-link -->\n\
                {{ 'a' * 99 }} [a](gone.md)\n\n{{ f() }}";
    assert_eq!(printed(&site, text).1, ["docs/a.md:13:1 needs-python"]);
}
