// Python code that rides along on `PYTHONPATH`.
import { UNITTEST_LISTENER } from "./unittest_listener.ts";

/**
 * A pytest plugin that writes the records that `records.ts` reads. pytest finds it by an entry
 * point, so a command that sets its own `PYTHONPATH` loses the plugin and does not fail.
 */
const PYTEST_PLUGIN = String.raw`import atexit, json, os, time

import pytest


class Listener:
    def __init__(self, folder, config):
        name = "%d-%d.jsonl" % (time.monotonic() * 1e9, os.getpid())
        self.records = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.config = config
        self.session = None
        self.pid = os.getpid()
        self.open = {}
        self.ended = 0
        # Tests may replace these.
        self.send, self.encode = os.write, json.JSONEncoder().encode
        self.write({"runner": "pytest"})
        atexit.register(self.finish)

    def write(self, record):
        self.send(self.records, (self.encode(record) + "\n").encode())

    def describe(self, report):
        path, _, name = report.nodeid.partition("::")
        root = str(getattr(self.config, "rootpath", None) or self.config.rootdir)
        groups, bracket, row = name.partition("[")
        name = groups.replace("::", " > ") + bracket + row
        return {"name": name, "file": os.path.join(root, path), "outcome": "passed"}

    def failure(self, report):
        crash = getattr(report.longrepr, "reprcrash", None)
        lines = str(report.longrepr).splitlines()
        errors = [line[1:].strip() for line in lines if line.startswith("E ")]
        message = crash.message if crash else "\n".join(errors or lines[-1:])
        return {"outcome": "failed", "message": message[:2000]}

    def pytest_sessionstart(self, session):
        self.session = session

    def pytest_collectreport(self, report):
        if report.failed:
            test = dict(self.describe(report), name="", unloaded=True)
            self.write({"test": dict(test, **self.failure(report))})

    def pytest_runtest_logreport(self, report):
        test = self.open.setdefault(report.nodeid, self.describe(report))
        if report.failed and test["outcome"] != "failed":
            test.update(self.failure(report))
        elif report.skipped and test["outcome"] == "passed" and not hasattr(report, "context"):
            test["outcome"] = "skipped"
        if report.when == "teardown":
            self.ended += 1
            self.write({"test": self.open.pop(report.nodeid)})

    def finish(self):
        wanted = self.session.testscollected if self.session else 0
        only_lists = getattr(self.config.option, "collectonly", False)
        if os.getpid() == self.pid and (self.ended >= wanted or only_lists):
            self.write({"finished": True})


# The tests get the user's own environment back, so a runner that a test starts is not heard.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    folder = os.environ.pop("COUNTERSIGN_RESULTS", None)
    if not folder:
        return
    with open(os.path.join(folder, "added.json")) as file:
        added = json.load(file)
    for name, words in added.items():
        rest = os.environ.pop(name, "").replace(words, "").strip()
        if rest:
            os.environ[name] = rest
    # The report file is only for a pytest that cannot load this plugin.
    fallback = "--junitxml=" + folder
    args[:] = [word for word in args if not str(word).startswith(fallback)]
    early_config.pluginmanager.register(Listener(folder, early_config), "countersign-listener")
`;

/** The files that make pytest load the plugin, by their paths from a folder on `PYTHONPATH`. */
export const PYTEST_FILES: Record<string, string> = {
  "countersign_listener.py": PYTEST_PLUGIN,
  "countersign-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: countersign\nVersion: 0\n",
  "countersign-0.dist-info/entry_points.txt": "[pytest11]\ncountersign = countersign_listener\n",
};

/**
 * An editable install names one checkout by its full path, and would be imported from there in
 * every other. This sends such imports to the checkout `here`.
 */
function importRedirect(here: string, elsewhere: readonly string[]): string {
  return String.raw`
HERE = ${JSON.stringify(here)}
ELSEWHERE = ${JSON.stringify(elsewhere)}
LIBRARY = os.path.dirname(os.path.dirname(os.path.realpath(os.__file__))) + os.sep


def moved(path):
    real = os.path.realpath(path) + os.sep
    is_installed = "site-packages" in real or real.startswith(LIBRARY)
    if is_installed or real.startswith(HERE + os.sep):
        return None
    for root in ELSEWHERE:
        if real.startswith(root + os.sep):
            return os.path.normpath(HERE + real[len(root):])


class Redirect:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        others = [each for each in sys.meta_path if each is not cls and hasattr(each, "find_spec")]
        for finder in others:
            spec = finder.find_spec(name, path, target)
            if spec is None:
                continue
            origin = spec.has_location and moved(spec.origin)
            if not origin:
                return spec
            if not os.path.exists(origin):
                raise ModuleNotFoundError("No module named %r" % name, name=name)
            from importlib.util import spec_from_file_location
            return spec_from_file_location(name, origin)


sys.path[:] = [entry and moved(entry) or entry for entry in sys.path]
sys.meta_path.insert(0, Redirect)
`;
}

/** The `sitecustomize` module, which Python runs at its start. */
export function siteCustomize(here: string, elsewhere: readonly string[]): string {
  return `import importlib.machinery, os, sys
${elsewhere.length > 0 ? importRedirect(here, elsewhere) : ""}
${UNITTEST_LISTENER}
# This module hides any other of its name, which must still run.
rest = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", rest)
if hidden:
    from importlib.util import module_from_spec
    hidden.loader.exec_module(module_from_spec(hidden))
`;
}
