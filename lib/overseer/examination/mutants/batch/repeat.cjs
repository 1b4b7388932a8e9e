// Stands in for a test file under Vitest or Jest, and runs its tests once for each mutant.
// `load` reads the real file with fresh modules. The switched code reads `globalThis.countersign`.
(function repeat(runner, load, { controls, mutants, probes, ms, late }) {
  const { beforeAll, beforeEach, describe, it } = runner;
  // Tests may replace the clock.
  const now = Date.now;
  const began = now();
  const reached = new Set();
  let turns = 0;
  let usualTurns = 0;
  const state = globalThis.countersign = {
    reach(probe) {
      if (controls.includes(state.mutant)) reached.add(probe);
    },
    /** Called at each turn of a loop, to end one that a mutant has made endless. */
    turn() {
      turns++;
      if (controls.includes(state.mutant)) usualTurns = Math.max(usualTurns, turns);
      else if (turns > 100 * usualTurns + 10000) throw new Error("the loop does not end");
    },
  };

  function switchTo(mutant) {
    state.mutant = mutant;
    turns = 0;
  }

  function failToLoad(error) {
    it("loads", () => Promise.reject(error));
  }

  for (const mutant of [...controls, ...mutants]) {
    (describe.sequential || describe)(`mutant ${mutant}`, () => {
      let hasFailed = false;
      switchTo(mutant);
      beforeAll(() => switchTo(mutant));
      // Jest would take a parameter for a callback. Only Vitest passes a context.
      beforeEach(function () {
        const { skip, task, onTestFailed } = arguments[0] || {};
        switchTo(mutant);
        if (hasFailed) skip();
        if (onTestFailed && !task.fails) onTestFailed(() => void (hasFailed = true));
        if (now() - began > ms) throw new Error(late);
      });
      // Every mutant is loaded before any runs, so loading may take only half of the time.
      if (now() - began > ms / 2) return void it("waits", () => Promise.reject(new Error(late)));
      try {
        return load()?.catch(failToLoad);
      } catch (error) {
        failToLoad(error);
      }
    });
  }

  for (const probe of probes) {
    it(`probe ${probe}`, () => {
      if (!reached.has(probe)) throw new Error("not reached");
    });
  }
});
