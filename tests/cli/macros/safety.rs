//! Jinja shows nothing that is withheld, and ends within its limits.

use super::{assert_prints, macros, printed};
use crate::support::Site;
use crate::withhold::assert_no_secret;

#[test]
fn nothing_is_shown_that_depends_on_what_could_not_be_decided() {
    let site = macros("", "");
    for text in [
        "{% if f() %}quokka{% elif true %}quokka{% else %}quokka{% endif %}",
        "{% set open = f() %}{% if not open %}quokka{% endif %}",
        "{% set open = true %}{% if f() %}{% set open = false %}{% endif %}{% if open %}quokka{% endif %}",
        "{% set ns = namespace(open=true) %}{% for a in f() %}{% set ns.open = false %}{% endfor %}{% if ns.open %}quokka{% endif %}",
        "{% set shut = [] %}{% do shut.append(f()) %}{% if not shut %}quokka{% endif %}",
        "{% set shut = [] %}{% if f() %}{{ shut.append(1) }}{% endif %}{% if not shut %}quokka{% endif %}",
        "{% for a in [1] %}{% if f(a) %}{% continue %}{% endif %}quokka{% endfor %}",
        "{% for a in [1] if not f(a) %}quokka{% endfor %}",
        "{% if not config.theme.features %}quokka{% endif %}",
        "{% fi staff %}quokka{% endif %}",
        "{% if staff }quokka{% else %}quokka{% endif %}",
        "{% if true %}{% fi staff %}quokka{% endif %}{% endif %}",
        "{% if false %}quokka",
    ] {
        let (_, findings) = printed(&site, text);
        assert!(findings.iter().any(|it| it.ends_with("maybe-withheld")), "{text}: {findings:?}");
        assert_no_secret(&site, "public");
    }
    for text in [
        "{% if false %}{% else if false %}quokka{% endif %}",
        "`{{ it's {# quokka #} isn't }}`",
        "{{ 'quokka' if not f() }}",
        "{% macro a b %}quokka{% endmacro %}",
    ] {
        assert!(!printed(&site, text).1.is_empty(), "{text}");
        assert_no_secret(&site, "public");
    }
}

#[test]
fn python_that_may_set_a_name_keeps_a_condition_on_it_undecided() {
    let text = "{% if not (staff or page.meta.staff) %}quokka{% endif %}";
    let site = |line: &str| {
        let module = format!("def define_env(env):\n    {line}\n");
        macros("", "").file("main.py", module).file("helper.py", "")
    };
    for line in [
        "env.variables.staff = True",
        "env.variables[\"staff\"] = True",
        "env.page.meta['staff'] = True",
        "env.conf['extra']['staff'] = True",
        "env.macro(is_staff, 'staff')",
        "env.variables[name] = True",
        "env.variables['st' + 'aff'] = True",
        "env.variables.update(load())",
        "names = env.variables",
        "fill(env)",
        "import helper",
    ] {
        assert_eq!(printed(&site(line), text).1, ["docs/a.md:5:1 maybe-withheld"], "{line}");
    }
    assert_prints(&site("env.variables.other = env.variables['staff'] == 1"), text, "quokka");
}

#[test]
fn no_private_file_or_setting_can_be_printed() {
    let settings = "  - encryptcontent\n  - search: {token: quokka}";
    let site = macros("include_yaml: [{outside: /etc/passwd}]", settings)
        .file("docs/locked.md", "---\npassword: x\n---\nquokka\n")
        .file("private.txt", "quokka");
    let text = "{% include 'locked.md' %}\n{% import 'locked.md' as a %}{{ a }}\n\
                {% include '../private.txt' %}\n{{ config }} {{ outside }}\n{{ __run.text(0) }}";
    let expected = [
        "docs/a.md:5:1 forbidden-path",
        "docs/a.md:6:1 forbidden-path",
        "docs/a.md:7:1 jinja-error",
        "docs/a.md:8:1 needs-python",
        "docs/a.md:8:14 needs-python",
        "docs/a.md:9:1 jinja-error",
    ];
    let (words, mut findings) = printed(&site, text);
    assert!(
        findings.iter().any(|it| it.starts_with("mkdocs.yml") && it.ends_with("forbidden-path"))
    );
    findings.retain(|it| it.starts_with("docs/a.md"));
    assert_eq!(findings, expected);
    assert!(!words.contains("root:"));
    assert_no_secret(&site, "public");
}

