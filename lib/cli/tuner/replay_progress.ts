// Runs a replay in front of a person: the number of requests first, then a progress bar.
import { hasModel } from "../../app/authority.ts";
import { callIn, type TunerContext } from "../../tuner/policy/context.ts";
import {
  prepareReplay,
  QUESTIONS_PER_REQUEST,
  type ReplayProgress,
  type ReplayRequest,
  type ReplayResult,
  runReplay,
} from "../../tuner/evaluation/questions/replay_all.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { type Host, progress } from "../host.ts";

const BAR_WIDTH = 20;
/** In a log or a pipe, the bar is printed this many times in all. */
const STEPS_IN_A_LOG = 5;

function barOf({ done, total, waitSeconds }: ReplayProgress, text: Catalogue): string {
  const filled = Math.floor(BAR_WIDTH * done / total);
  const bar = `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${done}/${total}`;
  return waitSeconds ? `${bar} ${commandWords(text).replay.waiting(waitSeconds)}` : bar;
}

/** Redraws one line on a terminal. Anywhere else it prints a few lines, and each wait. */
export function progressBar(host: Host, text: Catalogue): (state: ReplayProgress) => void {
  let lastStep = -1;
  return (state) => {
    if (host.stderr.isTTY) return void host.stderr.write(`\r\x1b[K${barOf(state, text)}`);
    const step = Math.floor(STEPS_IN_A_LOG * state.done / state.total);
    if (step > lastStep || state.waitSeconds) progress(host, barOf(state, text));
    lastStep = step;
  };
}

/** Replays all of a tenant's questions, going on from an unfinished run of the same change. */
export async function replayWithProgress(
  context: TunerContext,
  host: Host,
  request: ReplayRequest,
  { restart, signal }: { restart?: boolean; signal?: AbortSignal } = {},
): Promise<ReplayResult> {
  const { text } = context;
  const say = commandWords(text).replay;
  const call = callIn(context, { signal });
  const prepared = await prepareReplay(call, request, { restart });
  const left = prepared.waiting.length;
  const done = prepared.heading.total - left;
  if (done > 0) progress(host, say.resuming(done));
  const requests = Math.ceil(left / QUESTIONS_PER_REQUEST);
  progress(host, say.starting(left, requests));
  if (context.settings.local && hasModel(context.env)) {
    // Each request reads its stages. Each question takes one or two replies, and one check.
    progress(host, say.modelCalls(requests + 2 * left, requests + 3 * left));
  }
  try {
    return await runReplay(call, prepared, progressBar(host, text));
  } finally {
    host.stderr.write(host.stderr.isTTY ? "\n\n" : "\n");
  }
}
