//! The findings about Jinja.

use base::diagnostic::{Example, Rule};

pub static JINJA_ERROR: Rule = Rule {
    summary: "A page's Jinja is faulty.",
    explanation: "A tag cannot be read, or fails when it runs, or prints a name that has no value. \
                  MkDocs replaces most such pages with an error message. Here only the tag is left \
                  out, and within code it is shown as it is typed. To show braces on purpose, put \
                  them between `{% raw %}` and `{% endraw %}`. With `on_error_fail`, this is an \
                  error.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n"),
        ("docs/index.md", "```yaml\nname: {{ .Values.name }}\n```\n"),
    ]),
    passing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n"),
        ("docs/index.md", "```yaml\nname: {% raw %}{{ .Values.name }}{% endraw %}\n```\n"),
    ]),
    ..Rule::warning("jinja-error")
};

pub static NEEDS_PYTHON: Rule = Rule {
    summary: "Readers miss what only Python could print.",
    explanation: "clusterdoc runs Jinja, and no Python. A tag that needs a variable, macro or \
                  filter of a Python module is left out, and the rest of the page is built. For a \
                  variable, name a data file under `include_yaml` or `extra.clusterdoc.data`. A \
                  macro can often be written in Jinja, in a file that pages import. A page whose \
                  `template` names a Jinja file is built without that file.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n"),
        ("main.py", "def define_env(env):\n    env.variables.tools = load()\n"),
        ("docs/index.md", "We have {{ tools | length }} tools.\n"),
    ]),
    passing: Example::site(&[
        (
            "mkdocs.yml",
            "site_name: Docs\nplugins:\n  - macros:\n      include_yaml: [tools: a.yml]\n",
        ),
        ("main.py", "def define_env(env):\n    env.variables.tools = load()\n"),
        ("a.yml", "[make, tar]\n"),
        ("docs/index.md", "We have {{ tools | length }} tools.\n"),
    ]),
    ..Rule::warning("needs-python")
};
