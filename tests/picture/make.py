#!/usr/bin/env python3
"""Remakes the README's pictures from the real screen. It needs Git and tmux.

    make.py XRTUI dark > assets/screen.svg
    make.py XRTUI light > assets/screen-light.svg
"""

import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

COLUMNS, ROWS = 132, 24
CELL, LINE, MARGIN = 8.4, 18, 12
INKS = {"dark": ("#d8dce6", "#1b1f2a"), "light": ("#20242c", "#ffffff")}
REPOSITORY = pathlib.Path(__file__).resolve().parents[2]
# The steps to each of the two screens: the keys, and what shows when they have done their work.
SCENES = [
    [(["Down", "Down", "Down", "Right", "Up", "Up", "Up"], "Most called")],
    [(["Excerpt::window"], "References"), (["Enter", "Enter"], "enter follow"), (["j"] * 11 + ["l", "l"], "written")],
]


def capture(binary: str, theme: str) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        pathlib.Path(home, "config.toml").write_text(f'theme = "{theme}"\n')
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "XRTUI_CONFIG": f"{home}/config.toml"}

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-S", f"{home}/socket", *arguments]
            return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout

        def wait_for(shown: str) -> None:
            deadline = time.monotonic() + 20
            while shown not in (screen := tmux("capture-pane", "-p")) or "partial" in screen:
                if time.monotonic() > deadline:
                    sys.exit(f"the screen never showed {shown!r}:\n{screen}")

        subprocess.run(["git", "clone", "--quiet", str(REPOSITORY), f"{home}/xrtui"], check=True)
        tmux("new", "-d", "-x", str(COLUMNS), "-y", str(ROWS), os.path.abspath(binary), "-C", f"{home}/xrtui")
        try:
            screens = []
            for steps in SCENES:
                for keys, shown in steps:
                    wait_for("fresh")
                    tmux("send-keys", *keys)
                    wait_for(shown)
                time.sleep(1)  # Colours arrive after the text.
                screens.append(tmux("capture-pane", "-p", "-e", "-N"))
            return "\x1b[0m\n".join(screens)
        finally:
            tmux("kill-server")


def runs(screen: str) -> Iterator[tuple[int, int, str, dict[str, str]]]:
    """Yields the row, column, text and style of each run of cells."""
    style: dict[str, str] = {}
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m)?([^\x1b]*)", line):
            for code in re.findall(r"[34]8;2;\d+;\d+;\d+|\d+", codes):
                name, *values = code.split(";")
                if name in ("38", "48"):
                    style[name] = "#" + bytes(map(int, values[1:])).hex()
                elif name in ("39", "49"):
                    style.pop(name[0] + "8", None)
                else:
                    style = {} if name == "0" else {**style, name: ""}
            yield row, column, text, style
            column += len(text)


def picture(screen: str, theme: str) -> str:
    ink, paper = INKS[theme]
    width, height = COLUMNS * CELL + 2 * MARGIN, len(screen.splitlines()) * LINE + 2 * MARGIN
    parts = [f'<rect width="100%" height="100%" rx="8" fill="{paper}"/>']
    for row, column, text, style in runs(screen):
        x, y = MARGIN + column * CELL, MARGIN + row * LINE
        front, back = style.get("38", ink), style.get("48", paper)
        if "7" in style:
            front, back = back, front
        if back != paper and text:
            size = f'width="{len(text) * CELL + 0.5:.1f}" height="{LINE}"'
            parts.append(f'<rect x="{x:.1f}" y="{y}" {size} fill="{back}"/>')

        looks = ' font-weight="bold"' * ("1" in style) + ' font-style="italic"' * ("3" in style)
        for word in re.finditer(r"\S+( \S+)*", text):
            place = f'x="{x + word.start() * CELL:.1f}" y="{y + 14}" textLength="{len(word[0]) * CELL:.1f}"'
            parts.append(f'<text {place} fill="{front}"{looks}>{html.escape(word[0])}</text>')
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" {font}>', *parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    chosen = sys.argv[2] if sys.argv[2:] else "dark"
    print(picture(capture(sys.argv[1], chosen), chosen))
