// Where tests use a value as an input, and what stands beside it there.
import { type Facts, isProductAt, type Test } from "../../languages/facts.ts";
import { type Literal, literalsIn, literalsOf } from "../../languages/source/literals.ts";
import {
  lineAround,
  oncePer,
  type Span,
  spanAt,
  textBefore,
} from "../../languages/source/lookup.ts";
import { ancestorsOf } from "../../languages/source/source.ts";
import { lettersOf } from "./values.ts";

/** One use of a value in test code. */
export interface TestInput {
  file: Facts;
  at: number;
  value: string;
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
const MOST_PIECES = 50;
const LONGEST_INPUT = 300;

const callsOfTest = oncePer((test: Test) => test.file.source.callsIn(test));
const callsOfFile = oncePer(({ source, text }: Facts) =>
  source.callsIn({ start: 0, end: text.length })
);

/** The stretch in which the other inputs and the expected value of a case stand. */
function surroundings(file: Facts, { node, start: at }: Literal, test: Test | undefined): Span {
  const [, table] = ancestorsOf(node).filter(({ role }) => role !== "entry");
  const { start, end } = test ?? table ?? { start: 0, end: file.text.length };
  return { start: Math.max(start, at - REACH), end: Math.min(end, at + REACH) };
}

/** Collects the uses of some values from test files. */
export class TestInputs {
  readonly #uses: Map<string, TestInput[]>;
  /** The inputs that hold each piece of text, by its letters. */
  readonly #holders: Map<string, TestInput[]>;

  constructor(values: readonly string[], pieces: readonly string[]) {
    this.#uses = new Map(values.map((value) => [value, []]));
    this.#holders = new Map(pieces.slice(0, MOST_PIECES).map((piece) => [lettersOf(piece), []]));
  }

  /** Reads one test file. `wasThere` says whether a line of it was there before the change. */
  read(file: Facts, wasThere: (line: string) => boolean): void {
    for (const literal of literalsOf(file.source)) {
      const { start: at, end, value } = literal;
      const lists = this.#listsFor(literal).filter((list) => list.length < MOST_USES);
      if (lists.length === 0 || isProductAt(file, at)) continue;
      const test = spanAt(file.tests, at);
      const isName = end === test?.body;
      if (isName || EXPECTED_BEFORE.test(textBefore(file.source.code, at, 30))) continue;
      const beside = literalsIn(file.source, surroundings(file, literal, test));
      const input = {
        file,
        at,
        value,
        test,
        beside: beside.map((literal) => literal.value),
        calls: test ? callsOfTest(test) : callsOfFile(file),
        isOld: wasThere(lineAround(file.text, at).trim()),
      };
      for (const list of lists) list.push(input);
    }
  }

  /** The uses of one of the values. */
  of(value: string): readonly TestInput[] {
    return this.#uses.get(value) ?? [];
  }

  /** The inputs that hold one of the pieces, in any case and with any punctuation. */
  holding(piece: string): readonly TestInput[] {
    return this.#holders.get(lettersOf(piece)) ?? [];
  }

  #listsFor({ type, value }: Literal): TestInput[][] {
    const uses = this.#uses.get(value);
    const lists = uses ? [uses] : [];
    if (type !== "string" || this.#holders.size === 0 || value.length > LONGEST_INPUT) return lists;
    const letters = lettersOf(value);
    for (const [piece, holders] of this.#holders) if (letters.includes(piece)) lists.push(holders);
    return lists;
  }
}
