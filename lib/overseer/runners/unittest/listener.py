"""Collects the results of unittest by wrapping its runner. What is printed stays the same."""
import os
import sys

import countersign_run as run

OUTCOMES = {
    "addSuccess": "passed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
}

listeners = []


def file_of(kind):
    return getattr(sys.modules.get(kind.__module__), "__file__", None)


def describe(test):
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        parts = test._testMethodName.split(".")
        files = [os.path.abspath(os.path.join(entry, *parts) + ".py") for entry in sys.path]
        file = next(filter(os.path.isfile, files), None)
        return {"name": "", "file": file, "suite": parts[-1], "unloaded": True}
    if kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return {"name": test.id()}
    return {
        "name": "%s > %s" % (kind.__name__, test._testMethodName),
        "file": file_of(kind),
        "suite": kind.__module__.split(".")[-1],
    }


class Listener:
    def __init__(self, runner):
        self.report = run.Report(runner)
        self.is_running = False
        self.ended = {}

    def note(self, method, test, details):
        if method == "stopTest":
            while self.ended:
                self.report.write({"test": self.ended.popitem()[1]})
            return
        test = getattr(test, "test_case", test)
        error = details[-1] if details else None
        is_passed_subtest = method == "addSubTest" and not error
        if is_passed_subtest or self.ended.get(id(test), {}).get("outcome") == "failed":
            return
        result = {key: value for key, value in describe(test).items() if value is not None}
        self.ended[id(test)] = result
        result["outcome"] = OUTCOMES[method]
        if isinstance(error, tuple) and OUTCOMES[method] == "failed":
            result["message"] = str(error[1])[:2000]
            if not issubclass(error[0], AssertionError) and "unloaded" not in result:
                result["errored"] = True

    def watch(self, result):
        def wrap(method, original):
            def noted(test, *details, **named):
                try:
                    self.note(method, test, details)
                except Exception:
                    pass
                return original(test, *details, **named)
            return noted

        for method in list(OUTCOMES) + ["stopTest"]:
            if hasattr(result, method):
                setattr(result, method, wrap(method, getattr(result, method)))
        return result


def begin(runner="unittest"):
    """The listener of this process. A runner that is built on unittest gives its own name."""
    if run.is_collecting():
        listeners.append(Listener(runner))
    return listeners[0] if listeners else None


def is_selected(test):
    name = describe(test)["name"]
    return any(run.is_selected(file, name) for file in map(file_of, type(test).__mro__) if file)


def wrap_unittest(unittest):
    parse = unittest.TestProgram.parseArgs
    load = unittest.TestLoader.loadTestsFromTestCase
    run_tests = unittest.TextTestRunner.run

    # Tests are imported here, and may end the process before any has started.
    def parse_args(self, argv):
        if self.testRunner is None and not {"-h", "--help"} & set(argv):
            begin()
        return parse(self, argv)

    def load_selected(self, kind):
        tests = load(self, kind)
        is_ours = listeners and not listeners[0].is_running
        return self.suiteClass(filter(is_selected, tests)) if is_ours else tests

    def run_watched(self, test):
        listener = begin()
        if not listener or listener.is_running:
            return run_tests(self, test)
        make = self._makeResult
        self._makeResult = lambda: listener.watch(make())
        listener.is_running = True
        result = run_tests(self, test)
        listener.is_running = False
        del self._makeResult
        listener.note("stopTest", None, ())
        listener.report.write({"finished": True})
        return result

    unittest.TestProgram.parseArgs, unittest.TextTestRunner.run = parse_args, run_watched
    if run.is_selecting():
        unittest.TestLoader.loadTestsFromTestCase = load_selected


run.when_imported("unittest", wrap_unittest)
