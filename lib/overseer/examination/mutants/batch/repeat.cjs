// Stands in for a test file under Vitest or Jest, and runs its tests once for each mutant.
// `load` reads the real file with fresh modules. The switched code calls `globalThis.countersign`.
(function repeat(runner, load, { controls, mutants, probes, ms, late }) {
  const { afterEach, beforeAll, beforeEach, describe, it } = runner;
  // Tests may replace the clock.
  const now = Date.now;
  const began = now();
  let current;
  let turns = 0;
  /** The running test's place in the file, if the runner tells. */
  let place;

  // The first control learns these.
  const reachedProbes = new Set();
  const reachingTests = new Set();
  const reachedOutsideTests = new Set();
  let usualTurns = 0;

  globalThis.countersign = {
    isOn(mutant) {
      if (current !== controls[0]) return mutant === current;
      if (place === undefined) reachedOutsideTests.add(mutant);
      else reachingTests.add(place);
    },
    reach(probe) {
      if (current === controls[0]) reachedProbes.add(probe);
    },
    /** Called at each turn of a loop, to end one that a mutant has made endless. */
    turn() {
      turns++;
      if (current === controls[0]) usualTurns = Math.max(usualTurns, turns);
      else if (turns > 100 * usualTurns + 10000) throw new Error("the loop does not end");
    },
  };

  function switchTo(mutant) {
    current = mutant;
    turns = 0;
  }

  function testsOf(task) {
    return task.tasks ? task.tasks.flatMap(testsOf) : [task];
  }

  /** Vitest fails a suite that is left with no test, so those go too. */
  function keepOnly(suite, tests) {
    suite.tasks = suite.tasks.filter((task) =>
      task.tasks ? keepOnly(task, tests) : tests.has(task)
    );
    return suite.tasks.length > 0;
  }

  /** Only Vitest shows its hooks the tests, so only there are any left out. */
  function defineSuite(mutant) {
    let tests = [];
    // Jest would take a parameter for a callback.
    beforeAll(function () {
      switchTo(mutant);
      const suite = [...arguments].find((given) => given?.tasks);
      if (!suite) return;
      tests = testsOf(suite).slice(0, -1);
      if (mutant === controls[0] || reachedOutsideTests.has(mutant)) return;
      const reaching = tests.filter((_, at) => reachingTests.has(at));
      keepOnly(suite, new Set([...reaching, suite.tasks.at(-1)]));
    });
    beforeEach(function () {
      const { task, onTestFailed } = arguments[0] ?? {};
      switchTo(mutant);
      if (now() - began > ms) throw new Error(late);
      if (!tests.includes(task)) return;
      place = tests.indexOf(task);
      // One failure is enough.
      const later = tests.slice(place + 1);
      if (!task.fails) onTestFailed(() => later.forEach((test) => test.mode = "skip"));
    });
    afterEach(() => void (place = undefined));

    const end = () => void it("ends", () => {});
    const fail = (error) => void it("loads", () => Promise.reject(error));
    switchTo(mutant);
    // Every mutant is loaded before any runs, so loading may take only half of the time.
    if (now() - began > ms / 2) return fail(new Error(late));
    try {
      return load()?.then(end, fail) ?? end();
    } catch (error) {
      fail(error);
    }
  }

  for (const mutant of [...controls, ...mutants]) {
    (describe.sequential ?? describe)(`mutant ${mutant}`, () => defineSuite(mutant));
  }
  for (const probe of probes) {
    it(`probe ${probe}`, () => {
      if (!reachedProbes.has(probe)) throw new Error("not reached");
    });
  }
});
