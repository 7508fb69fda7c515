/** One step: what it took, what it gave, what it asked of a model, and what it recorded. */

import { Jump, setParameters, useParameter } from "../address";
import type { Api } from "../api/client";
import { hasEnded, type Run, type Step } from "../api/runs";
import { dollars, duration, figure, words } from "../format";
import { Key } from "../parts/Key";
import { Level } from "../parts/layout";
import { Empty, Failure, Warnings } from "../parts/Notice";
import { hasOutput, spoken, stepsOf } from "../run/steps";
import { eventsOf, type JournalEvent } from "../run/watch";
import { Calls } from "./Calls";
import { Cards } from "./Cards";
import { Journal } from "./Journal";
import { Value } from "./Value";

const TABS = { input: "I", output: "O", calls: "C", journal: "J" };

interface Props {
  run: Run;
  step: Step;
  journal: JournalEvent[];
}

export function Inspector({ run, step, journal }: Props) {
  const asked = useParameter("tab");
  const isWide = useParameter("wide") !== null;
  const tab = asked && asked in TABS ? asked : step.state === "paused" ? "input" : "output";
  const events = eventsOf(journal, step.name);
  const callCount = events.filter(({ kind }) => kind === "llm").length;
  const figures = [
    step.module,
    step.seconds != null && duration(step.seconds),
    step.cost_usd !== 0 && dollars(step.cost_usd),
  ];
  return (
    <section
      className={isWide ? "pane inspector widened" : "pane inspector"}
      aria-label="Inspector"
    >
      <header>
        <h2 className="label clipped">
          {words(step.stage)} <span className="muted">{figures.filter(Boolean).join(" · ")}</span>
        </h2>
        {Object.entries(TABS).map(([name, shortcut]) => (
          <Jump
            key={name}
            className="tab"
            set={{ tab: name }}
            aria-current={name === tab}
            aria-keyshortcuts={shortcut}
          >
            {name}
            {name === "calls" && callCount > 0 && ` ${figure(callCount)}`}
          </Jump>
        ))}
        <Key
          icon="widen"
          label="Widen the inspector"
          shortcut="W"
          aria-pressed={isWide}
          onClick={() => setParameters({ wide: isWide ? null : 1 }, "replace")}
        />
      </header>
      {step.errors.length + step.warnings.length > 0 && (
        <div className="notices" tabIndex={0}>
          {step.errors.map((error, position) => (
            <Failure key={position} error={new Error(error)} />
          ))}
          <Warnings messages={step.warnings} />
        </div>
      )}
      {tab === "input" && <Inputs run={run} step={step} journal={journal} />}
      {tab === "output" && <Output run={run} step={step} journal={journal} />}
      {tab === "calls" && <Calls id={run.run_id} step={step} count={callCount} />}
      {tab === "journal" && <Journal all={journal} own={events} />}
    </section>
  );
}

function Inputs({ run, step, journal }: Props) {
  const asked = useParameter("input");
  const order = stepsOf(run).map(({ name }) => name);
  // The freshest input says most about the step.
  const names = [...new Set(Object.values(step.inputs))].sort(
    (a, b) => order.indexOf(b) - order.indexOf(a),
  );
  const name = names.find((each) => each === asked) ?? names[0];
  const maker = stepsOf(run).find((each) => each.name === name);
  if (!name) return <Empty title="This step reads nothing" />;
  return (
    <>
      <div className="strip top inputs" role="group" aria-label="Inputs">
        {names.map((each) => (
          <button
            key={each}
            type="button"
            className="tab"
            aria-current={each === name}
            onClick={() => setParameters({ input: each })}
          >
            {spoken(each)}
          </button>
        ))}
      </div>
      {maker ? (
        <Output run={run} step={maker} journal={journal} />
      ) : (
        <Value key={name} run={run} name={name} />
      )}
    </>
  );
}

function Output({ run, step, journal }: Props) {
  const events = eventsOf(journal, step.name);
  if (hasOutput(step)) return <Value key={step.name} run={run} name={step.name} events={events} />;
  if (step.state !== "running") {
    const reason = hasEnded(run) ? "The run ended before this step." : "The step has not finished.";
    return <Empty title="No output">{reason}</Empty>;
  }
  const reports = events.filter(
    ({ event }) => event === "document",
  ) as unknown as Api<"DocumentCard">[];
  const cards = new Map(reports.map((card) => [card.key, card]));
  return (
    <div className="body" tabIndex={0}>
      <div className="working">
        <p>
          {step.label}
          <span className="label">
            {step.total == null ? "Running" : `${figure(step.done)} of ${figure(step.total)}`}
          </span>
        </p>
        <Level of={step.total ? step.done / step.total : 0} />
      </div>
      <Cards cards={[...cards.values()]} />
    </div>
  );
}
