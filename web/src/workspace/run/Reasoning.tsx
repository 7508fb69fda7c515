/** The outer loop: what the reasoner knew and decided, at the run's present or at a chosen step. */

import { Jump } from "../address";
import type { Api } from "../api/client";
import type { Run, Step } from "../api/runs";
import { counted, percent, words } from "../format";
import { Chips, Group, Pane, Some } from "../parts/layout";
import { Warnings } from "../parts/Notice";
import { stepsOf, weighedBy } from "./steps";

export function Reasoning({ run, at }: { run: Run; at: Step | undefined }) {
  const latest = run.loops.findLast(({ state }) => state);
  const weighed = at ? weighedBy(run, at) : latest;
  const state = weighed?.state;
  const when = weighed ? `After loop ${weighed.number}` : "At the start";
  const noted = stepsOf(run).flatMap(({ name, errors }) => errors.map((e) => `${name}: ${e}`));
  return (
    <Pane title="Reasoning" className="side" tools={<span className="label">{when}</span>}>
      <div className="goal">
        <p className="label">Goal</p>
        <h3 dir="auto">{run.title}</h3>
      </div>
      {run.result && <Outcome result={run.result} brief={run.answer} />}
      <Warnings messages={run.result?.warnings.filter((text) => !noted.includes(text)) ?? []} />
      <Warnings messages={noted} />
      <Meters of={state} />
      {run.result && run.result.explanation !== latest?.state?.decision?.reason && (
        <Group title={`Ended: ${words(run.result.convergence_reason)}`}>
          {run.result.explanation}
        </Group>
      )}
      {state ? (
        <State state={state} />
      ) : (
        <p className="note">The reasoner weighs the evidence at the end of each loop.</p>
      )}
      <Decisions loops={run.loops.filter((loop) => loop.state && loop !== weighed)} />
    </Pane>
  );
}

function Outcome({ result, brief }: { result: Api<"AskResult">; brief: string | null }) {
  const cited = counted(result.citations.length, "citation");
  return (
    <Jump className="outcome" set={{ step: null, tab: null }}>
      <span className="label">Answer</span>
      <b dir="auto">{result.answered && !result.short_answer ? "Read the answer" : brief}</b>
      <span className="label">
        {cited}
        {result.conflicts.length > 0 && " · disputed"}
      </span>
    </Jump>
  );
}

function Decisions({ loops }: { loops: Api<"LoopView">[] }) {
  return (
    <Group title="Other loops" count={loops.length}>
      {loops.map(({ number, state, steps }) => (
        <Jump key={number} className="decision" set={{ step: steps.at(-1)?.name, tab: null }}>
          <span className="label">
            After {number} · {percent(state?.confidence ?? 0)} ·{" "}
            {state?.decision?.feedback ?? "stop"}
          </span>
          <span dir="auto">{state?.decision?.reason}</span>
        </Jump>
      ))}
    </Group>
  );
}

export function Meters({ of }: { of?: { confidence: number; coverage: number } | null }) {
  return (
    <div className="meters">
      {(["confidence", "coverage"] as const).map((name) => (
        <div key={name}>
          <span className="label">{name}</span>
          <b>{of ? percent(of[name]) : "–"}</b>
          <span className="meter" aria-hidden>
            <span style={{ width: percent(of?.[name] ?? 0) }} />
          </span>
        </div>
      ))}
    </div>
  );
}

export function State({ state }: { state: Api<"ResearchState"> }) {
  const { decision, gaps, known } = state;
  return (
    <>
      {decision && (
        <Group
          title={
            decision.action === "stop" ? "Decision: stop" : `Next: ${decision.feedback ?? "loop"}`
          }
        >
          <p dir="auto">{decision.reason}</p>
          <Some of={decision.next_queries} first={5}>
            {(shown) => <Queries of={shown} />}
          </Some>
        </Group>
      )}
      <Group title="Known" count={known.length}>
        <Chips of={known} />
      </Group>
      <Group title="Gaps" count={gaps.length}>
        <Some of={gaps} first={6}>
          {(shown) => (
            <ul className="gaps">
              {shown.map((gap, position) => (
                <li key={position} data-gap={gap.type}>
                  <span className="label">
                    {words(gap.type)}
                    {gap.attempts > 0 && ` · sought ${gap.attempts}×`}
                  </span>
                  <p dir="auto">{gap.description}</p>
                </li>
              ))}
            </ul>
          )}
        </Some>
      </Group>
    </>
  );
}

export function Queries({ of }: { of: readonly string[] }) {
  return (
    <ul className="queries mono">
      {of.map((query, position) => (
        <li key={position} dir="auto">
          {query}
        </li>
      ))}
    </ul>
  );
}
