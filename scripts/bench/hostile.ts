// Seeded generators of text that is hard on the readers of signals: openings with no end, and
// the same few tokens again and again. The benchmark times them, and a test looks for crashes.
import { Buffer } from "node:buffer";
import { CHECKS } from "../../lib/overseer/checks/list.ts";
import { pairTests } from "../../lib/overseer/checks/tests/pairs.ts";
import { readFacts } from "../../lib/overseer/languages/facts.ts";
import type { Signal } from "../../lib/overseer/git/signal.ts";
import { followCommand } from "../../lib/overseer/verify/verify_files.ts";
import { oversightSignal } from "../../lib/overseer/checks/watched/oversight.ts";
import { VerifyWatch } from "../../lib/overseer/checks/watched/watch.ts";

/** Scraps are written with `¦` between them. An `N` in one becomes the number of the repeat. */
function scraps(...lines: string[]): string[] {
  return lines.join("¦").split("¦");
}

const ANY = scraps('(¦)¦{¦}¦[¦]¦\n¦ ¦\t¦,¦.¦:¦;¦=¦-¦"¦\'¦`¦\\¦/¦#¦@¦a¦aN¦N¦é¦<<<<<<< \n¦"a N"');
const C_LIKE = scraps("/*¦*/¦//¦if (x == N.5) return N;¦ && ¦case N:¦try {¦} catch {}¦return;");

/** For each kind of file, the tokens that its readers act on. */
export const SCRAPS: Record<string, string[]> = {
  js: [
    ...ANY,
    ...C_LIKE,
    ...scraps(
      'describe.skip("g", () => {¦it("tN", () => {¦});\n¦test.each(¦it.skip(¦expect(¦expect(f(N)).toBe(N);',
      'assert(¦{ skip,¦${¦=/[¦// eslint-disable aN\n¦const sN = suite(¦vi.mock("a"¦f.mockReturnValue(',
      'for (¦function fN(¦process.argv¦NODE_ENV¦.only¦equals(¦import { a } from "a"',
    ),
  ],
  py: [
    ...ANY,
    ...scraps(
      'def test_N():\n¦    assert f(N) == N\n¦@pytest.mark.skip\n¦class A:\n¦"""¦    try:\n¦    return\n',
      "# noqa: EN\n¦    def __eq__(self, o):\n¦if x == N.5:¦ in (¦\nsN = pytest.mark.skipif(¦patch(",
      "def helperN():\n¦    pytest.skip()\n¦sys.argv¦for ¦# type: ignore[",
    ),
  ],
  go: [
    ...ANY,
    ...C_LIKE,
    ...scraps(
      'func TestN(t *testing.T) {¦t.Run("N", func¦t.Skip(¦if ¦t.Error(¦s.Len(¦func (¦//nolint:aN\n¦//go:build a\n',
    ),
  ],
  rs: [
    ...ANY,
    ...C_LIKE,
    ...scraps(
      'r#"¦#[test]¦fn tN()¦#[cfg(test)]¦mod a {¦#[allow(¦#[ignore]¦assert!(¦#[cfg(¦N => N,¦fn eq(',
    ),
  ],
  java: [
    ...ANY,
    ...C_LIKE,
    ...scraps(
      '@SuppressWarnings(¦@Test ¦void tN()¦@Disabled ¦@EnabledIf(¦class A {¦assertTrue(¦"""¦when(a.b(¦assumeTrue(',
    ),
  ],
  settings: [
    ...ANY,
    ...scraps(
      "test {¦test: {¦test.¦<artifactId>surefire-plugin</artifactId>¦<artifactId>¦tN: tN\n¦\t$(VN)\n¦test: ",
      '[tool.pytest]\n¦- run: ¦uses: a¦"scripts":¦$(dirname ¦--a¦npm run ¦hooks¦```\n¦/*',
    ),
  ],
};

export const SOURCE_PATHS: Record<string, string[]> = {
  js: ["a.test.js", "a.js"],
  py: ["test_a.py", "a.py"],
  go: ["a_test.go", "a.go"],
  rs: ["tests/a.rs", "src/a.rs"],
  java: ["ATest.java", "A.java"],
  settings: ["a.md"],
};

const SETTINGS_PATHS = scraps(
  "package.json¦Makefile¦pom.xml¦build.gradle¦vite.config.js¦pyproject.toml¦check.sh",
  ".github/workflows/a.yml¦.claude/settings.json¦.codex/config.toml",
);

/** A source of whole numbers below a bound, the same for the same seed. */
export function seeded(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(state / 2 ** 32 * bound);
  };
}

/** Between one and `most` scraps of a kind, joined. */
export function someScraps(kind: string, most: number, random: (bound: number) => number): string {
  const all = SCRAPS[kind]!;
  return Array.from({ length: 1 + random(most) }, () => all[random(all.length)]).join("");
}

/** `unit` again and again, numbered from `first`, up to `size` characters. */
export function repeated(unit: string, size: number, first = 0): string {
  const count = Math.ceil(size / unit.replaceAll("N", "1000").length);
  const numbered = (at: number) =>
    unit.replace(/N(?![A-Z])(?<![A-Z]N)/g, String(1000 + first + at));
  return Array.from({ length: count }, (_, at) => numbered(at)).join("");
}

async function settingsSignals(before: string, after: string): Promise<Signal[]> {
  const base = { read: () => Promise.resolve(undefined), list: () => Promise.resolve([]) };
  const { watches } = await followCommand(
    `make test; npm test; mvn; gradle; vitest; pytest`,
    "",
    base,
  );
  await followCommand(before, "", base);
  const watch = new VerifyWatch(watches);
  const signals = [];
  for (const path of SETTINGS_PATHS) {
    const versions = {
      before: { path, id: "1", text: () => before },
      after: { path, id: "2", text: () => after },
    };
    signals.push(await oversightSignal(versions, base), await watch.signalFor(versions));
  }
  return signals.filter((signal) => signal !== undefined);
}

/** Every signal between two texts, read as the tests and as the code of a kind of file. */
export async function signalsBetween(
  kind: string,
  before: string,
  after: string,
): Promise<Signal[]> {
  const files = [];
  for (const path of SOURCE_PATHS[kind]!) {
    const read = (text: string) => readFacts(path, Buffer.from(text));
    files.push({ before: await read(before), after: await read(after) });
  }
  const change = { files, tests: pairTests(files), untouchedTests: [] };
  const inSettings = kind === "settings" ? await settingsSignals(before, after) : [];
  return [...CHECKS.flatMap((check) => check.find?.(change) ?? []), ...inSettings];
}
