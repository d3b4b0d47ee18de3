"""Make .venv with a Python for which the pinned libraries have wheels.

python3 -m tools.environment [--this]

Any Python 3 can run this, since it uses the standard library alone.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from tools import ROOT

VERSIONS = ["3.15", "3.14", "3.13"]
DESCRIBE = (
    "import platform, sys; "
    "print('%d.%d' % sys.version_info[:2], sys.platform, platform.machine(), "
    "sys.base_prefix, sep='\\n')"
)


def describe(python: list[str]) -> list[str]:
    """Give a Python's version, system, processor and home; nothing if it is broken."""
    try:
        result = subprocess.run([*python, "-c", DESCRIBE], capture_output=True)
    except OSError:
        return []
    return [] if result.returncode else result.stdout.decode("latin-1").splitlines()


def is_supported(description: list[str]) -> bool:
    """Say whether the requirements install there without a compiler."""
    # numba's last release for Intel Macs came before Python 3.14.
    versions = ["3.13"] if description[1:3] == ["darwin", "x86_64"] else VERSIONS
    return bool(description) and description[0] in versions


def candidates() -> list[list[str]]:
    """List the commands that may start a Python, with the present one first."""
    names = [[f"python{version}"] for version in VERSIONS]
    names += [["py", f"-{version}"] for version in VERSIONS]  # Windows
    return [[sys.executable], *(name for name in names if shutil.which(name[0]))]


def prepare(folder: Path, chosen: list[str] | None = None) -> None:
    """Make the environment, unless there is a sound one on the chosen Python."""
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    present = describe([str(scripts / "python")]) if any(scripts.glob("pip*")) else []
    if is_supported(present) and (not chosen or describe(chosen) == present):
        return
    choices = [chosen] if chosen else candidates()
    python = next((each for each in choices if is_supported(describe(each))), None)
    if python is None:
        sys.exit(
            f"This needs Python {VERSIONS[-1]} to {VERSIONS[0]} (on an Intel Mac, "
            f"3.13), and found {' '.join(describe(choices[0])[:1])}. Install "
            "one of those, then run this again, or name it: make PYTHON=python3.13"
        )
    print(f"Making a new {folder.name} with Python {describe(python)[0]}", flush=True)
    if subprocess.run([*python, "-m", "venv", "--clear", str(folder)]).returncode:
        sys.exit(f"Could not make {folder.name}; the message above says why.")


if __name__ == "__main__":
    prepare(ROOT / ".venv", [sys.executable] if "--this" in sys.argv else None)
