// Hears Python's own unittest, on which Django's test command also runs.

/**
 * Python that runs at start-up. It waits for `unittest` to be imported, and then wraps its runner
 * to write the records that `records.ts` reads. What is printed stays the same.
 */
export const UNITTEST_LISTENER: string = String.raw`
OUTCOMES = {
    "addSuccess": "passed", "addSkip": "skipped", "addExpectedFailure": "skipped",
    "addFailure": "failed", "addError": "failed", "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
}


def describe(test):
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        return {"name": "", "suite": test._testMethodName.split(".")[-1], "unloaded": True}
    if kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return {"name": test.id()}
    return {
        "name": "%s > %s" % (kind.__name__, test._testMethodName),
        "file": getattr(sys.modules.get(kind.__module__), "__file__", None),
        "suite": kind.__module__.split(".")[-1],
    }


class Listener:
    def __init__(self, folder):
        import json, time
        name = "%d-%d.jsonl" % (time.monotonic() * 1e9, os.getpid())
        self.records = os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        # Tests may replace these.
        self.send, self.encode = os.write, json.JSONEncoder().encode
        self.is_running = False
        self.ended = {}
        self.write({"runner": "unittest"})

    def write(self, record):
        self.send(self.records, (self.encode(record) + "\n").encode())

    def note(self, method, test, details):
        if method == "stopTest":
            while self.ended:
                self.write({"test": self.ended.popitem()[1]})
            return
        test = getattr(test, "test_case", test)
        error = details[-1] if details else None
        is_passed_subtest = method == "addSubTest" and not error
        if is_passed_subtest or self.ended.get(id(test), {}).get("outcome") == "failed":
            return
        self.ended[id(test)] = dict(describe(test), outcome=OUTCOMES[method])
        if isinstance(error, tuple) and OUTCOMES[method] == "failed":
            self.ended[id(test)]["message"] = str(error[1])[:2000]

    def hear(self, result):
        def wrap(method, original):
            def heard(test, *details, **named):
                try:
                    self.note(method, test, details)
                except Exception:
                    pass
                return original(test, *details, **named)
            return heard

        for method in list(OUTCOMES) + ["stopTest"]:
            if hasattr(result, method):
                setattr(result, method, wrap(method, getattr(result, method)))
        return result


def hear_unittest(unittest):
    listeners = []
    parse, run = unittest.TestProgram.parseArgs, unittest.TextTestRunner.run

    # The variable goes, so a runner that a test starts is not heard.
    def listener():
        folder = os.environ.pop("COUNTERSIGN_RESULTS", None)
        if folder:
            listeners.append(Listener(folder))
        return listeners[0] if listeners else None

    # Tests are imported here, and may end the process before any has started.
    def parse_args(self, argv):
        if self.testRunner is None and not {"-h", "--help"} & set(argv):
            listener()
        return parse(self, argv)

    def run_heard(self, test):
        heard = listener()
        if not heard or heard.is_running:
            return run(self, test)
        make = self._makeResult
        self._makeResult = lambda: heard.hear(make())
        heard.is_running = True
        result = run(self, test)
        heard.is_running = False
        del self._makeResult
        heard.note("stopTest", None, ())
        heard.write({"finished": True})
        return result

    unittest.TestProgram.parseArgs, unittest.TextTestRunner.run = parse_args, run_heard


class WaitForUnittest:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        spec = name == "unittest" and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        execute = spec.loader.exec_module

        def execute_and_hear(module):
            execute(module)
            if hasattr(module, "TextTestRunner"):
                hear_unittest(module)

        spec.loader.exec_module = execute_and_hear
        return spec


if "COUNTERSIGN_RESULTS" in os.environ:
    sys.meta_path.insert(0, WaitForUnittest)
`;
