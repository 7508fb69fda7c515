/** Finding one's way among a run's steps. */

import type { Api } from "../api/client";
import { hasEnded, type Run, type Step } from "../api/runs";

/** What each stage's volume counts. */
const UNITS: Partial<Record<string, [one: string, many?: string]>> = {
  query: ["query", "queries"],
  search: ["hit"],
  ingest: ["document"],
  extract: ["claim"],
  merge: ["fact"],
  store: ["node", "nodes, edges"],
  synthesize: ["citation"],
  reason: ["gap"],
};

export function unitOf({ stage, volume }: Step): string {
  const [one, many = `${one}s`] = UNITS[stage] ?? ["item"];
  return volume === 1 ? one : many;
}

export function stepsOf(run: Run): Step[] {
  return run.loops.flatMap((loop) => loop.steps);
}

export function hasOutput({ state, seconds }: Step): boolean {
  return state === "done" || state === "reused" || (state === "failed" && seconds != null);
}

/** Where the run stands: at work or waiting, or else at what it came to. */
export function presentStep(run: Run): Step | undefined {
  const steps = stepsOf(run);
  const outcome = run.kind === "research" ? "synthesize" : "claims";
  const finished = steps.filter(hasOutput);
  if (hasEnded(run)) {
    return finished.findLast(({ stage }) => stage === outcome) ?? finished.at(-1) ?? steps[0];
  }
  return (
    steps.find(({ name }) => name === run.paused_at) ??
    steps.find((step) => step.state !== "waiting" && !hasOutput(step)) ??
    steps.find((step) => !hasOutput(step)) ??
    steps.at(-1)
  );
}

export function loopOf(run: Run, step: Step): Api<"LoopView"> | undefined {
  return run.loops.find((loop) => loop.steps.some(({ name }) => name === step.name));
}

/** A step's own loop if the reasoner has weighed it, and else the one before. */
export function weighedBy(run: Run, step: Step): Api<"LoopView"> | undefined {
  const last = loopOf(run, step)?.number ?? 0;
  return run.loops.findLast(({ number, state }) => number <= last && state);
}

/** "iter2_search" as "search, loop 2". */
export function spoken(name: string): string {
  const [, loop, stage] = /^iter(\d+)_(.+)$/.exec(name) ?? [];
  return loop && stage ? `${stage}, loop ${loop}` : name.replaceAll("_", " ");
}
