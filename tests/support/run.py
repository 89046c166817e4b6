"""Runs cmocka programs and unittest files side by side, and prints one total."""
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

HERE = os.path.dirname(os.path.abspath(__file__))


def count(pattern, text):
    return sum(int(number) for number in re.findall(pattern, text, re.MULTILINE))


def run(path):
    is_python = path.endswith(".py")
    folder, name = os.path.split(os.path.abspath(path))
    module = name.removesuffix(".py")
    command = [sys.executable, "-m", "unittest", "-v", module] if is_python else [path]
    imports = os.pathsep.join([HERE, folder])
    started = time.monotonic()
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        env=dict(os.environ, PYTHONPATH=imports, PYTHONDONTWRITEBYTECODE="1"),
    )
    text = done.stdout
    if is_python:
        skipped = count(r"^(?:OK|FAILED) \(.*skipped=(\d+)", text)
        failed = count(r"^FAILED \(.*failures=(\d+)", text) + count(
            r"^FAILED \(.*errors=(\d+)", text
        )
        passed = max(0, count(r"^Ran (\d+) test", text) - skipped - failed)
    else:
        passed = count(r"^\[  PASSED  \] (\d+) test", text)
        failed = count(r"^\[  FAILED  \] (\d+) test", text)
        skipped = count(r"^\[  SKIPPED \] (\d+) test", text)
    if done.returncode != 0 or passed + skipped == 0:
        failed = max(failed, 1)
    report = (
        text
        if failed
        else "".join(
            f"     {line}\n" for line in text.splitlines() if re.search(r"\bskipped[ :]", line)
        )
    )
    print(
        (
            f"{'FAIL' if failed else 'ok  '} {path}: {passed} tests, "
            f"{time.monotonic() - started:.1f} s\n{report}"
        ),
        end="",
        flush=True,
    )
    return passed, failed, skipped


def main():
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed, failed, skipped = map(sum, zip((0, 0, 0), *pool.map(run, sys.argv[1:])))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
