/** Two runs side by side: what was changed, where they part, and any step's output in each. */

import { useQuery } from "@tanstack/react-query";
import { Jump, Link, pathOf, useParameter } from "../address";
import { type Api, api, body } from "../api/client";
import { hasEnded, type Run, runQuery, type Step } from "../api/runs";
import { dollars, figure, plain } from "../format";
import { Value } from "../inspect/Value";
import { Group, Pane, Some, Table, Title } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { ReadBy } from "../parts/quotes";
import { Meters } from "./Reasoning";
import { Status, statusOf } from "./Status";
import { hasOutput, presentStep, spoken, stepsOf } from "./steps";

const FOLLOW_MS = 1000;

export function Compare({ before, after }: { before: string; after: string }) {
  const first = useFollowed(before);
  const second = useFollowed(after);
  const chosen = useParameter("step");
  const diff = useQuery({
    queryKey: ["diff", before, after, first.data?.seq, second.data?.seq],
    placeholderData: (earlier) => earlier,
    queryFn: () =>
      body(
        api.GET("/api/v1/runs/{run_id}/diff/{other}", {
          params: { path: { run_id: before, other: after } },
        }),
      ),
  });
  return (
    <>
      <Title>Two runs</Title>
      <Loaded query={diff} waiting="Comparing">
        {(found) =>
          first.data &&
          second.data && (
            <div className="split compare">
              <Differences diff={found} runs={[first.data, second.data]} chosen={chosen} />
              <Side letter="A" run={first.data} chosen={chosen} />
              <Side letter="B" run={second.data} chosen={chosen} />
            </div>
          )
        }
      </Loaded>
    </>
  );
}

/** A run that has not ended may go on at any time, from here or from another tab. */
function useFollowed(id: string) {
  return useQuery({
    ...runQuery(id),
    refetchInterval: ({ state }) => (state.data && !hasEnded(state.data) ? FOLLOW_MS : false),
  });
}

function named(run: Run, name: string | null): Step | undefined {
  return stepsOf(run).find((step) => step.name === name && hasOutput(step));
}

interface DifferencesProps {
  diff: Api<"RunDiff">;
  runs: [Run, Run];
  chosen: string | null;
}

function Differences({ diff, runs, chosen }: DifferencesProps) {
  const names = new Set(
    runs.flatMap(stepsOf).flatMap((step) => (hasOutput(step) ? step.name : [])),
  );
  const changed = new Set(diff.steps.map(({ name }) => name));
  const verdict = diff.identical ? "None" : `${changed.size} of ${names.size} steps`;
  return (
    <Pane title="Differences" tools={<span className="label">{verdict}</span>}>
      <Group title="What was changed" count={diff.manifest.length}>
        <Some of={diff.manifest} first={5}>
          {(shown) =>
            shown.map(({ name, before, after }) => (
              <div key={name} className="change mono">
                {name}
                <del>{plain(before)}</del>
                <ins>{plain(after)}</ins>
              </div>
            ))
          }
        </Some>
      </Group>
      <Claims title="Claims only in A" of={diff.claims_removed} Mark="del" />
      <Claims title="Claims only in B" of={diff.claims_added} Mark="ins" />
      <Table columns={["Step", "#A", "#B", "Output"]}>
        {[...names].map((name) => (
          <tr key={name}>
            <td className="wide">
              <Jump
                className="whole"
                set={{ step: name === chosen ? null : name }}
                aria-current={name === chosen}
              >
                {spoken(name)}
              </Jump>
            </td>
            {runs.map((run, side) => {
              const volume = named(run, name)?.volume;
              return (
                <td key={side} className="number">
                  {volume == null ? "–" : figure(volume)}
                </td>
              );
            })}
            <td className={changed.has(name) ? "mono differs" : "mono muted"}>
              {runs.some((run) => !hasEnded(run) && !named(run, name))
                ? "to come"
                : changed.has(name)
                  ? "differs"
                  : "same"}
            </td>
          </tr>
        ))}
      </Table>
    </Pane>
  );
}

function Claims({ title, of, Mark }: { title: string; of: string[]; Mark: "del" | "ins" }) {
  return (
    <Group title={title} count={of.length}>
      <Some of={of} first={3}>
        {(shown) =>
          shown.map((claim) => (
            <p key={claim} className="change" dir="auto">
              <Mark>{claim}</Mark>
            </p>
          ))
        }
      </Some>
    </Group>
  );
}

function Side({ letter, run, chosen }: { letter: string; run: Run; chosen: string | null }) {
  // A run that goes on has no output yet at its present step.
  const latest = named(run, presentStep(run)?.name ?? null) ?? stepsOf(run).findLast(hasOutput);
  const step = chosen ? named(run, chosen) : latest;
  return (
    <section className="pane" aria-label={`Run ${letter}`}>
      <header>
        <h2 className="label clipped">
          {letter} · <Link to={pathOf("runs", run.run_id)}>{run.run_id}</Link>
        </h2>
        <span className="label">{dollars(run.cost_usd)}</span>
        <Status of={statusOf(run)} />
      </header>
      <div className="goal">
        <h3 className="clipped" dir="auto" title={run.title}>
          {run.title}
        </h3>
      </div>
      {run.kind === "research" && <Meters of={run.result} />}
      <div className="strip">
        <span className="label clipped">{step && `${spoken(step.name)} · ${step.module}`}</span>
      </div>
      <ReadBy value={run.run_id}>
        {step ? (
          <Value key={step.name} run={run} name={step.name} />
        ) : (
          <Empty title="This run has not done that step" />
        )}
      </ReadBy>
    </section>
  );
}
