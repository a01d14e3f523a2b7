//! Whether a line reads like a command, for the lines that no prompt settles.

use super::scan;

/// Commands that start jobs or prepare for them. Hardly any program prints a line that starts so.
#[rustfmt::skip]
const JOB_COMMANDS: &[&str] = &[
    "bsub", "cd", "export", "make", "ml", "module", "mpiexec", "mpirun", "qsub", "salloc", "sbatch",
    "source", "srun", "ssh", "sudo",
];

/// Commands that only root runs, and whose names start no sentence.
#[rustfmt::skip]
const ROOT_COMMANDS: &[&str] = &[
    "apk", "apt", "apt-get", "chown", "dnf", "dpkg", "firewall-cmd", "groupadd", "modprobe",
    "pacman", "rpm", "sacctmgr", "sysctl", "systemctl", "umount", "useradd", "usermod", "yum",
    "zypper",
];

/// Commands that print nothing if all goes well.
#[rustfmt::skip]
const SILENT_COMMANDS: &[&str] = &[
    "cd", "chmod", "cp", "export", "ln", "mkdir", "mv", "rm", "setenv", "source", "touch", "ulimit",
    "unset",
];

/// Commands whose output is the text of a file, and so may look like anything.
#[rustfmt::skip]
const FILE_VIEWERS: &[&str] = &[
    "bat", "cat", "crontab", "diff", "grep", "head", "history", "less", "more", "sed", "tail",
    "type", "zcat",
];

#[rustfmt::skip]
const OTHER_COMMANDS: &[&str] = &[
    "apptainer", "awk", "bash", "bjobs", "bkill", "cc", "cmake", "conda", "curl", "df", "docker",
    "du", "eb", "echo", "find", "ftn", "g++", "gcc", "gfortran", "git", "hostname", "icc", "id",
    "ifort", "julia", "ls", "mamba", "man", "matlab", "mount", "mpicc", "mpif90", "nano", "nvcc",
    "nvidia-smi", "pip", "pip3", "podman", "pwd", "python", "python3", "qdel", "qstat", "quota",
    "rsync", "sacct", "scancel", "scontrol", "scp", "seff", "sftp", "sh", "sinfo", "singularity",
    "spack", "squeue", "ssh-keygen", "tar", "unzip", "vi", "vim", "wget", "which", "whoami",
];

/// Options, without their dashes, with which a program prints its own name or what it would run.
const ABOUT_ITSELF: &[&str] = &["V", "help", "show", "showme", "v", "version"];

/// Words that show a line to be a sentence.
#[rustfmt::skip]
const ENGLISH_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "be", "by", "for", "from", "if", "is", "it", "not", "of", "that",
    "the", "this", "to", "was", "we", "when", "will", "with", "your",
];

/// How much a line looks like a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// A sentence, a message or a row of a table.
    No,
    /// It starts with a word that could be the name of a program.
    Maybe,
    Sure,
}

/// What a command is known to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Prints {
    Nothing,
    File,
    /// The lines after it are typed into it, as for `python` or `cat > file`.
    Dialogue,
    /// Its output may start with the name of a program, as that of `make` and `gcc --version` does.
    Programs,
    #[default]
    Anything,
}

fn program(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or("")
}

pub(super) fn is_known(line: &str) -> bool {
    let name = program(line);
    [JOB_COMMANDS, ROOT_COMMANDS, SILENT_COMMANDS, FILE_VIEWERS, OTHER_COMMANDS]
        .iter()
        .any(|list| list.contains(&name))
}

pub(super) fn is_job_command(line: &str) -> bool {
    JOB_COMMANDS.contains(&program(line))
}

/// Whether a line starts as the later line of a command does: `--prefix=/opt` or `-n 2`.
pub(super) fn is_option(line: &str) -> bool {
    matches!(program(line).as_bytes(), [b'-', b'-', letter, ..] | [b'-', letter] if letter.is_ascii_alphabetic())
}

pub(super) fn is_root_command(line: &str) -> bool {
    ROOT_COMMANDS.contains(&program(line))
}

pub(super) fn of(line: &str) -> Likeness {
    let code = line.split(" #").next().unwrap_or(line).trim_end();
    let unquoted = code.split(['"', '\'']).next().unwrap_or(code);
    let name = program(code);
    if scan::assignment(name).is_some() || code.ends_with("; do") || code.ends_with("; then") {
        return Likeness::Sure;
    }
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase() || "./~$".contains(c))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._/~+-${}".contains(c))
        && name.contains(char::is_alphabetic);
    let has_option = unquoted.split_whitespace().any(|word| {
        word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
    });
    let is_sentence = unquoted.split_whitespace().any(|word| ENGLISH_WORDS.contains(&word))
        && name != "echo"
        && !name.starts_with("./")
        && !has_option;
    if !is_name || is_sentence {
        Likeness::No
    } else if is_known(code) || name.starts_with("./") || has_option {
        Likeness::Sure
    } else if unquoted.contains("   ") || unquoted.contains(": ") || code.ends_with(':') {
        Likeness::No
    } else {
        Likeness::Maybe
    }
}

/// Whether a line is a statement of a language such as MATLAB or R, and so nothing's output.
pub(super) fn is_statement(line: &str) -> bool {
    let line = line.trim();
    let is_call = line.ends_with(')') && program(line).find('(').is_some_and(|at| at > 0);
    is_call || line.ends_with(';') || matches!(line.split(' ').nth(1), Some("=" | "<-"))
}

pub(super) fn prints(command: &str) -> Prints {
    let last = command.rsplit(['&', ';']).next().unwrap_or(command);
    let words: Vec<&str> = last.split_whitespace().take_while(|w| !w.starts_with('#')).collect();
    match words[..] {
        ["cat", first, ..] if first.starts_with('>') && !command.contains("<<") => Prints::Dialogue,
        ["python" | "python3" | "ipython" | "R" | "julia" | "octave"] => Prints::Dialogue,
        ["matlab", ..] if !words.contains(&"-batch") && !words.contains(&"-r") => Prints::Dialogue,
        ["module" | "ml", "show" | "display", ..] => Prints::File,
        ["module" | "ml", "load" | "purge" | "use" | "unload" | "add", ..]
        | ["conda", "activate", ..] => Prints::Nothing,
        [name, ..] if FILE_VIEWERS.contains(&name) => Prints::File,
        [name, ..] if SILENT_COMMANDS.contains(&name) => Prints::Nothing,
        [name] if scan::assignment(name).is_some() => Prints::Nothing,
        ["make" | "ls" | "echo" | "rpm", ..] => Prints::Programs,
        _ if words.iter().any(|word| ABOUT_ITSELF.contains(&word.trim_start_matches('-'))) => {
            Prints::Programs
        }
        _ => Prints::Anything,
    }
}
