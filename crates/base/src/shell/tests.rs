use proptest::prelude::*;

use super::command::Invocation;
use super::*;

fn of_kind(text: &str, label: ShellLabel, kind: Kind) -> Vec<&str> {
    let tokens = lex(text, label).into_iter().filter(|token| token.kind == kind);
    tokens.map(|token| &text[token.range]).collect()
}

/// Each command, with `|` between its arguments.
fn commands(text: &str) -> Vec<String> {
    let line = |invocation: Invocation| {
        invocation.arguments.into_iter().map(|a| a.text).collect::<Vec<_>>().join("|")
    };
    parse(text).invocations.into_iter().map(line).collect()
}

#[test]
fn prompts_of_all_usual_forms_are_found() {
    for typed in [
        "$ ",
        "% ",
        "> ",
        "❯ ",
        "user@ln01:/work/t01> ",
        "user@ln01:~$ ",
        "user@mac ~ % ",
        "[user@login1 my-dir]$ ",
        "[root@login1 ~]# ",
        "[birch-lnXXX]$ ",
        "[name@login ~] $ ",
        "(base) [user@login ~]$  ",
        "(env) $ ",
        "<user>@login:~> ",
        "login1$ ",
        "bash-4.4$ ",
        "Singularity> ",
        "login:~ $ ",
        "$> ",
        "-bash-4.1$ ",
        "/home/<user> $ ",
        "PS C:\\Users\\me> ",
    ] {
        assert_eq!(prompt(&format!("{typed}srun -n 2 > out")), Some(typed.len()), "{typed}");
    }
}

#[test]
fn commands_are_not_taken_for_prompts() {
    for line in [
        "echo a > b",
        "ls > out",
        "ssh user@host > log",
        "# a comment",
        "make # all",
        "$HOME/bin/x",
        "[ -f x ] # test",
        "[section] # comment",
        "<program> input",
        "cd <folder> ",
        "50% done",
        "x=$ y",
        "2> err",
        "git@host:code.git # a remark",
        "ls | sort > out",
    ] {
        assert_eq!(prompt(line), None, "{line}");
    }
}

#[test]
fn a_session_has_output_and_a_printed_script_has_none() {
    let text = "$ sinfo \\\n  -s\nit's up\n$ cat job\n#!/bin/sh\nsrun x\n$ ls\njob\n";
    assert_eq!(of_kind(text, ShellLabel::Script, Kind::Output), ["it's up", "job"]);
    assert_eq!(commands(text), ["sinfo|-s", "cat|job", "srun|x", "ls"]);
    assert_eq!(of_kind("done\n", ShellLabel::Console, Kind::Output), ["done"]);
}

#[test]
fn a_directive_is_marked_in_parts_also_in_a_here_document() {
    let text = "#SBATCH --account=<my project> # yours\n##SBATCH -x\ncat <<E\n#SBATCH -N 1\nE\n";
    let parts = |kind| of_kind(text, ShellLabel::Script, kind);
    assert_eq!(parts(Kind::Directive), ["#SBATCH", "#SBATCH"]);
    assert_eq!(parts(Kind::Option), ["--account=", "-N"]);
    assert_eq!(parts(Kind::Placeholder), ["<my project>"]);
    assert_eq!(parts(Kind::Comment), ["# yours", "##SBATCH -x"]);
}

#[test]
fn commands_get_the_arguments_that_a_shell_would_pass() {
    let cases: &[(&str, &[&str])] = &[
        ("A=1 B=\"x y\" srun -n 2 a", &["srun|-n|2|a"]),
        ("srun -J 'a b'\"c\"\\ d x#y # z", &["srun|-J|a bc d|x#y"]),
        ("srun a <in >out 2>&1 b", &["srun|a|b"]),
        ("srun -A <my project> -n 2<n>", &["srun|-A|<my project>|-n|2<n>"]),
        ("a | b && c; d &", &["a", "b", "c", "d"]),
        ("id=$(sbatch -p x job | cut -f4)", &["sbatch|-p|x|job", "cut|-f4"]),
        ("echo \"is `srun a`\" b", &["echo|is $()|b", "srun|a"]),
        ("if true; then time srun a; fi", &["true", "srun|a"]),
        ("srun -n 1 \\\n  -c 2 \\ \n  a\nb", &["srun|-n|1|-c|2|a", "b"]),
        ("$ srun -n 1 \\\n> -c 2", &["srun|-n|1|-c|2"]),
        ("bash -c \"a\nsrun b\"\nc", &["bash|-c|a\nsrun b", "c"]),
        ("don't\nsrun a\nwon't", &["don't", "srun|a", "won't"]),
        ("cat <<EOF >x\nsrun a\nEOF\nb", &["cat", "b"]),
        ("echo $((1 << 2)) ${#a[@]}\nb", &["echo|$((1 << 2))|${#a[@]}", "b"]),
    ];
    for (text, expected) in cases {
        assert_eq!(commands(text), *expected, "{text}");
    }
}

#[test]
fn only_what_the_shell_replaces_is_marked() {
    let parsed = parse("srun -n$N '$A' \"x$B\" \\$C");
    let marks: Vec<_> = parsed.invocations[0].arguments.iter().map(|a| a.expands_from).collect();
    assert_eq!(marks, [None, Some(2), None, Some(1), None]);
}

#[test]
fn a_here_document_expands_unless_its_word_is_quoted() {
    let text = "a <<A\none\nA\nb <<- 'B'\ntwo\n\tB\nc <<C\nthree\n";
    let found: Vec<_> =
        parse(text).heredocs.into_iter().map(|h| (&text[h.body], h.expands)).collect();
    assert_eq!(found, [("one\n", true), ("two\n", false), ("three\n", true)]);
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let text = "a $(".repeat(50_000) + &")".repeat(50_000);
    assert_eq!(parse(&text).invocations.len(), 50_000);
}

proptest! {
    #![proptest_config(crate::seeded::config())]

    #[test]
    fn tokens_cover_any_text_and_never_cross_a_line(
        text in r#"(#SBATCH|#!|<<|EOF|\$\(|\$ |[-a2ü❯ \t\r\n\n"'`\\$<>(){}|&;#=@\[\]]){0,60}"#,
        console: bool,
    ) {
        let mut at = 0;
        for token in lex(&text, if console { ShellLabel::Console } else { ShellLabel::Script }) {
            let piece = &text[token.range.clone()];
            prop_assert!(token.range.start == at && !piece.is_empty());
            prop_assert_eq!(piece.contains('\n'), token.kind == Kind::Newline);
            at = token.range.end;
        }
        prop_assert_eq!(at, text.len());
        for argument in parse(&text).invocations.iter().flat_map(|i| &i.arguments) {
            prop_assert!(text.get(argument.range.clone()).is_some());
        }
    }
}
