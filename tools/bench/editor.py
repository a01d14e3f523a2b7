"""From an edit in an editor to its findings, as `clusterdoc lsp` publishes them."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import row

EDITS = 100
PAGE = "content/section-001/page-01.md"
SPEC = "content/birch/cluster.toml"
SCRIPT = "content/birch/job.sh"
Message = dict[str, Any]
# Gives a file's text after an edit, and words that only the findings of that text have.
Edit = Callable[[str, int], tuple[str, str]]


class Editor:
    def __init__(self, ours: Path, root: Path) -> None:
        pipe = subprocess.PIPE
        self.server = subprocess.Popen([ours, "lsp"], stdin=pipe, stdout=pipe)
        self.root, self.version = root, 0
        self.send("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=1)
        self.receive()
        self.send("initialized", {})

    def send(self, method: str, params: Message | None, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Message:
        assert self.server.stdout
        header = self.server.stdout.readline() or sys.exit("the language server has stopped")
        self.server.stdout.readline()
        message: Message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
        return message

    def type(self, path: str, text: str, *, is_open: bool = True) -> str:
        """Give a file a text, and return the first findings that come for it."""
        self.version += 1
        item = {"uri": (self.root / path).as_uri(), "version": self.version}
        if is_open:
            changes = [{"text": text}]
            self.send("textDocument/didChange", {"textDocument": item, "contentChanges": changes})
        else:
            opened = {**item, "languageId": "", "text": text}
            self.send("textDocument/didOpen", {"textDocument": opened})
        while not item.items() <= (params := self.receive().get("params", {})).items():
            pass
        return json.dumps(params["diagnostics"])

    def close(self) -> None:
        self.send("shutdown", None, id=2)
        self.send("exit", None)
        self.server.communicate()


def in_text(text: str, number: int) -> tuple[str, str]:
    return f"{text}\n[A link](gone{number}.md)\n", f"gone{number}.md"


def in_heading(text: str, number: int) -> tuple[str, str]:
    return f"{text}\n## Part {number}\n\n[A link](#gone{number})\n", f"#gone{number}`"


def in_spec(text: str, number: int) -> tuple[str, str]:
    """Every other text is not TOML, as while a value is half typed."""
    if number % 2:
        return text.replace('"30 minutes"', '"30 minutes'), "syntax"
    return text.replace("gpus = 32", f"gpus = {100 + number}"), str(100 + number)


def in_script(text: str, number: int) -> tuple[str, str]:
    return text.replace("debug", f"gone{number}"), f"gone{number}`"


def latencies(editor: Editor, path: str, original: str, edit: Edit) -> list[float]:
    times = []
    for number in range(EDITS):
        # Pauses of every length, so that edits meet each phase of the check of the whole site.
        time.sleep(0.03 + number * 0.037 % 0.4)
        text, words = edit(original, number)
        start = time.perf_counter()
        findings = editor.type(path, text)
        times.append(1000 * (time.perf_counter() - start))
        if words not in findings:
            sys.exit(f"the findings of {path} lack {words}: {findings}")
    editor.type(path, original)
    time.sleep(2)
    return times


def typing(ours: Path, corpus: Path, pages: int) -> None:
    texts = {path: (corpus / path).read_text("utf-8") for path in (PAGE, SPEC)}
    texts[SCRIPT] = "#!/bin/bash\n#SBATCH --partition=debug\n#SBATCH --time=10\nsrun ./model\n"
    start = time.perf_counter()
    editor = Editor(ours, corpus)
    try:
        for path, text in texts.items():
            editor.type(path, text, is_open=False)
            if path == PAGE:
                first = 1000 * (time.perf_counter() - start)
                row(
                    f"Starting the language server to its findings, {pages:,} pages",
                    f"{first:.0f} ms",
                )
        for what, path, edit in [
            ("a page's text", PAGE, in_text),
            ("a heading", PAGE, in_heading),
            ("a spec", SPEC, in_spec),
            ("a batch script", SCRIPT, in_script),
        ]:
            times = latencies(editor, path, texts[path], edit)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            figures = f"median {median:.1f} ms, 95th percentile {slow:.1f} ms"
            row(f"Editing {what} to its findings, {pages:,} pages", figures)
    finally:
        editor.close()
