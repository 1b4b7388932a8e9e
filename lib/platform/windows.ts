// What differs on Windows, where the tuner runs and the overseer does not.
import process from "node:process";
import { CountersignError } from "../base/errors.ts";
import { shellCommand } from "../base/text/escape.ts";

/** Throws `unsupported_platform` on Windows, which has no `sh`, process groups or sandbox. */
export function refuseWindows(): void {
  if (process.platform !== "win32") return;
  const message = "the overseer does not run on Windows itself: install and run it inside WSL";
  throw new CountersignError("failed", "unsupported_platform", message);
}

function windowsWord(word: string, at: number): string {
  if (/^[\p{L}\p{N}_+:.\\/-]+$/u.test(word)) return word;
  // PowerShell would run what is in `$(...)` between double quotes. Only it reads this form.
  if (/[$`"“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  // PowerShell takes a line that starts with a quote for a string, so the drive stays outside.
  const drive = at === 0 ? /^[a-z]:\\/i.exec(word)?.[0] ?? "" : "";
  return `${drive}"${word.slice(drive.length).replace(/\\+$/, "$&$&")}"`;
}

/** Words as a command for a person to paste: into a POSIX shell, or into cmd or PowerShell. */
export function terminalCommand(words: readonly string[]): string {
  return process.platform === "win32" ? words.map(windowsWord).join(" ") : shellCommand(words);
}
