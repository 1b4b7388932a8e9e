// Parses source code with tree-sitter. This is the only module that knows the library, and it
// loads it at the first file that needs it.
import { readFile } from "node:fs/promises";
import type * as TreeSitter from "npm:web-tree-sitter@0.27.2";
import { sha256 } from "../../../base/digest.ts";
import type { Language } from "../language.ts";
import { extensionOf, languageOf } from "../list.ts";
import type { Span } from "./lookup.ts";
import { type Site, SPELLING } from "./sites.ts";
import { type Node, type Part, type Role, ROLES, Source } from "./source.ts";

/** Recovery from errors can take quadratic time, so the work on one file is bounded. */
const MOST_SECONDS = 20;
/** How much text the kept parses may stand for. A review reads a blob in several of its steps. */
const MOST_KEPT = 2_000_000;
const IS_ROLE: ReadonlySet<string> = new Set(ROLES);

interface Grammar {
  parser: TreeSitter.Parser;
  query: TreeSitter.Query;
  mutants(): TreeSitter.Query;
}

let library: Promise<typeof TreeSitter> | undefined;
/** By language and grammar. A query is compiled at its first use, as that takes a while. */
const grammars = new Map<string, () => Grammar>();
const kept = new Map<string, Source>();
let keptLength = 0;
/** The file that used up the parser's 2 GiB. The library cannot be started again in this process. */
let exhaustedBy: string | undefined;

/** Where a grammar is. scripts/build.ts copies it beside the bundles, and rewrites `resolve`. */
export async function grammarFile(name: string): Promise<URL> {
  // Deno fetches a package only for an import, and this one has no module that is needed here.
  await import("npm:@vscode/tree-sitter-wasm@0.3.1/package.json", { with: { type: "json" } });
  const beside = import.meta.resolve("npm:@vscode/tree-sitter-wasm@0.3.1/wasm/tree-sitter.wasm");
  return new URL(`tree-sitter-${name}.wasm`, beside);
}

/** The same for tree-sitter itself. */
export async function runtimeFile(): Promise<URL> {
  await import("npm:web-tree-sitter@0.27.2");
  return new URL(import.meta.resolve("npm:web-tree-sitter@0.27.2/web-tree-sitter.wasm"));
}

async function loadLibrary(): Promise<typeof TreeSitter> {
  const treeSitter = await import("npm:web-tree-sitter@0.27.2");
  await treeSitter.Parser.init({ wasmBinary: await readFile(await runtimeFile()), printErr() {} });
  return treeSitter;
}

function keyOf(language: Language, path: string): string {
  return `${language.name} ${language.grammars[extensionOf(path)]}`;
}

/** Loads the grammars that these paths need. Their files can then be parsed without waiting. */
export async function loadGrammars(paths: Iterable<string>): Promise<void> {
  for (const path of paths) {
    const language = languageOf(path);
    if (!language || exhaustedBy || grammars.has(keyOf(language, path))) continue;
    const { Language, Parser, Query } = await (library ??= loadLibrary());
    const file = await grammarFile(language.grammars[extensionOf(path)]!);
    const loaded = await Language.load(await readFile(file));
    let grammar: Grammar | undefined;
    let mutants: TreeSitter.Query | undefined;
    grammars.set(keyOf(language, path), () =>
      grammar ??= {
        parser: new Parser().setLanguage(loaded),
        query: new Query(loaded, language.query),
        mutants: () => mutants ??= new Query(loaded, language.mutants ?? ""),
      });
  }
}

/** The node for a match. A role that is captured twice spans both captures. */
function nodeOf({ captures }: TreeSitter.QueryMatch, text: string): Node | undefined {
  const node = { role: "noop", start: -1, end: -1, children: [] } as Node;
  for (const { name, node: { startIndex: start, endIndex } } of captures) {
    const end = Math.min(endIndex, text.length);
    if (!IS_ROLE.has(name)) node[name as Part] = { start, end };
    else if (node.start < 0) Object.assign(node, { role: name as Role, start, end });
    // In a macro, a name and a bracket are a call only if nothing stands between them.
    else if (name === "call" && /[^!]/.test(text.slice(node.end, start))) return undefined;
    else node.end = end;
  }
  // Some languages let these be left out.
  const nothing = { start: node.end, end: node.end };
  if (node.role === "call") node.arguments ??= nothing;
  if (node.role === "catch" || node.role === "function") node.body ??= nothing;
  return node.end > node.start ? node : undefined;
}

