// The diff on a page, with each remark under its line.
import { type Redact, redactor, secretsIn } from "../../base/redact.ts";
import type { Tone } from "../../base/text/blocks.ts";
import { clip } from "../../base/text/escape.ts";
import { markDifferences } from "../../base/text/html/differences.ts";
import { type Content, type Markup, markup } from "../../base/text/html/markup.ts";
import { badge } from "../../base/text/html/parts.ts";
import { secretsInFiles } from "../git/secret_values.ts";
import { type DiffRow, type FileDiff, shownDiff } from "../git/shown_diff.ts";
import type { Workspace } from "../git/workspace.ts";
import { withCode } from "./prose.ts";
import type { Remark } from "./remarks.ts";

/** A longer file starts folded, unless something is said of it. */
const ROWS_UNFOLDED = 300;
const MOST_FILES = 500;
const LINE_LENGTH = 2000;
/** Words are compared only in lines up to this long, so that the time stays bounded. */
const COMPARED_LENGTH = 240;
const SIGNS = { added: "+", removed: "−", same: "", note: "" };

const EFFECTS: Record<Remark["effect"], [label: string, tone: Tone | undefined]> = {
  block: ["blocks", "bad"],
  note: ["note", "warning"],
  waived: ["waived", undefined],
  allowed: ["allowed", undefined],
  cleared: ["cleared", "good"],
};

/** The changed files, or a sentence that says why they cannot be shown. */
export type ShownChange = readonly FileDiff[] | string;

/** Masks a change that may travel far: the values in secret files go too. */
export async function changeRedactor({ privateGit: { user } }: Workspace): Promise<Redact> {
  const { values } = await secretsInFiles(user);
  return redactor([...secretsIn(user.env), ...values]);
}

/** Reads a change for a page. */
export async function readChange(
  workspace: Workspace,
  trees: { from: string; to: string },
): Promise<FileDiff[]> {
  return shownDiff(workspace, trees, await changeRedactor(workspace));
}

/** A remark in full. `link` leads to its place in the diff, and `anchor` names that place. */
export function remarkCard(
  remark: Remark,
  { link, anchor }: { link?: string; anchor?: string },
): Markup {
  const { effect, rule, title, detail, quote, test, output, path, line, id, reason } = remark;
  const [label, tone] = EFFECTS[effect];
  const where = line ? `${path}:${line}` : path;
  const heading = [
    badge(label, tone),
    markup`<code>${rule}</code>`,
    path && (link ? markup`<a href="#${link}">${where}</a>` : markup`<span>${where}</span>`),
    id && effect !== "note" && markup`<span class="muted">id ${id}</span>`,
  ];
  const body = [
    markup`<p class="row">${heading}</p>`,
    markup`<p class="text title">${withCode(title)}</p>`,
    detail && markup`<p class="text">${withCode(detail)}</p>`,
    [quote, test, output].map((code) => code && markup`<pre>${code}</pre>`),
    reason && markup`<p class="text"><b>Reason:</b> ${reason}</p>`,
  ];
  const named = anchor && markup` id="${anchor}"`;
  return markup`<div class="remark ${tone ?? "plain"}"${named}>${body}</div>`;
}

/** The text of each row. Where a run of lines was rewritten one for one, its words are marked. */
function textsOf(rows: readonly DiffRow[]): Content[] {
  const texts: Content[] = rows.map(({ text }) => clip(text, LINE_LENGTH));
  const shape = rows.map(({ type }) => type[0]).join("");
  for (const { index, 1: removed, 2: added } of shape.matchAll(/(r+)(a*)/g)) {
    if (removed!.length !== added!.length) continue;
    for (let at = index; at < index + removed!.length; at++) {
      const [before, after] = [rows[at]!.text, rows[at + added!.length]!.text];
      if (Math.max(before.length, after.length) > COMPARED_LENGTH) continue;
      const marked = markDifferences(before, after);
      texts[at] = marked.before;
      texts[at + added!.length] = marked.after;
    }
  }
  return texts;
}

function rowMarkup({ type, oldLine, newLine }: DiffRow, text: Content): Markup {
  const margin = markup`<i>${oldLine}</i><i>${newLine}</i><i>${SIGNS[type]}</i>`;
  return markup`<div class="line ${type}">${margin}<span>${text}</span></div>`;
}

function absenceOf({ secret, binary, isCut }: FileDiff): string | undefined {
  if (secret) return "A secret file: its contents are withheld.";
  if (binary) return "A binary or very large file.";
  if (isCut) return "The rest of this file's diff is left out, for its size.";
}

function fileMarkup(file: FileDiff, cards: Map<Remark, Markup>): Markup {
  const { path, oldPath, status, added, removed, rows } = file;
  // A remark whose line is not in the diff stands above the first row.
  const cardsByRow = new Map<number, Markup[]>();
  for (const [{ line, isOldLine }, card] of cards) {
    const at = line
      ? rows.findIndex((row) => (isOldLine ? row.oldLine : row.newLine) === line)
      : -1;
    cardsByRow.set(at, [...cardsByRow.get(at) ?? [], card]);
  }
  const texts = textsOf(rows);
  const absence = absenceOf(file);
  const heading = [
    markup`<b>${oldPath && `${oldPath} → `}${path}</b> `,
    status !== "modified" && badge(status),
    markup` <span class="count good">+${added}</span> <span class="count bad">−${removed}</span>`,
  ];
  const body = [
    cardsByRow.get(-1),
    rows.map((row, at) => [rowMarkup(row, texts[at]), cardsByRow.get(at)]),
    absence && markup`<p class="muted">${absence}</p>`,
  ];
  const open = (cards.size > 0 || rows.length <= ROWS_UNFOLDED) && markup` open`;
  return markup`<details class="file"${open}><summary>${heading}</summary>${body}</details>`;
}

/** The diff's section, and the anchor in it of each remark that has one. */
export function diffSection(
  change: ShownChange,
  remarks: readonly Remark[],
): { section: Content; anchors: Map<Remark, string> } {
  const anchors = new Map<Remark, string>();
  const heading = markup`<h2>The change</h2>`;
  if (typeof change === "string") {
    return { section: [heading, markup`<p class="text muted">${change}</p>`], anchors };
  }
  const remarksOn = ({ path, oldPath = path }: FileDiff): Remark[] =>
    remarks.filter((remark) => remark.path === path || remark.path === oldPath);
  const files = change.map((file) => ({ file, said: remarksOn(file) }))
    .sort((a, b) => Number(b.said.length > 0) - Number(a.said.length > 0));
  const shown = files.slice(0, MOST_FILES).map(({ file, said }) => {
    const cards = new Map<Remark, Markup>();
    for (const remark of said.filter((remark) => !anchors.has(remark))) {
      const anchor = `remark-${anchors.size + 1}`;
      anchors.set(remark, anchor);
      cards.set(remark, remarkCard(remark, { anchor }));
    }
    return fileMarkup(file, cards);
  });
  const left = files.length - shown.length;
  const rest = left > 0 && markup`<p class="muted">${left} more files are left out.</p>`;
  const none = files.length === 0 && markup`<p class="muted">No file was changed.</p>`;
  return { section: [heading, shown, rest, none], anchors };
}
