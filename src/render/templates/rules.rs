//! The faults of values, components and templates.

use base::diagnostic::{Example, Property, Rule};

pub static RULES: &[&Rule] = &[
    &UNDEFINED_VALUE,
    &INVALID_EXPRESSION,
    &UNKNOWN_COMPONENT,
    &INVALID_COMPONENT,
    &TEMPLATE_ERROR,
];

const SPEC: (&str, &str) =
    ("content/cluster.toml", "name = \"Oak\"\n\n[partitions.batch]\nmax_time = \"2 days\"\n");

pub static UNDEFINED_VALUE: Rule = Rule {
    summary: "A page prints a value that does not exist, or that the spec does not give.",
    explanation: "The sentence would be published with a hole in it. Correct the key, or give the \
                  figure in the spec. For a figure that may be unknown, add \
                  `| default(value=\"unknown\")`. Hidden entries and withheld host names cannot be \
                  printed.",
    failing: Example::site(&[
        SPEC,
        ("content/index.md", "Up to {{ cluster.partitions.batch.maxtime }}.\n"),
    ]),
    passing: Example::site(&[
        SPEC,
        ("content/index.md", "Up to {{ cluster.partitions.batch.max_time }}.\n"),
    ]),
    ..Rule::error("undefined-value")
};

pub static INVALID_EXPRESSION: Rule = Rule {
    summary: "What a page writes between `{{` and `}}` cannot be worked out.",
    explanation: "A value is one Tera expression that gives a text, a number or a list of them. \
                  Loops belong in a component. To show the braces themselves, write `\\{{`.",
    failing: Example::site(&[("content/index.md", "Welcome to {{ site.title | uper }}.\n")]),
    passing: Example::site(&[("content/index.md", "Welcome to {{ site.title | upper }}.\n")]),
    ..Rule::error("invalid-expression")
};

pub static UNKNOWN_COMPONENT: Rule = Rule {
    summary: "A page calls a component that does not exist.",
    explanation: "Components are the built-in tables and diagrams, and those that a file in the \
                  site's `templates/` defines with `{% component name() %}`.",
    failing: Example::site(&[SPEC, ("content/index.md", "{{ <partition /> }}\n")]),
    passing: Example::site(&[SPEC, ("content/index.md", "{{ <partitions /> }}\n")]),
    ..Rule::error("unknown-component")
};

pub static INVALID_COMPONENT: Rule = Rule {
    summary: "A component is called with arguments that it cannot use.",
    explanation: "The call names an argument, cluster, row or column that does not exist, or is \
                  hidden. The help lists the choices.",
    failing: Example::site(&[SPEC, ("content/index.md", "{{ <partitions rows=\"bach\" /> }}\n")]),
    passing: Example::site(&[SPEC, ("content/index.md", "{{ <partitions rows=\"batch\" /> }}\n")]),
    ..Rule::error("invalid-component")
};

pub static TEMPLATE_ERROR: Rule = Rule {
    properties: &[Property::StopsBuild],
    summary: "A file in `templates/` is not valid Tera, or fails when it is rendered.",
    explanation: "Templates are written in Tera 2, which has components in place of macros and \
                  fails on printing an undefined name.",
    failing: Example::site(&[("templates/note.html", "{% component note(text) %}{{ text }}\n")]),
    passing: Example::site(&[(
        "templates/note.html",
        "{% component note(text) %}{{ text }}{% endcomponent %}\n",
    )]),
    ..Rule::error("template-error")
};
