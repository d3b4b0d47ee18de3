"""The environment is made with a supported Python, and remade only when it must be."""

import sys

import pytest

from tools import environment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")


@pytest.fixture
def python(tmp_path, monkeypatch):
    """Put a stand-in on an empty PATH. Its `-m venv` copies it into the folder."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def python(version, system="linux"):
        path = tmp_path / "bin" / f"python{version}"
        path.write_text(
            f'#!/bin/sh\nPATH=/bin:/usr/bin\nif [ "$1" = -c ]\n'
            f"then printf '{version}\\n{system}\\nx86_64\\n/home\\n'\n"
            'else rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"\n'
            'touch "$4/bin/pip"; fi\n'
        )
        path.chmod(0o755)
        monkeypatch.setattr(sys, "executable", str(path))
        return [str(path)]

    return python


def version(folder):
    return environment.describe([str(folder / "bin" / "python")])[0]


@pytest.mark.parametrize(
    ("system", "expected"), [("linux", "3.15"), ("darwin", "3.13")]
)
def test_too_new_a_python_hands_over(python, tmp_path, system, expected):
    for each in ("3.13", "3.14", "3.15", "3.16"):
        python(each, system)
    environment.prepare(tmp_path / "env")
    assert version(tmp_path / "env") == expected


@pytest.mark.parametrize("only", ["3.12", "3.16"])
def test_without_a_supported_python_it_stops_at_once(python, tmp_path, only):
    python(only)
    with pytest.raises(SystemExit, match=f"needs Python 3.13 to 3.15.*found {only}"):
        environment.prepare(tmp_path / "env")
    assert not (tmp_path / "env").exists()


def test_only_another_supported_choice_replaces_it(python, tmp_path):
    folder, old, new = tmp_path / "env", python("3.13"), python("3.15")
    environment.prepare(folder, old)
    (folder / "installed").touch()
    environment.prepare(folder)
    environment.prepare(folder, old)
    with pytest.raises(SystemExit):
        environment.prepare(folder, python("3.16"))
    assert (folder / "installed").exists()
    environment.prepare(folder, new)
    assert version(folder) == "3.15"


def test_a_broken_environment_is_made_again(python, tmp_path):
    python("3.14")
    environment.prepare(tmp_path / "env")
    (tmp_path / "env" / "bin" / "pip").unlink()
    environment.prepare(tmp_path / "env")
    assert (tmp_path / "env" / "bin" / "pip").exists()
