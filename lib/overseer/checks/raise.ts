// Makes signals out of places in files.
import { Buffer } from "node:buffer";
import { sha256 } from "../../base/digest.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { type Facts, lineOf, type Test } from "../languages/facts.ts";
import type { Signal, SignalForm, SignalKind } from "../git/signal.ts";
import { lineAround } from "../languages/source/lookup.ts";

/** What was found, and where. */
export interface Sighting {
  file: Facts;
  at: number;
  detail: string;
  /** The text that it concerns. An edit to this text makes it another signal. */
  concerns: string;
  test?: Test;
  form?: SignalForm;
}

/** A short digest of the text that a signal concerns. */
export function fingerprintOf(text: string): string {
  return sha256(text).slice(0, 16);
}

/** The signal for a sighting. */
export function raise(kind: SignalKind, sighting: Sighting): Signal {
  const { file, at, detail, concerns, test, form } = sighting;
  const signal: Signal = { kind, path: file.path, line: lineOf(file, at), detail };
  if (form) signal.form = form;
  if (test) signal.test = test.name.slice(0, 1000);
  // The line itself counts too, so that any edit to it ends a waiver.
  const text = `${concerns}\0${lineAround(file.text, at).trim()}`;
  // Stored waivers hold digests of the text read as one character a byte.
  signal.fingerprint = fingerprintOf(Buffer.from(text).toString("latin1"));
  return signal;
}

/** A file's own words, made short and safe for a signal's detail. */
export function quoted(text: string): string {
  return `"${clip(oneLine(text.slice(0, 1000)), 80)}"`;
}
