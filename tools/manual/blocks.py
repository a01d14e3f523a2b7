"""Read the steps of a page of the manual: the commands that it shows, and the edits between them.

CONTRIBUTING.md says how a page writes them.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

FENCE = re.compile(
    r"^(?:<!-- test: (?P<mark>[^\n]*) -->\n+)?"
    r"(?P<indent> *)(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<body>.*?)^ *(?P=fence)`* *$",
    re.MULTILINE | re.DOTALL,
)
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
STATUS = re.compile(r"\s+# exits with (\d+)\b.*$")
HERE_DOCUMENT = re.compile(r"<<-?\s*['\"]?(\w+)['\"]?")
# The command at the start of a line, of a step in YAML, or of a part of a shell's list.
CALL = re.compile(r"(?:^\s*(?:\$ |- (?:run: )?|run: )?|&& |\|\| |; |\| )clusterdoc +(?=[-a-z])(.*)")


class PageError(Exception):
    """A block that is not written as this module expects."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Command:
    line: int
    text: str
    shown: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        said = STATUS.search(self.text)
        return int(said[1]) if said else 0


@dataclass
class Edit:
    """Replaces `old` in a file, or adds to its end if `old` is empty."""

    line: int
    path: str
    old: str
    new: str


@dataclass
class Skipped:
    line: int
    reason: str


@dataclass
class Call:
    """The arguments of clusterdoc. One in a sentence need not be `whole`."""

    line: int
    arguments: str
    whole: bool


Step = Command | Edit | Skipped


def line_at(page: str, offset: int) -> int:
    return page.count("\n", 0, offset) + 1


def lines_of(block: re.Match[str]) -> list[tuple[int, str]]:
    lines = [line.removeprefix(block["indent"]) for line in block["body"].splitlines()]
    return list(enumerate(lines, line_at(block.string, block.start("body"))))


def steps(page: str) -> Iterator[Step]:
    for block in FENCE.finditer(page):
        line, mark, lines = line_at(page, block.start()), block["mark"] or "", lines_of(block)
        if mark.startswith("skip, as "):
            yield Skipped(line, mark.removeprefix("skip, as "))
            continue
        if mark.startswith("first "):
            yield Command(line, mark.removeprefix("first "))
        elif mark:
            raise PageError(line, "a test's comment starts with `skip, as` or `first`")
        language = block["info"].strip().partition(" ")[0]
        title = re.search(r'title="([^"]+)"', block["info"])
        # A block of bash is a job script, unless it calls clusterdoc.
        calls = any(CALL.search(text) for _, text in lines)
        if language in ("sh", "shell", "console") or (language == "bash" and calls):
            yield from commands(lines, "$ " if language == "console" else "")
        elif language == "diff" and title:
            old, new = (
                "".join(text[1:] + "\n" for _, text in lines if not text.startswith(other))
                for other in "+-"
            )
            yield Edit(line, title[1], old, new)


def commands(lines: list[tuple[int, str]], prompt: str) -> list[Command]:
    found: list[Command] = []
    for number, text in lines:
        if found and is_unfinished(found[-1].text):
            found[-1].text += "\n" + text
        elif text.startswith(prompt):
            if text.strip() and not text.startswith("#"):
                found.append(Command(number, text.removeprefix(prompt)))
        elif found:
            found[-1].shown.append(text)
        else:
            raise PageError(number, "this output follows no command")
    return found


def is_unfinished(command: str) -> bool:
    document = HERE_DOCUMENT.search(command)
    return command.endswith("\\") or bool(document and document[1] not in command.splitlines())


def calls(page: str, subcommands: list[str]) -> Iterator[Call]:
    """Every call of clusterdoc, in blocks of any language and in sentences."""
    for block in FENCE.finditer(page):
        text = "\n".join(text for _, text in lines_of(block)).replace("\\\n", " ")
        for line in text.splitlines():
            while call := CALL.search(line):
                yield Call(line_at(page, block.start()), call[1], whole=True)
                line = call[1]
    prose = FENCE.sub(lambda block: "\n" * block[0].count("\n"), page)
    names = "|".join(subcommands)
    mention = re.compile(rf"clusterdoc ([-a-z].*)|((?:{names})(?: [a-z]+)? \[?--.*)")
    for span in CODE_SPAN.finditer(prose):
        if call := mention.fullmatch(span[2]):
            yield Call(line_at(prose, span.start()), call[1] or call[2], whole=False)


def words(call: Call) -> list[str]:
    """The words that the shell would hand to clusterdoc, with a value for each placeholder."""
    text = re.sub(r"[<$]\([^)]*\)", "FILE", call.arguments)
    text = re.sub(r'(?<=--base-url )"\$[^"]*"', "https://example.org/", text)
    text = re.sub(r"\s\d>", " >", text)
    if not call.whole:
        text = re.sub(r"[\[\]]", "", text)
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    values = {"N": "0", "PORT": "0", "SHELL": "bash", "FORMAT": "json", "COMMAND": "check"}
    found = []
    for word in lexer:
        if word and set(word) <= set(lexer.punctuation_chars):
            break
        found.append(values.get(word, word))
    return found
