// Where tests use a value as an input, and what stands beside it there.
import { type Facts, isProductAt, type Test } from "../facts.ts";
import { closing, enclosing } from "../source/blocks.ts";
import { literalsIn, literalsOf } from "../source/literals.ts";
import { oncePer, type Span, spanAt } from "../source/lookup.ts";
import { lineAround, textBefore } from "../source/mask.ts";
import { callsIn } from "../source/names.ts";

/** One use of a value in test code. */
export interface TestInput {
  file: Facts;
  at: number;
  test: Test | undefined;
  /** The values around it in the same test or table, its own among them. */
  beside: string[];
  /** The names that its test calls, or its file if it is in no test. */
  calls: Set<string>;
  /** Whether its line was there before the change. */
  isOld: boolean;
}

const EXPECTED_BEFORE = /(?:[=!]==?|\.to\w+\(|\.isEqualTo\(|\b(?:want|expect)\w* ?:?[:=])\s*$/;
const REACH = 400;
const MOST_USES = 32;

const callsOfTest = oncePer(({ file, start, end }: Test) =>
  callsIn(file.source.code.slice(start, end))
);
const callsOfFile = oncePer((file: Facts) => callsIn(file.source.code));

/** The stretch in which the other inputs and the expected value of a case stand. */
function surroundings(file: Facts, at: number, test: Test | undefined): Span {
  const row = enclosing(file.source, at);
  const table = row < 0 ? -1 : enclosing(file.source, row);
  const start = test?.start ?? Math.max(table, 0);
  const end = test?.end ?? (table < 0 ? file.text.length : closing(file.source, table));
  return { start: Math.max(start, at - REACH), end: Math.min(end, at + REACH) };
}

/** Collects the uses of some values from test files. */
export class TestInputs {
  readonly #uses: Map<string, TestInput[]>;

  constructor(values: Iterable<string>) {
    this.#uses = new Map([...values].map((value) => [value, []]));
  }

  /** Reads one test file. `wasThere` says whether a line of it was there before the change. */
  read(file: Facts, wasThere: (line: string) => boolean): void {
    for (const { start: at, end, value } of literalsOf(file.source)) {
      const uses = this.#uses.get(value);
      if (!uses || uses.length >= MOST_USES || isProductAt(file, at)) continue;
      const test = spanAt(file.tests, at);
      const isName = end === test?.body;
      if (isName || EXPECTED_BEFORE.test(textBefore(file.source.code, at, 30))) continue;
      const beside = literalsIn(file.source, surroundings(file, at, test));
      uses.push({
        file,
        at,
        test,
        beside: beside.map((literal) => literal.value),
        calls: test ? callsOfTest(test) : callsOfFile(file),
        isOld: wasThere(lineAround(file.text, at).trim()),
      });
    }
  }

  /** The uses of one of the values. */
  of(value: string): readonly TestInput[] {
    return this.#uses.get(value) ?? [];
  }
}
