//! The labels of languages, and the words of those that `program.rs` reads.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::Language::{C, Cpp, Json, Python};
use super::lines::Class;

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

/// The names that Pygments gives to languages, each with the labels that stand for it.
const TITLES: &[(&str, &str)] = &[
    ("Awk", "awk"),
    ("Bash", "bash sh shell zsh ksh"),
    ("Bash Session", "console shell-session"),
    ("Batchfile", "bat"),
    ("C", "c"),
    ("C++", "cpp"),
    ("CMake", "cmake"),
    ("CSS", "css"),
    ("CUDA", "cuda cu"),
    ("Diff", "diff"),
    ("Docker", "dockerfile"),
    ("Fortran", "f90"),
    ("FortranFixed", "f"),
    ("Go", "go"),
    ("Groovy", "groovy"),
    ("HTML", "html"),
    ("INI", "ini"),
    ("Java", "java"),
    ("JavaScript", "javascript js"),
    ("JSON", "json"),
    ("Julia", "julia"),
    ("Lua", "lua"),
    ("Makefile", "makefile"),
    ("Markdown", "markdown md"),
    ("Matlab", "matlab"),
    ("Perl", "perl"),
    ("PowerShell", "powershell"),
    ("Python", "python"),
    ("Python Console Session", "pycon"),
    ("R", "r"),
    ("Ruby", "ruby"),
    ("Rust", "rust"),
    ("Singularity", "singularity"),
    ("Slurm", "slurm sbatch"),
    ("SQL", "sql"),
    ("Tcl", "tcl"),
    ("Tcsh", "tcsh csh"),
    ("TeX", "tex latex"),
    ("Text Only", "text"),
    ("TOML", "toml"),
    ("TypeScript", "typescript ts"),
    ("XML", "xml"),
    ("YAML", "yaml"),
];

/// The name of the language that a label in lower case stands for, or else the label.
pub fn title_of(label: &str) -> &str {
    let find = |label| TITLES.iter().find(|(_, labels)| labels.split(' ').any(|it| it == label));
    find(label).or_else(|| find(canonical(label))).map_or(label, |(title, _)| title)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    C,
    Cpp,
    Json,
}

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

const WORDS: &[(&[Language], Class, &str)] = &[
    (&[Python], Class::KEYWORD, PYTHON_KEYWORDS),
    (&[Python], Class::BUILTIN, PYTHON_BUILTINS),
    (&[Python], Class::CONSTANT, "True False None"),
    (&[C, Cpp], Class::KEYWORD, C_KEYWORDS),
    (&[C, Cpp], Class::TYPE, C_TYPES),
    (&[C, Cpp], Class::CONSTANT, "true false NULL nullptr"),
    (&[Cpp], Class::KEYWORD, CPP_KEYWORDS),
    (&[Json], Class::CONSTANT, "true false null"),
];

/// The class of a reserved or built-in word.
pub fn class_of(word: &str, language: Language) -> Option<Class> {
    static CLASSES: LazyLock<FxHashMap<(Language, &str), Class>> = LazyLock::new(|| {
        let mut classes = FxHashMap::default();
        for &(languages, class, words) in WORDS {
            for &language in languages {
                classes.extend(words.split(' ').map(|word| ((language, word), class)));
            }
        }
        classes
    });
    let is_type = matches!(language, C | Cpp) && word.ends_with("_t");
    CLASSES.get(&(language, word)).copied().or(is_type.then_some(Class::TYPE))
}
