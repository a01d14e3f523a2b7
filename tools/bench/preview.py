"""From saving a file to being served it, and what the server costs meanwhile."""

import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import Command, row

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))
PAGE = "section-001/page-01"
SETTLED = '"settled":true'


@contextmanager
def serving(command: Command, folder: Path) -> Iterator[tuple[str, int]]:
    """Yield a server's address and process id, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    server = subprocess.Popen([*command, f"--port={port}"], cwd=folder, stdout=quiet, stderr=quiet)
    try:
        wait_for(f"http://127.0.0.1:{port}/{PAGE}/", "<html")
        yield f"http://127.0.0.1:{port}/", server.pid
    finally:
        server.terminate()
        server.wait()


def wait_for(url: str, *words: str) -> None:
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        try:
            with LOCAL.open(url) as response:
                page = response.read().decode()
            if all(word in page for word in words):
                return
        except OSError:
            pass  # not listening yet
        time.sleep(0.004)
    sys.exit(f"{url} did not show {words}")


def latency(file: Path, edit: Callable[[str, int], str], shown: Callable[[int], None]) -> float:
    """Return the median milliseconds from a write until `shown` returns."""
    original, times = file.read_text("utf-8"), []
    for number in range(7):
        time.sleep(1 + 0.137 * number)  # uneven, so as not to fall in step with a timer
        start = time.perf_counter()
        file.write_text(edit(original, number), "utf-8")
        shown(number)
        times.append(1000 * (time.perf_counter() - start))
    file.write_text(original, "utf-8")
    return statistics.median(times)


def page_latency(folder: Path, url: str) -> float:
    return latency(
        folder / f"content/{PAGE}.md",
        lambda text, number: f"{text}\nedit{number}x\n",
        lambda number: wait_for(f"{url}{PAGE}/", f"edit{number}x"),
    )


def spec_latency(folder: Path, url: str, *words: str) -> float:
    """Each edit makes a stated figure wrong in a new way, and changes a limit on the page."""

    def edit(text: str, number: int) -> str:
        text = text.replace("gpus = 32", f"gpus = 9{number}")
        return text.replace('"30 minutes"', f'"4{number} minutes"')

    def shown(number: int) -> None:
        wait_for(f"{url}birch/", f"4{number} minutes", f"gpus = 9{number}", *words)

    return latency(folder / "content/birch/cluster.toml", edit, shown)


def compare(ours: Path, corpus: Path, hugo: str, hugo_site: Path, pages: int) -> None:
    with serving([hugo, "server", "--renderToMemory"], hugo_site) as (url, _):
        peer = page_latency(hugo_site, url)
    with serving([ours, "serve"], corpus) as (url, _):
        wait_for(f"{url}birch/", SETTLED)
        for work, time_taken in [
            ("a page to serving it", page_latency(corpus, url)),
            ("a spec to its page and findings", spec_latency(corpus, url)),
            ("a spec to every page's findings", spec_latency(corpus, url, SETTLED)),
        ]:
            work = f"Saving {work}, {pages:,} pages"
            row(work, f"{time_taken:.0f} ms", f"Hugo {peer:.0f} ms", f"{peer / time_taken:.1f}×")


def endurance(ours: Path, corpus: Path) -> None:
    file = corpus / f"content/{PAGE}.md"
    original, resident = file.read_text("utf-8"), {}
    with serving([ours, "serve"], corpus) as (url, pid):
        for number in range(1, 1001):
            file.write_text(f"{original}\n```python\nedit{number}x = 1\n```\n", "utf-8")
            wait_for(f"{url}{PAGE}/", f"edit{number}x", SETTLED)
            if number in (100, 1000):
                time.sleep(2)
                status = Path(f"/proc/{pid}/status").read_text()
                resident[number] = int(status.split("VmRSS:")[1].split()[0]) / 1024

        def ticks() -> int:
            return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

        before = ticks()
        time.sleep(10)
        idle = ticks() - before
    file.write_text(original, "utf-8")
    after, earlier = resident[1000], resident[100]
    work = "Memory after 1,000 edits"
    row(work, f"{after:.0f} MB", f"after 100: {earlier:.0f} MB", f"{after / earlier:.2f}")
    row("CPU in 10 idle seconds", f"{idle} clock ticks")
