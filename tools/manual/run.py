#!/usr/bin/env python3
"""Run the commands of the manual, and compare their exit status and output with what it shows.

The tutorial runs first, in a home folder of its own. Each other page starts from a fresh copy of
what the tutorial leaves. Every call of clusterdoc is also parsed by the binary, even where it
cannot be run. Needs git, lychee and typos on PATH.
"""

import argparse
import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import urllib.request
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import blocks
from blocks import Command, Edit, PageError, Skipped

REPOSITORY = Path(__file__).resolve().parents[2]
DOCS = REPOSITORY / "docs"
TUTORIAL = DOCS / "tutorial.md"
STAND_INS = Path(__file__).resolve().parent / "stand-ins"
# The tests in tests/cli run these pages, so their calls are only parsed here.
TESTED_ELSEWHERE = {"nightly.md", "rules.md"}
# What a page may use of a clone, which is ~/clusterdoc.
CLONED = ["examples", "content", "site.toml", "tests/fixtures/birch"]
PATIENCE = 120


@dataclass
class Shell:
    """Runs one command at a time, and keeps the folder and variables from one to the next."""

    folder: Path
    variables: dict[str, str]

    def run(self, command: Command) -> None:
        if re.match(r"clusterdoc serve\b", command.text):
            status, output = 0, self.serve(command)
        else:
            status, output = self.finish(command)
        if status != command.status:
            problem = f"exits with {status}, not {command.status}"
        elif command.shown and not matches(command.shown, output):
            problem = "prints something else than the page shows"
        else:
            return
        raise PageError(command.line, f"`{command.text}` {problem}:\n{output}")

    def finish(self, command: Command) -> tuple[int, str]:
        with tempfile.NamedTemporaryFile() as state:
            script = f"set -o pipefail; trap 'env -0 >{shlex.quote(state.name)}' EXIT\n"
            with self.start(script + command.text, subprocess.STDOUT) as process:
                try:
                    output, _ = process.communicate(timeout=PATIENCE)
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)
                    raise PageError(command.line, f"`{command.text}` does not end") from None
            pairs = state.read().decode().split("\0")[:-1]
        self.variables = dict(pair.split("=", 1) for pair in pairs)
        self.folder = Path(self.variables["PWD"])
        return process.returncode, output

    def serve(self, command: Command) -> str:
        """Starts a preview, fetches the address that it prints, and stops it."""
        with self.start("exec " + command.text, subprocess.DEVNULL) as process:
            try:
                assert process.stdout
                ready, _, _ = select.select([process.stdout], [], [], PATIENCE)
                address = process.stdout.readline() if ready else ""
                if not address.startswith("http://127.0.0.1:"):
                    raise PageError(command.line, f"`{command.text}` prints no local address")
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                direct.open(address.strip(), timeout=PATIENCE).close()
            except OSError as error:
                raise PageError(command.line, f"the preview does not answer: {error}") from None
            finally:
                process.terminate()
        return address

    def start(self, script: str, errors: int) -> subprocess.Popen[str]:
        return subprocess.Popen(
            ["bash", "-c", script],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        )

    def edit(self, edit: Edit) -> None:
        path = self.folder / edit.path
        text = path.read_text() if path.exists() else ""
        if not edit.old:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + edit.new)
        elif (count := f"\n{text}".count(f"\n{edit.old}")) == 1:
            path.write_text(f"\n{text}".replace(f"\n{edit.old}", f"\n{edit.new}")[1:])
        else:
            raise PageError(edit.line, f"{edit.path} has these lines {count} times, not once")


def matches(shown: list[str], output: str) -> bool:
    """A line of `...` stands for any lines, and `...` within a line for any text in it."""
    pattern = "".join(
        r"(?:.*\n)*"
        if line.strip() in ("...", "…")
        else ".*".join(map(re.escape, re.split(r"\.\.\.|…", line.rstrip()))) + r"\n"
        for line in shown
    )
    printed = "".join(line.rstrip() + "\n" for line in output.strip("\n").splitlines())
    return re.fullmatch(pattern, printed) is not None