#[test]
fn a_page_with_a_password_is_no_file_of_variables() {
    let site = macros("include_yaml: [{locked: docs/locked.md}]", "  - encryptcontent")
        .file("docs/locked.md", "---\npassword: quokka\n---\n");
    let (_, findings) = printed(&site, "{{ locked }}");
    assert!(findings.iter().any(|it| it.ends_with("forbidden-path")), "{findings:?}");
    assert_no_secret(&site, "public");
}

#[test]
fn stored_settings_under_withhold_keep_withholding() {
    let settings =
        "title = \"A\"\n[extra]\nstaff = false\n[withhold.jinja]\ncomment = [\"[#\", \"#]\"]\n";
    let site = (Site::new().file("site.toml", settings))
        .page("a.md", "[# quokka #]{% if staff %}quokka{% else %}Ask us.{% endif %}\n")
        .build();
    assert_no_secret(&site, "public");
    assert!(site.article("a/").contains("Ask us."));
    for slip in [format!("{settings}[macros]\n"), "title = \"A\"\n[macro]\n".to_owned()] {
        site.write("site.toml", slip);
        site.run(&["build", "--allow-errors"]).exits(1);
    }
}

#[test]
fn a_page_that_would_never_end_is_stopped() {
    let doubled = |step: &str| {
        format!(
            "{{% set n = namespace(a=['ab'], b='ab') %}}{{% for i in range(99) %}}{{% set {step} %}}{{% endfor %}}"
        )
    };
    let site = macros("", "").file("docs/loop.txt", "{% include 'loop.txt' %}");
    let texts = [
        "{{ 'a' * 10**10 }}".to_owned(),
        "{{ [1] * 10**10 }}".to_owned(),
        "{{ range(10**10) | list }}".to_owned(),
        "{{ '{:>9999999999}'.format(1) }}".to_owned(),
        "{{ '%9999999999d' % 1 }}".to_owned(),
        "{{ 'a'.center(10**10) }}".to_owned(),
        "{{ 'a' | indent(10**10, true) }}".to_owned(),
        "{{ ('a' * 10**6).join(range(10**5)) }}".to_owned(),
        "{% set a = 'a' * 10**6 %}{% for i in range(10**5) %}{% for j in range(10**5) %}{% set b = a %}{% endfor %}{% endfor %}".to_owned(),
        "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}".to_owned(),
        "{% block a %}{{ self.a() }}{% endblock %}".to_owned(),
        "{% include 'loop.txt' %}".to_owned(),
        "{% set a = [] %}{% do a.append(a) %}{{ a == a[0] }}".to_owned(),
        doubled("n.b = n.b ~ n.b"),
        doubled("n.a = [n.a * 1, n.b * 10**5, n.a]"),
        format!("{{{{ {}1 }}}}", "not ".repeat(50_000)),
        format!("{{{{ 1{} }}}}", "+f(1,1)".repeat(20_000)),
        format!("{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(9_000)),
    ];
    for (index, text) in texts.iter().enumerate() {
        site.write(&format!("docs/p{index}.md"), text);
    }
    let places = site.check().exits(1).places();
    for (index, text) in texts.iter().enumerate() {
        let file =
            if text.contains("loop.txt") { "loop.txt".into() } else { format!("p{index}.md") };
        assert!(places.iter().any(|it| it.starts_with(&format!("docs/{file}:1:"))), "{index}");
    }
}
