// When a request is worth sending again. The rules are those of the providers' own clients.

const MAX_RETRIES = 4;
const FIRST_PAUSE_MS = 500;
/** A server that asks for a longer pause is out of quota, and the user should hear that now. */
const LONGEST_PAUSE_MS = 60_000;

/** Whether a status says that the same request may succeed later. */
export function isTransient(status: number): boolean {
  return status >= 500 || [408, 409, 429].includes(status);
}

/** The pause that a response asks for, in milliseconds. */
export function askedPause(headers: Headers): number | undefined {
  const retryAfter = headers.get("retry-after") ?? "";
  const readings = [
    Number(headers.get("retry-after-ms") || NaN),
    Number(retryAfter || NaN) * 1000,
    Date.parse(retryAfter) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}

/** How long to pause after `retries` earlier retries, or undefined to give up. */
export function pauseBeforeRetry(retries: number, askedMs: number | undefined): number | undefined {
  if (retries >= MAX_RETRIES) return undefined;
  if (askedMs !== undefined) return askedMs <= LONGEST_PAUSE_MS ? askedMs : undefined;
  // The jitter keeps requests that failed together from coming back together.
  return FIRST_PAUSE_MS * 2 ** retries * (1 - Math.random() / 4);
}