def new_home(home: Path, binary: Path) -> Shell:
    """A home folder with a clone in it, and a shell in that clone."""
    clone = home / "clusterdoc"
    for name in CLONED:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
        copy(REPOSITORY / name, clone / name)
    (home / "bin").mkdir()
    (home / "bin" / "clusterdoc").symlink_to(binary)
    (home / ".gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.org\n")
    path = os.pathsep.join([str(home / "bin"), str(STAND_INS), os.environ["PATH"]])
    return Shell(clone, {"HOME": str(home), "PATH": path, "LC_ALL": "C.UTF-8", "BROWSER": "true"})


def follow(page: Path, shell: Shell, counts: Counter[str]) -> Iterator[PageError]:
    """Does what the page says, up to the first step that fails."""
    try:
        for step in blocks.steps(page.read_text()):
            if isinstance(step, Skipped):
                print(f"{page.name}:{step.line}: not run, as {step.reason}")
                counts["blocks not run"] += 1
            elif isinstance(step, Edit):
                shell.edit(step)
                counts["edits made"] += 1
            else:
                shell.run(step)
                counts["commands run"] += 1
                counts["outputs compared"] += bool(step.shown)
                stood_in = any(stand_in.name in step.text for stand_in in STAND_INS.iterdir())
                counts["run with a stand-in"] += stood_in
    except PageError as error:
        yield error


def ask(binary: Path, arguments: list[str]) -> str:
    """What the binary says in an empty folder, where there is no site to work on."""
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            [binary, *arguments],
            cwd=empty,
            env={"HOME": empty},
            input="",
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
    return done.stdout + done.stderr


def subcommands(binary: Path, command: list[str]) -> list[str]:
    listing = ask(binary, [*command, "--help"]).partition("Commands:\n")[2].partition("\n\n")[0]
    return [name for name in re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE) if name != "help"]


def parse(page: Path, binary: Path, counts: Counter[str]) -> Iterator[PageError]:
    for call in blocks.calls(page.read_text(), subcommands(binary, [])):
        # `--help` ends the parsing, so a mention may leave out what the command requires.
        words = blocks.words(call)
        said = ask(binary, words if call.whole or "help" in words else [*words, "--help"])
        counts["calls parsed"] += 1
        names_option = not call.whole and said.startswith("error: a value is required")
        if said.startswith("error:") and "try '--help'" in said and not names_option:
            yield PageError(call.line, f"`clusterdoc {call.arguments}` is refused:\n{said}")


def undocumented(binary: Path, command: list[str]) -> Iterator[str]:
    """The commands and options that the reference of commands lacks."""
    reference = (DOCS / "commands.md").read_text()
    options = re.findall(r"^ {6}(--[a-z-]+)", ask(binary, [*command, "--help"]), re.MULTILINE)
    for name in [*command[-1:], *options]:
        if not re.search(rf"[` \[]{name}[` \]]", reference):
            yield name
    for name in subcommands(binary, command):
        yield from undocumented(binary, [*command, name])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("pages", type=Path, nargs="*", help="by default, all of docs/")
    options = parser.parse_args()
    binary = options.binary.resolve(strict=True)
    pages = [page.resolve(strict=True) for page in options.pages] or sorted(DOCS.glob("*.md"))
    counts: Counter[str] = Counter()

    def report(page: Path, errors: Iterator[PageError]) -> None:
        for error in errors:
            print(f"{os.path.relpath(page)}:{error.line}: error: {error}")
            counts["failures"] += 1

    with tempfile.TemporaryDirectory() as scratch:
        home, saved = Path(scratch, "home"), Path(scratch, "saved")
        shell = new_home(home, binary)
        report(TUTORIAL, follow(TUTORIAL, shell, counts))
        if counts["failures"]:
            return 1
        home.rename(saved)
        for page in pages:
            report(page, parse(page, binary, counts))
            if page != TUTORIAL and page.name not in TESTED_ELSEWHERE:
                shutil.copytree(saved, home, symlinks=True)
                report(page, follow(page, Shell(shell.folder, shell.variables), counts))
                shutil.rmtree(home)
    if not options.pages:
        report(REPOSITORY / "README.md", parse(REPOSITORY / "README.md", binary, counts))
    missing = sorted(set(undocumented(binary, [])))
    report(DOCS / "commands.md", (PageError(1, f"`{name}` is missing") for name in missing))
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return 1 if counts["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
