import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Api, api, body } from "../api/client";
import type { Step } from "../api/runs";
import { counted, dollars, duration, figure } from "../format";
import { Group, Some } from "../parts/layout";
import { Empty, Failure, Loaded } from "../parts/Notice";

/** Each call of a step to a language model, with its prompt, reply and cost. */
export function Calls({ id, step, count }: { id: string; step: Step; count: number }) {
  const calls = useQuery({
    queryKey: ["calls", id, step.name, step.state, count],
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/v1/runs/{run_id}/calls/{step}", {
          params: { path: { run_id: id, step: step.name } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <div className="body" tabIndex={0}>
      <Loaded query={calls}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No model calls">
              A module that uses a language model lists each prompt here, with its reply and cost.
            </Empty>
          ) : (
            <Some of={all} first={50}>
              {(shown) => shown.map((call, at) => <Call key={at} call={call} isFirst={at === 0} />)}
            </Some>
          )
        }
      </Loaded>
    </div>
  );
}

function Call({ call, isFirst }: { call: Api<"ModelCall">; isFirst: boolean }) {
  const [isOpen, setOpen] = useState(isFirst);
  const { attempts } = call;
  const sum = (part: (attempt: Api<"LLMCallRecord">) => number) =>
    attempts.reduce((total, each) => total + part(each), 0);
  const isPriced = attempts.every((each) => each.estimated_cost_usd !== null);
  const figures = [
    attempts.length > 1 && counted(attempts.length, "attempt"),
    `${figure(sum((each) => each.input_tokens))} in`,
    `${figure(sum((each) => each.output_tokens))} out`,
    duration(sum((each) => each.latency_ms) / 1000),
    dollars(isPriced ? sum((each) => each.estimated_cost_usd ?? 0) : null),
  ];
  return (
    <details className="call" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="mono">
        <b>{call.name}</b>
        <span className="clipped muted">{call.route}</span>
        {call.error && (
          <span className="tag" data-tag="negated">
            failed
          </span>
        )}
        <span>{attempts.length > 0 ? figures.filter(Boolean).join(" · ") : "reused, $0"}</span>
      </summary>
      {isOpen && call.error && <Failure error={new Error(call.error)} />}
      {isOpen &&
        Object.entries({
          Instructions: call.system,
          Prompt: call.user,
          Reply: indented(call.reply),
        }).map(
          ([title, text]) =>
            text && (
              <Group key={title} title={title}>
                <pre tabIndex={0}>{text}</pre>
              </Group>
            ),
        )}
    </details>
  );
}

function indented(reply: string | null): string | null {
  try {
    return reply && JSON.stringify(JSON.parse(reply), null, 2);
  } catch {
    return reply;
  }
}
