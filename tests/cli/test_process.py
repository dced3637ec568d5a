"""The command as a process: its exit, its signals and its pipes."""

import os
import resource
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

PARLATA = [sys.executable, "-m", "parlata"]
POSTS = "Aò, ma che stai a dì?\n".encode() * 20_000
PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)


def run(*arguments, **options):
    done = subprocess.run([*PARLATA, *arguments], capture_output=True, encoding="utf-8", **options)
    return done.returncode, done.stdout, done.stderr


def test_version():
    assert run("--version") == (0, f"parlata {version('parlata')}\n", "")


def test_an_error_is_one_line():
    message = "parlata: absent.csv does not exist: check the name and the current folder\n"
    assert run("locate", "absent.csv") == (1, "", message)


def test_starting_imports_nothing_heavy():
    code = "import sys, parlata.cli; print(*{'numpy', 'pyarrow', 'torch', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_an_ascii_locale_changes_nothing():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("locate", "-t", "città", env=environment)[1].startswith('{"text":"città"')


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "in.txt").write_bytes(POSTS)
    with subprocess.Popen([*PARLATA, "locate", tmp_path / "in.txt", "--jobs", "2"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_old_output_and_no_workers(tmp_path, number):
    (output := tmp_path / "out.jsonl").write_text("old")
    interruptible = lambda: [signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)]  # noqa: E731
    command = [*PARLATA, "locate", "-o", output, "--jobs", "2"]
    with subprocess.Popen(command, preexec_fn=interruptible, **PIPES) as process:
        process.stdin.write(POSTS)  # more than a pipe holds, so the run is under way when this returns
        process.stdin.flush()
        process.send_signal(number)
        process.stdin.close()  # Python handles a signal that comes just before a read only when the read returns
        assert process.stderr.read() == b""  # which ends only once the workers have
    assert process.returncode != 0
    assert output.read_text() == "old"
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(("name", "rows"), [("out.csv", 300), ("out.xlsx", 1), ("out.parquet", 1)])
def test_a_full_disk_leaves_no_output(tmp_path, name, rows):
    small_disk = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))  # noqa: E731
    status, _, message = run("locate", "-o", tmp_path / name, input="ciao\n" * rows, preexec_fn=small_disk)
    assert (status, message.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert "Cannot write" in message