/** The outermost nodes that the grammar could not read, or that lack a token. */
function errorsIn(root: TreeSitter.Node): Span[] {
  const errors = [];
  for (const open = [root]; open.length > 0;) {
    const node = open.pop()!;
    const faulty = node.isError ? [] : node.children.filter((child) => child.hasError);
    if (faulty.length === 0) errors.push({ start: node.startIndex, end: node.endIndex });
    for (const child of faulty.reverse()) open.push(child);
  }
  return errors;
}

function abandoned(text: string): Source {
  return Object.assign(new Source(text), { isAbandoned: true });
}

/** Why the parser gave up on a file, and what to do. */
export function whyAbandoned(): string {
  const fix = "fix its syntax, split it, or have git ignore it";
  return exhaustedBy
    ? `${exhaustedBy} used up the parser's memory: ${fix}, then start the review or the agent again`
    : `it took over ${MOST_SECONDS} seconds: ${fix}`;
}

function parseWith({ parser, query }: Grammar, text: string, parsable: string): Source {
  const deadline = performance.now() + MOST_SECONDS * 1000;
  const isLate = () => performance.now() > deadline;
  parser.reset();
  // Some grammars want a line break after the last statement.
  const tree = parser.parse(`${parsable}\n`, null, { progressCallback: isLate });
  try {
    const matches = tree ? query.matches(tree.rootNode, { progressCallback: isLate }) : [];
    if (!tree || isLate()) return abandoned(text);
    const nodes = matches.flatMap((match) => nodeOf(match, text) ?? []);
    return new Source(text, nodes, tree.rootNode.hasError ? errorsIn(tree.rootNode) : []);
  } finally {
    tree?.delete();
  }
}

function keep(key: string, source: Source): void {
  kept.set(key, source);
  keptLength += source.text.length;
  for (const [oldest, { text }] of kept) {
    if (keptLength <= MOST_KEPT) break;
    kept.delete(oldest);
    keptLength -= text.length;
  }
}

/** Parses a file, after {@link loadGrammars}. One in an unknown language has no nodes. */
export function parse(path: string, text: string): Source {
  const language = languageOf(path);
  if (!language || !text) return new Source(text);
  const key = `${language.name} ${extensionOf(path)} ${sha256(text)}`;
  const known = kept.get(key);
  if (known) return known;
  if (exhaustedBy) return abandoned(text);
  const grammar = grammars.get(keyOf(language, path));
  if (!grammar) throw new Error(`the grammar for ${path} was not loaded`);
  try {
    const source = parseWith(grammar(), text, language.parsable?.(text, path) ?? text);
    if (!source.isAbandoned) keep(key, source);
    return source;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    exhaustedBy = path;
    return abandoned(text);
  }
}

/** The places at which a file can be mutated, after {@link loadGrammars}. */
export function sitesIn(path: string, text: string): Site[] {
  const language = languageOf(path);
  if (!language?.mutants || exhaustedBy || parse(path, text).isAbandoned) return [];
  const { parser, mutants } = grammars.get(keyOf(language, path))!();
  parser.reset();
  const tree = parser.parse(`${language.parsable?.(text, path) ?? text}\n`)!;
  try {
    return mutants().matches(tree.rootNode).map(({ captures, setProperties }) => ({
      ...Object.fromEntries(
        captures.map(({ name, node }) => [name, { start: node.startIndex, end: node.endIndex }]),
      ),
      spelling: { ...SPELLING, ...setProperties },
    }));
  } finally {
    tree.delete();
  }
}
