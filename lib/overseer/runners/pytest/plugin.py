"""A pytest plugin. It is found by an entry point, so a command that sets its own PYTHONPATH
loses it and does not fail."""
import atexit
import os
import shlex

import countersign_run as run
import pytest

ASSERTIONS = ("assert", "AssertionError", "Failed: ")


def name_of(nodeid):
    groups, bracket, row = nodeid.partition("::")[2].partition("[")
    return groups.replace("::", " > ") + bracket + row


def failure_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = str(report.longrepr).splitlines()
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    message = crash.message if crash else "\n".join(errors or lines[-1:])
    failure = {"outcome": "failed", "message": message[:2000]}
    if report.when != "collect" and not (report.when == "call" and message.startswith(ASSERTIONS)):
        failure["errored"] = True
    return failure


class Listener:
    def __init__(self, config):
        self.report = run.Report("pytest")
        self.config = config
        self.session = None
        self.pid = os.getpid()
        self.running = {}
        self.ended = 0
        atexit.register(self.finish)

    def describe(self, report):
        root = str(getattr(self.config, "rootpath", None) or self.config.rootdir)
        file = os.path.join(root, report.nodeid.partition("::")[0])
        return {"name": name_of(report.nodeid), "file": file, "outcome": "passed"}

    def pytest_sessionstart(self, session):
        self.session = session

    def pytest_collectreport(self, report):
        if report.failed:
            test = dict(self.describe(report), name="", unloaded=True)
            self.report.write({"test": dict(test, **failure_of(report))})

    def pytest_runtest_logreport(self, report):
        # A plugin may try a test again, and only the last try stands.
        if report.when == "setup" or report.nodeid not in self.running:
            self.running[report.nodeid] = self.describe(report)
        test = self.running[report.nodeid]
        if report.outcome == "rerun":
            test["outcome"] = "rerun"
        elif report.failed and test["outcome"] not in ("failed", "rerun"):
            test.update(failure_of(report))
        elif report.skipped and test["outcome"] == "passed" and not hasattr(report, "context"):
            test["outcome"] = "skipped"
        if report.when == "teardown" and self.running.pop(report.nodeid)["outcome"] != "rerun":
            self.ended += 1
            self.report.write({"test": test})

    def finish(self):
        wanted = self.session.testscollected if self.session else 0
        only_lists = getattr(self.config.option, "collectonly", False)
        if os.getpid() == self.pid and (self.ended >= wanted or only_lists):
            self.report.write({"finished": True})


def is_left_out(path):
    is_module = path.endswith(".py") and os.path.basename(path) != "__init__.py"
    return (is_module and os.path.isfile(path) and not run.is_selected(path)) or None


class Selector:
    def pytest_sessionstart(self, session):
        session.config.option.continue_on_collection_errors = True
        session.config.option.maxfail = 0

    if int(pytest.__version__.split(".")[0]) >= 7:
        def pytest_ignore_collect(self, collection_path):
            return is_left_out(str(collection_path))
    else:
        def pytest_ignore_collect(self, path):
            return is_left_out(str(path))

    def pytest_collection_modifyitems(self, items):
        def is_selected(item):
            path = getattr(item, "path", None) or item.fspath
            return run.is_selected(str(path), name_of(item.nodeid))

        items[:] = filter(is_selected, items)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    if not run.is_collecting():
        return
    # These flags are only for a pytest that cannot load this plugin.
    for word in shlex.split(dict(run.ADDED).get("PYTEST_ADDOPTS", "")):
        if word in args:
            args.remove(word)
    early_config.pluginmanager.register(Listener(early_config), "countersign-listener")


def pytest_configure(config):
    # With xdist, the workers find the tests and the first process reports them.
    is_ours = config.pluginmanager.has_plugin("countersign-listener") or (
        hasattr(config, "workerinput") and config.workerinput.get("countersign"))
    if is_ours and run.is_selecting():
        config.pluginmanager.register(Selector(), "countersign-selector")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["countersign"] = node.config.pluginmanager.has_plugin("countersign-listener")
