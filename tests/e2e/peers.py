"""Where the programs are, and how they are started and stopped."""

import atexit
import http.client
import itertools
import os
import shlex
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
BIN = Path(os.environ.get("SCRIM_BIN", BUILD / "bin"))
SCRATCH = Path(tempfile.mkdtemp(prefix="scrim-e2e-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

if not os.environ.get("SCRIM_E2E_INSIDE"):
    raise SystemExit("These tests need their own network namespace; run them with `make e2e`.")

NOT_YET = AssertionError, OSError, http.client.HTTPException
# Seconds that a wait may take. Only a test that fails uses them up, so they allow for a machine that is very busy.
PATIENCE = 300
TIMEOUT = f"--timeout={PATIENCE}s"  # The same, for kubectl and Helm.

_numbers = itertools.count(1)


def need(path):
    if Path(path).exists():
        return Path(path)
    if os.environ.get("CI") == "true":
        raise AssertionError(f"{path} is missing")
    raise unittest.SkipTest(f"{path} is missing")


def kubernetes_binary(name):
    return need(BUILD / "peers/kubernetes/bin" / name)


def envoy_binary():
    return need(os.environ.get("ENVOY_BIN") or shutil.which("envoy") or BUILD / "peers/envoy/envoy/_bin/envoy")


def new_port():
    """Below those that the kernel gives to outgoing connections."""
    return 20000 + next(_numbers)


def new_path(name, text=None):
    path = SCRATCH / f"{next(_numbers)}-{name}"
    if text is not None:
        path.write_text(text)
    return path


def run(*command, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)


def with_files(files, program, *arguments):
    """A command for a program that reads fixed paths. It alone sees each file at its path, in otherwise empty top folders."""
    tops = {Path(*Path(path).parts[:2]).resolve() for path in files}
    steps = [["cd", Path(program).resolve().parent], *(["mount", "-t", "tmpfs", "tmpfs", top] for top in sorted(tops)),
             *(["install", "-D", file, path] for path, file in files.items()), ["exec", f"./{Path(program).resolve().name}", *arguments]]
    return ["unshare", "--mount", "sh", "-c", " && ".join(shlex.join(map(str, step)) for step in steps)]


def listening(*processes):
    """The TCP addresses on which these listen; with none, all in the namespace."""
    lines = run("ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes", check=True).stdout.splitlines()
    return {line.split()[3].replace("[::ffff:127.0.0.1]", "127.0.0.1") for line in lines
            if not processes or any(f"pid={one.process.pid}," in line for one in processes)}


def node(script, *arguments, text=None, **env):
    """What a script of tests/e2e/node prints. It can require Agones's SDK."""
    modules = need(BUILD / "peers/agones_sdk/node_modules")
    result = run("node", Path(__file__).parent / "node" / script, *arguments, input=text, timeout=PATIENCE,
                 env={**os.environ, "NODE_PATH": str(modules), **env})
    assert result.returncode == 0, result.stderr
    return result.stdout


def eventually(check, seconds=PATIENCE, every=0.25):
    """Calls `check` until it neither raises nor returns something false, and returns that."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := check():
                return value
            if time.monotonic() > deadline:
                raise AssertionError(f"still {value!r} after {seconds}s")
        except NOT_YET:
            if time.monotonic() > deadline:
                raise
        time.sleep(every)


def get(port, path="/", headers=None, tls=None, connection=None):
    """Status and body of a GET on loopback."""
    if connection is None:
        connection = (http.client.HTTPSConnection("127.0.0.1", port, timeout=PATIENCE, context=tls) if tls
                      else http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE))
    connection.request("GET", path, headers=headers or {})
    response = connection.getresponse()
    return response.status, response.read().decode()


class Process:
    """A program in the background, with its output in a file."""

    def __init__(self, *command, env=None):
        self.command = [str(word) for word in command]
        self.env = {**os.environ, **(env or {})}
        self.log_file = new_path(Path(self.command[0]).name + ".log")
        self.start()

    def start(self):
        with open(self.log_file, "ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.env)

    def log(self):
        return self.log_file.read_text()

    def wait_until(self, check, seconds=PATIENCE):
        """`eventually`, but it gives up when the program exits, and a failure shows the end of its log."""
        try:
            eventually(lambda: self.process.poll() is not None or check(), seconds)
            if self.process.returncode is None:
                return self
            cause = f"exited with {self.process.returncode}"
        except NOT_YET as error:
            cause = f"is not ready after {seconds}s ({error})"
        raise AssertionError(f"{' '.join(self.command)} {cause}:\n{self.log()[-8000:]}")

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()
