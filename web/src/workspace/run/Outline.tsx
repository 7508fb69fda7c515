import { Jump, Link, pathOf } from "../address";
import { hasEnded, type Run, type Step } from "../api/runs";
import { duration, words } from "../format";
import { Group, Level, Pane } from "../parts/layout";
import { hasOutput, stepsOf } from "./steps";

const LAMPS: Partial<Record<string, string>> = { done: "completed", reused: "completed" };

/** An analysis has no reasoner. In its place stand all its steps, with where the time went. */
export function Outline({ run, step }: { run: Run; step: Step }) {
  const steps = stepsOf(run);
  const longest = Math.max(0.001, ...steps.map(({ seconds }) => seconds ?? 0));
  const count = `${steps.filter(hasOutput).length} of ${steps.length} steps`;
  return (
    <Pane title="Analysis" className="side" tools={<span className="label">{count}</span>}>
      <div className="goal">
        <p className="label">Document</p>
        <h3 dir="auto">
          {hasEnded(run) && run.document_id ? (
            <Link to={pathOf("library", run.document_id)}>{run.title}</Link>
          ) : (
            run.title
          )}
        </h3>
      </div>
      {run.loops.map((phase) => (
        <Group key={phase.number} title={`${phase.number} ${phase.reason}`}>
          {phase.steps.map(({ name, stage, state, seconds, errors }) => (
            <Jump
              key={name}
              className="entry timed"
              set={{ step: name, tab: null }}
              aria-current={name === step.name}
            >
              <span
                className="lamp"
                data-state={errors.length > 0 ? "failed" : (LAMPS[state] ?? state)}
              />
              <span className="clipped">{words(stage)}</span>
              {run.breakpoints.includes(stage) && <span className="tag">break</span>}
              <Level of={(seconds ?? 0) / longest} />
              <span className="mono muted">{seconds == null ? "" : duration(seconds)}</span>
            </Jump>
          ))}
        </Group>
      ))}
    </Pane>
  );
}
