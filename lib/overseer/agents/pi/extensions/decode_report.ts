// Runs inside Pi. Serialised by source.ts, so its function may use nothing else in this file.

/** Fixes a report that is nearly right, so that Pi's schema check accepts what is plainly meant. */
export function decodeReport(given: Record<string, unknown>): Record<string, unknown> {
  function decoded(value: unknown): unknown {
    try {
      return typeof value === "string" ? JSON.parse(value.trim() || "[]") : value;
    } catch {
      return value;
    }
  }
  function fixed(entry: unknown): unknown {
    if (typeof entry !== "object" || entry === null) return entry;
    const { line, severity, status, test, ...rest } = entry as Record<string, unknown>;
    const result = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
    if (parseInt(String(line)) > 0) result.line = parseInt(String(line));
    if (/^(major|minor)$/i.test(String(severity))) result.severity = String(severity).toLowerCase();
    if (status) result.status = String(status).trim().toLowerCase();
    if (test) result.test = decoded(test);
    return result;
  }
  const list = (value: unknown): unknown[] => [decoded(value) ?? []].flat().map(decoded).map(fixed);
  const word = /^(approve)d?$|^(revise)d?$|^(block)(?:ed)?$/.exec(
    String(given.verdict).trim().toLowerCase(),
  );
  return {
    verdict: word ? word[1] ?? word[2] ?? word[3] : given.verdict,
    summary: given.summary,
    findings: list(given.findings),
    requirements: list(given.requirements),
    cleared: list(given.cleared),
  };
}
