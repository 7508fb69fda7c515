/** One run, live or past: its reasoning, its flow, one step's data and modules, and the controls. */

import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { go, Link, pathOf, useParameter } from "../address";
import { Problem } from "../api/client";
import { hasEnded, type Run as RunView, runQuery } from "../api/runs";
import { Modules, type Unapplied } from "../config/Modules";
import { dollars, duration } from "../format";
import { Inspector } from "../inspect/Inspector";
import { Title } from "../parts/layout";
import { Failure, Loaded } from "../parts/Notice";
import { Controls } from "./Controls";
import { Flow } from "./Flow";
import { Outline } from "./Outline";
import { Prompt } from "./Prompt";
import { Reasoning } from "./Reasoning";
import { Status, statusOf } from "./Status";
import { loopOf, presentStep, spoken, stepsOf } from "./steps";
import { type JournalEvent, useJournal } from "./watch";

const GONE = [404, 413, 422];

export function Run({ id }: { id: string }) {
  const query = useQuery({ ...runQuery(id), refetchOnWindowFocus: false });
  const journal = useJournal(id);
  // A file that turns out to be a copy leads to the run of its original.
  const actual = query.data?.run_id ?? id;
  useEffect(() => {
    if (actual !== id) go(pathOf("runs", actual), "replace");
  }, [actual, id]);
  // A file that cannot be read leaves no run behind, and neither does one that is erased.
  if (query.error instanceof Problem && GONE.includes(query.error.status)) {
    return <Failure error={query.error} />;
  }
  return <Loaded query={query}>{(run) => <Bench run={run} journal={journal} />}</Loaded>;
}

function Bench({ run, journal }: { run: RunView; journal: JournalEvent[] }) {
  const chosen = useParameter("step");
  const unapplied: Unapplied = useRef(null);
  const pinned = stepsOf(run).find(({ name }) => name === chosen);
  const step = pinned ?? presentStep(run);
  if (!step) return null;
  const shared = { run, step };
  return (
    <>
      <Title>{run.title}</Title>
      <Readout run={run} />
      {run.error && <Failure error={new Error(run.error)} className="banner" />}
      {run.prompt && <Prompt key={run.prompt.text} id={run.run_id} prompt={run.prompt} />}
      <div className="bench">
        {run.kind === "research" ? <Reasoning run={run} at={pinned} /> : <Outline {...shared} />}
        <Flow {...shared} isFollowing={!pinned} />
        <Inspector key={`inspector ${step.name}`} {...shared} journal={journal} />
        <Modules key={`modules ${step.stage}`} {...shared} unapplied={unapplied} />
      </div>
      <Controls {...shared} unapplied={unapplied} />
    </>
  );
}

function Readout({ run }: { run: RunView }) {
  const present = presentStep(run);
  const seconds = stepsOf(run).reduce((sum, step) => sum + (step.seconds ?? 0), 0);
  const loop = hasEnded(run) ? run.loops.length : present && loopOf(run, present)?.number;
  const isStill = present && !hasEnded(run) && run.status !== "running";
  return (
    <div className="readout">
      <p role="status" className="state">
        <Status of={run.prompt ? "asking" : statusOf(run)} />
        {present && !hasEnded(run) && !run.prompt && (
          <span className="label">
            {isStill && run.status !== "failed" ? "before" : "at"} {spoken(present.name)}
          </span>
        )}
      </p>
      <p className="mono">{run.run_id}</p>
      {run.imported && <p className="tag">imported</p>}
      {run.forked_at && (
        <p className="mono muted clipped" title={run.changes.join("\n")}>
          fork of{" "}
          {run.forked_from ? (
            <Link to={pathOf("runs", run.forked_from)}>{run.forked_from}</Link>
          ) : (
            "a run that is not in this library"
          )}{" "}
          at {spoken(run.forked_at)}
        </p>
      )}
      <dl>
        <dt className="label">{run.kind === "research" ? "Loop" : "Phase"}</dt>
        <dd>
          {loop} of {run.max_iterations ?? run.loops.length}
        </dd>
        <dt className="label">In steps</dt>
        <dd>{duration(seconds)}</dd>
        <dt className="label">Cost</dt>
        <dd>
          {dollars(run.cost_usd)}
          {run.budget_usd != null && ` of ${dollars(run.budget_usd)}`}
        </dd>
      </dl>
    </div>
  );
}
