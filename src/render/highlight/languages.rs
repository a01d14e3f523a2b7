//! The labels of languages, and the words of those that [`super::program`] reads.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lines::Class;
use super::program::{ProgramSyntax, Strings};

/// The one name for a fence's label, which is in lower case.
pub fn canonical(label: &str) -> &str {
    match label {
        "py" | "python3" | "py3" | "pycon" | "ipython" | "easyconfig" | "snakemake" => "python",
        "h" | "opencl" => "c",
        "c++" | "cc" | "cxx" | "hpp" | "cu" | "cuda" | "hip" | "sycl" => "cpp",
        "jsonc" | "json5" | "jsonl" => "json",
        "yml" => "yaml",
        "cfg" | "conf" | "config" | "dosini" | "systemd" => "ini",
        "txt" | "none" | "plain" | "plaintext" | "output" | "raw" | "nohighlight" => "text",
        "jl" | "julia-repl" | "jlcon" => "julia",
        "octave" => "matlab",
        "rconsole" | "splus" => "r",
        "fortran" | "f95" | "f03" | "f08" => "f90",
        "fortranfixed" | "f77" => "f",
        "docker" | "containerfile" => "dockerfile",
        "make" | "mf" => "makefile",
        "pwsh" | "posh" | "ps1con" | "pwsh-session" => "powershell",
        "batch" | "dosbatch" | "winbatch" => "bat",
        "nextflow" => "groovy",
        "modulefile" => "tcl",
        "mysql" | "postgres" | "postgresql" | "psql" | "sqlite" => "sql",
        "udiff" => "diff",
        "ssh" | "sshconfig" | "ssh-config" => "ssh_config",
        "golang" => "go",
        "jinja" => "jinja2",
        other => other,
    }
}

pub fn program(language: &str) -> Option<&'static ProgramSyntax> {
    match language {
        "python" => Some(&PYTHON),
        "c" => Some(&C),
        "cpp" => Some(&ProgramSyntax { word: cpp_word, ..C }),
        "json" => Some(&ProgramSyntax { word: json_word, directive: None, keys: true, ..C }),
        _ => None,
    }
}

const PYTHON: ProgramSyntax = ProgramSyntax {
    line_comment: "#",
    block_comments: false,
    strings: Strings::Python,
    directive: Some('@'),
    keys: false,
    word: python_word,
};

const C: ProgramSyntax = ProgramSyntax {
    line_comment: "//",
    block_comments: true,
    strings: Strings::C,
    directive: Some('#'),
    keys: false,
    word: c_word,
};

const PYTHON_KEYWORDS: &str = "\
    and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield";

const PYTHON_BUILTINS: &str = "\
    abs all any bool bytes callable chr complex dict dir divmod enumerate eval exec filter float \
    format frozenset getattr hasattr hash hex input int isinstance issubclass iter len list map \
    max min next object open ord pow print range repr reversed round self set setattr slice sorted \
    str sum super tuple type vars zip";

const C_KEYWORDS: &str = "\
    alignas alignof asm break case const constexpr continue default do else enum extern for goto \
    if inline register restrict return sizeof static static_assert struct switch thread_local \
    typedef typeof union volatile while";

const C_TYPES: &str = "\
    auto bool char double float int long short signed unsigned void FILE _Bool _Complex";

const CPP_KEYWORDS: &str = "\
    catch class co_await co_return co_yield concept const_cast consteval constinit decltype delete \
    dynamic_cast explicit export final friend mutable namespace new noexcept operator override \
    private protected public reinterpret_cast requires static_cast template this throw try typeid \
    typename using virtual __constant__ __device__ __global__ __host__ __managed__ __restrict__ \
    __shared__";

type Words = LazyLock<FxHashMap<&'static str, Class>>;

fn words(lists: &[(Class, &'static str)]) -> FxHashMap<&'static str, Class> {
    lists.iter().flat_map(|&(class, list)| list.split(' ').map(move |word| (word, class))).collect()
}

fn python_word(word: &str) -> Option<Class> {
    static WORDS: Words = LazyLock::new(|| {
        words(&[
            (Class::Keyword, PYTHON_KEYWORDS),
            (Class::Builtin, PYTHON_BUILTINS),
            (Class::Constant, "True False None"),
        ])
    });
    WORDS.get(word).copied()
}

fn c_word(word: &str) -> Option<Class> {
    static WORDS: Words = LazyLock::new(|| {
        words(&[
            (Class::Keyword, C_KEYWORDS),
            (Class::Type, C_TYPES),
            (Class::Constant, "true false NULL nullptr"),
        ])
    });
    WORDS.get(word).copied().or(word.ends_with("_t").then_some(Class::Type))
}

fn cpp_word(word: &str) -> Option<Class> {
    static WORDS: Words = LazyLock::new(|| words(&[(Class::Keyword, CPP_KEYWORDS)]));
    WORDS.get(word).copied().or_else(|| c_word(word))
}

fn json_word(word: &str) -> Option<Class> {
    matches!(word, "true" | "false" | "null").then_some(Class::Constant)
}
