/** The inner loop: one loop's stages with their volumes, and the way through all loops. */

import { useMutation } from "@tanstack/react-query";
import { Jump, setParameters } from "../address";
import { type Api, api, body, queries } from "../api/client";
import { hasEnded, ofRun, type Run, runQuery, type Step } from "../api/runs";
import { NO_GRAPH_CHOICE } from "../graph/choice";
import { duration, figure, words } from "../format";
import { toggled } from "../lists";
import { Icon } from "../parts/Icon";
import { Key } from "../parts/Key";
import { Level } from "../parts/layout";
import { Failure } from "../parts/Notice";
import { loopOf, stepsOf, unitOf } from "./steps";

interface Props {
  run: Run;
  step: Step;
  isFollowing: boolean;
}

function showing(step: Step | undefined) {
  return { ...NO_GRAPH_CHOICE, step: step?.name, input: null };
}

export function Flow({ run, step, isFollowing }: Props) {
  const steps = stepsOf(run);
  const position = steps.indexOf(step);
  const loop = loopOf(run, step);
  const most = Math.max(1, ...steps.map(({ volume }) => volume ?? 0));
  const { queryKey } = runQuery(run.run_id);
  const breaking = useMutation({
    mutationFn: (stages: string[]) =>
      body(
        api.PUT("/api/v1/runs/{run_id}/breakpoints", { ...ofRun(run.run_id), body: { stages } }),
      ),
    // Shown at once and sent in order, so that a quick second click builds on the first.
    scope: { id: "breakpoints" },
    onMutate: (breakpoints) => queries.setQueryData(queryKey, { ...run, breakpoints }),
    onError: () => queries.invalidateQueries({ queryKey }),
  });
  const { breakpoints } = run;
  const move = (to: number) => setParameters(showing(steps[to]), "replace");
  if (!loop) return null;
  return (
    <section className="flow" aria-label="Pipeline flow">
      <div className="strip top">
        <h2 className="label">Flow</h2>
        <input
          type="range"
          aria-label="Scrub through the steps"
          aria-valuetext={step.name}
          min={0}
          max={steps.length - 1}
          value={position}
          onChange={(event) => move(Number(event.target.value))}
        />
        <span className="label">
          Step {position + 1} of {steps.length}
        </span>
        <Key
          icon="back"
          label="Previous step"
          shortcut="ArrowLeft"
          disabled={position === 0}
          onClick={() => move(position - 1)}
        />
        <Key
          icon="forward"
          label="Next step"
          shortcut="ArrowRight"
          disabled={position === steps.length - 1}
          onClick={() => move(position + 1)}
        />
        <Key
          icon="live"
          label="Follow the run"
          shortcut="."
          aria-pressed={isFollowing}
          onClick={() => setParameters({ ...showing(undefined), tab: null })}
        />
      </div>
      <ol className="stages">
        {loop.steps.map((each) => (
          <li key={each.name} className="stage" data-state={each.state} data-stage={each.stage}>
            <Face step={each} most={most} isChosen={each === step} />
            <button
              type="button"
              className="break label"
              aria-label={`Break before ${words(each.stage)}`}
              aria-pressed={breakpoints.includes(each.stage)}
              aria-keyshortcuts={each === step ? "B" : undefined}
              disabled={hasEnded(run)}
              onClick={() => breaking.mutate(toggled(breakpoints, each.stage))}
            >
              Break
            </button>
          </li>
        ))}
      </ol>
      {breaking.error && <Failure error={breaking.error} className="banner" />}
      <Loops run={run} shown={loop} stage={step.stage} />
    </section>
  );
}

function Face({ step, most, isChosen }: { step: Step; most: number; isChosen: boolean }) {
  const { state, volume, done, total, seconds } = step;
  const isCounting = state === "running" && total != null;
  // Volumes differ by orders of magnitude, and a linear bar would hide all but the largest.
  const share = isCounting ? done / (total || 1) : Math.log1p(volume ?? 0) / Math.log1p(most);
  return (
    <Jump
      className="face"
      set={showing(step)}
      aria-current={isChosen}
      title={`${step.label} (${step.module})`}
    >
      <span className="name clipped">{words(step.stage)}</span>
      <span className="volume clipped">
        {isCounting ? figure(done) : volume == null ? "–" : figure(volume)}
      </span>
      <span className="unit clipped">{isCounting ? `of ${figure(total)}` : unitOf(step)}</span>
      <Level of={share} />
      <span className="unit clipped">
        {state === "done" && <Icon name="check" />}
        {state === "done" ? duration(seconds ?? 0) : state}
        {step.errors.length + step.warnings.length > 0 && (
          <span className="lamp" data-state="partial" role="img" aria-label="with warnings" />
        )}
        {step.swapped && (
          <span
            className="lamp"
            data-state="swapped"
            role="img"
            aria-label="swapped"
            title="Swapped"
          />
        )}
      </span>
    </Jump>
  );
}

function Loops({ run, shown, stage }: { run: Run; shown: Api<"LoopView">; stage: string }) {
  const isResearch = run.kind === "research";
  const kindOf = ({ number, reason }: Api<"LoopView">) =>
    isResearch ? (run.loops[number - 2]?.state?.decision?.feedback ?? "initial") : reason;
  return (
    <div className="loops">
      <nav aria-label={isResearch ? "Loops" : "Phases"}>
        {run.loops.map((loop) => (
          <Jump
            key={loop.number}
            className="tab"
            set={showing(loop.steps.find((step) => step.stage === stage) ?? loop.steps[0])}
            aria-current={loop === shown}
            title={loop.reason}
          >
            {isResearch && loop === shown && "Loop "}
            {loop.number}
            {(loop === shown || run.loops.length <= 4) && ` ${kindOf(loop)}`}
          </Jump>
        ))}
      </nav>
      {isResearch && (
        <p className="clipped" dir="auto" title={shown.reason}>
          {shown.reason}
        </p>
      )}
    </div>
  );
}
