// The lines that a merge leaves in a file when its conflict is not resolved.
import type { Buffer } from "node:buffer";
import type { Marker } from "../language.ts";
import type { Source } from "./source.ts";

const DOCUMENT = /\.(md|mdx|markdown|rst|txt|adoc)$/i;
const RECORDING = /\.(patch|diff|snap|golden)$/i;
const EDGE = /^(?:<{7}|>{7})(?: .*)?$/gm;
const FENCED = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))/gm;

/** Whether a file may hold a conflict. Most do not, and need no closer look. */
export function mayConflict(contents: string | Buffer): boolean {
  return contents.includes("<<<<<<<") || contents.includes(">>>>>>>");
}

/** One marker for each conflict. A document may show one in a code fence, or a part of one. */
export function conflictsOf(path: string, { text, code }: Source): Marker[] {
  if (RECORDING.test(path)) return [];
  const isDocument = DOCUMENT.test(path);
  const visible = isDocument ? text.replace(FENCED, (block) => " ".repeat(block.length)) : code;
  const found = [...text.matchAll(EDGE)].filter(({ index }) => visible[index] !== " ");
  const edges = found.map(([edge]) => edge[0]).join("");
  const startsConflict = (at: number) =>
    isDocument ? edges.startsWith("<>", at) : edges[at] === "<" || edges[at - 1] !== "<";
  return found.filter((_, at) => startsConflict(at))
    .map(({ 0: edge, index }) => ({ at: index, label: edge.slice(0, 7) }));
}

/** Looks for a conflict's lines in a file that is too large to hold, piece by piece. */
export class ConflictSearch {
  #tail = "\n";
  #hasEdge = false;
  #isBinary = false;

  take(piece: Buffer): void {
    const text = this.#tail + piece.toString("latin1");
    this.#isBinary ||= piece.includes(0);
    this.#hasEdge ||= /\n(?:<{7}|>{7})\s/.test(text);
    this.#tail = text.slice(-9);
  }

  /** Whether the pieces so far are text, and hold such a line. */
  get found(): boolean {
    return !this.#isBinary && (this.#hasEdge || /\n(?:<{7}|>{7})$/.test(this.#tail));
  }
}
