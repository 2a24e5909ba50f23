"""Open a report in headless Chromium, as narrow as a phone."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE_WIDTH = 360

# Chromium's window has a least width, so the report goes into a frame.
PAGE = """<!DOCTYPE html><meta charset="utf-8"><script>
function look(frame) {
  const page = frame.contentDocument, images = [...page.images];
  document.title = JSON.stringify({
    sideways: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    fetched: frame.contentWindow.performance.getEntriesByType("resource").map(each => each.name),
    images: images.length,
    broken_images: images.filter(image => !image.naturalWidth || !image.alt).length,
    formulas: page.querySelectorAll("math").length,
    dead_links: [...page.querySelectorAll('a[href^="#"]')]
      .filter(link => !page.getElementById(link.getAttribute("href").slice(1))).length,
  });
}
</script><iframe onload="look(this)" width="%d" height="700" srcdoc="%s"></iframe>"""


def assert_reads_on_a_phone(report):
    assert report.stat().st_size < 10_000_000
    with TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(PAGE % (PHONE_WIDTH, html.escape(report.read_text())))
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ]
        flags += ["--disable-background-networking", "--disable-component-update"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [CHROMIUM, *flags, "--dump-dom", page.as_uri()]
        dom = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=120
        ).stdout
    seen = json.loads(html.unescape(re.search(r"<title>(.*?)</title>", dom)[1]))
    assert seen.pop("images") > 0
    assert seen.pop("formulas") > 0
    assert seen == {"sideways": 0, "fetched": [], "broken_images": 0, "dead_links": 0}
