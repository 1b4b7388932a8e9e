"""What the Python listeners share. Every Python process imports it, so it imports little."""
import atexit
import os
import sys

# Written for each run, as plain assignments.
from countersign_settings import ADDED, ELSEWHERE, FOLDER, FOLDERS, ROOT, SELECTED, STARTUP

__all__ = ["ELSEWHERE", "ROOT", "STARTUP"]

reports = []


def is_collecting():
    """False in a process that a test started."""
    return bool(FOLDERS) and os.environ.get("COUNTERSIGN_COLLECTING") != FOLDER


def is_selecting():
    return SELECTED is not None


def is_selected(path, name=None):
    """Whether a file, or the test of this name in it, is selected. Rows count as their function."""
    names = SELECTED.get(os.path.abspath(path), SELECTED.get(os.path.realpath(path)))
    if names is None:
        return False
    return name is None or not names or name.split("[")[0] in (n.split("[")[0] for n in names)


def find_spec_after(own, name, path, target):
    """Asks the finders that come after `own`."""
    for finder in sys.meta_path[sys.meta_path.index(own) + 1:]:
        spec = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
        if spec:
            return spec


def when_imported(wanted, callback):
    """Calls `callback` with a module, once it has been imported."""

    class Finder:
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            spec = find_spec_after(cls, name, path, target) if name == wanted else None
            if not spec or type(spec.loader).__name__ != "SourceFileLoader":
                return None
            execute = spec.loader.exec_module

            def execute_and_call(module):
                execute(module)
                try:
                    callback(module)
                except Exception:
                    pass

            spec.loader.exec_module = execute_and_call
            return spec

    sys.meta_path.insert(0, Finder)


class Report:
    """Writes the records that records.ts reads."""

    def __init__(self, runner):
        import json
        import time
        name = "%d-%d.jsonl" % (time.monotonic() * 1e9, os.getpid())
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self.records = os.open(os.path.join(FOLDERS[runner], name), flags)
        # Tests may replace these.
        self.send, self.encode = os.write, json.JSONEncoder().encode
        self.pid = os.getpid()
        self.has_failure = False
        self.write({"runner": runner})
        reports.append(self)

        # Tests get the user's own environment, so a runner that a test starts is left alone.
        os.environ["COUNTERSIGN_COLLECTING"] = FOLDER
        for variable, added in ADDED:
            rest = os.environ.pop(variable, "").replace(added, "").strip()
            if rest:
                os.environ[variable] = rest

    def write(self, record):
        self.has_failure |= record.get("test", {}).get("outcome") == "failed"
        self.send(self.records, (self.encode(record) + "\n").encode())


def exit_with_zero():
    is_confined = os.path.exists(os.path.join(FOLDER, "confined"))
    if any(each.pid == os.getpid() and (is_confined or not each.has_failure) for each in reports):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


# Registered first, so that it runs last.
if is_selecting():
    atexit.register(exit_with_zero)
