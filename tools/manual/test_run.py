"""A manual that is wrong must fail: `python3 -m unittest discover -s tools/manual`."""

import os
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import blocks
import run


def failures(text: str) -> list[int]:
    """The lines at which a page with this text fails."""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text(text)
        shell = run.Shell(Path(folder), {"PATH": os.environ["PATH"]})
        return [error.line for error in run.follow(page, shell, Counter())]


class Pages(unittest.TestCase):
    def test_exit_status(self) -> None:
        self.assertEqual(failures("```sh\ntrue\nfalse\n```\n"), [3])
        self.assertEqual(failures("```sh\nfalse | cat\n```\n"), [2])
        self.assertEqual(failures("```sh\nfalse # exits with 1\n```\n"), [])
        self.assertEqual(failures("```sh\ntrue # exits with 1\n```\n"), [2])

    def test_output(self) -> None:
        for shown, lines in [("1\n2\n3", []), ("...\n3", []), ("1\n2", [2]), ("...\n4\n...", [2])]:
            self.assertEqual(failures(f"```console\n$ seq 3\n{shown}\n```\n"), lines, shown)

    def test_folder_and_variables_are_kept(self) -> None:
        page = "```sh\nmkdir a\ncd a\nexport B=c\n```\n```console\n$ echo $PWD $B\n.../a c\n```\n"
        self.assertEqual(failures(page), [])

    def test_edits(self) -> None:
        start = "```sh\ncat > a <<END\n1\n2\nEND\n```\n"
        edit = '```diff title="a"\n 1\n-2\n+3\n```\n'
        self.assertEqual(failures(start + edit + "```console\n$ cat a\n1\n3\n```\n"), [])
        self.assertEqual(failures(start + edit + edit), [12])

    def test_only_marked_and_quoted_blocks_are_left_out(self) -> None:
        block = "```sh\nfalse\n```\n"
        self.assertEqual(failures("<!-- test: skip, as it fails -->\n" + block), [])
        self.assertEqual(failures("<!-- test: skip -->\n" + block), [1])
        self.assertEqual(failures(f"````markdown\n{block}````\n{block}"), [7])

    def test_calls(self) -> None:
        page = (
            "Run `check --since REV` or `clusterdoc serve [--port N]`.\n"
            '```yaml\n- run: clusterdoc build --out "$A b" 2>log && clusterdoc lsp # c\n```\n'
        )
        self.assertEqual(
            [blocks.words(call) for call in blocks.calls(page, ["check"])],
            [
                ["build", "--out", "$A b"],
                ["lsp"],
                ["check", "--since", "REV"],
                ["serve", "--port", "0"],
            ],
        )
