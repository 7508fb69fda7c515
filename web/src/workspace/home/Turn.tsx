/** One question: what it was taken for, how far its run has come, and then its answer. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Link, pathOf } from "../address";
import { type Api, api, body } from "../api/client";
import { useLabels } from "../api/library";
import { hasEnded, ofRun, runQuery } from "../api/runs";
import { dollars, percent } from "../format";
import { Icon } from "../parts/Icon";
import { Key } from "../parts/Key";
import { Level } from "../parts/layout";
import { Failure, Warnings } from "../parts/Notice";
import { Prose, unquoted } from "../parts/Prose";
import { ReadBy, Where } from "../parts/quotes";
import { Prompt } from "../run/Prompt";
import { hasOutput, presentStep } from "../run/steps";
import { renewConversations } from "./conversations";

type Result = Api<"AskResult">;

const POLL_MS = 500;
/** The least confidence at which an answer is shown as a sure one. */
const SURE = 0.85;
const DOING: Partial<Record<string, string>> = {
  query: "Planning the search",
  search: "Searching the documents",
  synthesize: "Reading the passages for an answer",
  reason: "Checking the answer",
};

interface Props {
  of: Api<"TurnView">;
  isBusy: boolean;
  onRunning?: (isRunning: boolean) => void;
  onCorrect: (question: string) => void;
}

export function Turn({ of, isBusy, onRunning, onCorrect }: Props) {
  const { typed, question, run_id: run, result } = of;
  const [correction, setCorrection] = useState<string>();
  const again = <Key onClick={() => onCorrect(question)}>Ask again</Key>;
  return (
    <article className="turn">
      <h3 dir="auto">{typed}</h3>
      {correction !== undefined ? (
        <form
          className="taken"
          onSubmit={(event) => {
            event.preventDefault();
            onCorrect(correction);
            setCorrection(undefined);
          }}
        >
          <input
            type="text"
            aria-label="The question as you mean it"
            autoFocus
            value={correction}
            onChange={(event) => setCorrection(event.target.value)}
          />
          <Key type="submit" primary disabled={isBusy || !correction.trim()}>
            Ask this
          </Key>
          <Key onClick={() => setCorrection(undefined)}>Cancel</Key>
        </form>
      ) : (
        question !== typed && (
          <p className="taken" dir="auto">
            <span>
              Taken as <q>{question}</q>{" "}
              <button type="button" onClick={() => setCorrection(question)}>
                Correct it
              </button>
            </span>
          </p>
        )
      )}
      {result ? (
        <ReadBy value={result.run_id}>
          <Answer {...{ of, result }} onEdit={() => setCorrection(question)} />
        </ReadBy>
      ) : run ? (
        <Progress key={run} id={run} {...{ again, onRunning }} />
      ) : isBusy ? (
        <Working doing="Working out what you mean" share={0.04} />
      ) : (
        <div className="halted">This question was not asked. {again}</div>
      )}
    </article>
  );
}

function Working({ doing, share, stop }: { doing: string; share: number; stop?: () => void }) {
  return (
    <div className="progress">
      <p role="status">
        <span className="lamp" data-state="running" /> {doing}
      </p>
      {stop && (
        <Key className="quiet" icon="stop" onClick={stop}>
          Stop
        </Key>
      )}
      <Level of={share} />
    </div>
  );
}

type ProgressProps = Pick<Props, "onRunning"> & { id: string; again: ReactNode };

function Progress({ id, again, onRunning }: ProgressProps) {
  const { data: run, error } = useQuery({
    ...runQuery(id),
    refetchInterval: ({ state }) =>
      (state.data?.live || state.data?.status === "running") && POLL_MS,
  });
  const control = useMutation({
    mutationFn: (control: "stop" | "resume") =>
      body(
        api.POST("/api/v1/runs/{run_id}/controls/{control}", {
          params: { path: { run_id: id, control } },
        }),
      ),
    onSuccess: (_data, _control, _result, { client }) => client.invalidateQueries(runQuery(id)),
  });
  // Where the run asks for another name, the next turn is the place to give one.
  const seq = run?.seq;
  const isOpenQuestion = run?.prompt?.options.length === 0;
  useEffect(() => {
    if (!isOpenQuestion) return;
    void api.POST("/api/v1/runs/{run_id}/reply", { ...ofRun(id), body: { text: null } });
  }, [isOpenQuestion, id, seq]);
  const isOver = !!run && hasEnded(run);
  const isRunning = !error && (!run || isOver || isOpenQuestion || run.status === "running");
  useEffect(() => {
    if (isOver) void renewConversations();
  }, [isOver]);
  useEffect(() => {
    onRunning?.(isRunning);
    return () => onRunning?.(false);
  }, [isRunning, onRunning]);
  if (run?.prompt && !isOpenQuestion) return <Prompt id={id} prompt={run.prompt} />;
  if (!isRunning) {
    const failure = control.error ?? error ?? (run.status === "failed" && Error(run.error ?? ""));
    return (
      <div className="halted">
        {failure ? <Failure error={failure} /> : "This answer was interrupted."}
        {failure ? again : <Key onClick={() => control.mutate("resume")}>Go on</Key>}
      </div>
    );
  }
  const step = run && presentStep(run);
  const steps = run?.loops.at(-1)?.steps ?? [];
  const doing = (step && DOING[step.stage]) ?? "Gathering the facts";
  const round = run && run.loops.length > 1 ? `, round ${run.loops.length}` : "";
  return (
    <Working
      doing={run ? doing + round : "Starting"}
      share={run ? (steps.filter(hasOutput).length + 1) / (steps.length + 1) : 0.06}
      stop={run?.live ? () => control.mutate("stop") : undefined}
    />
  );
}

function verdictOn(result: Result) {
  const { answered, short_answer, conflicts, confidence, convergence_reason } = result;
  if (!answered && convergence_reason === "user_stop") return ["none", "Stopped"];
  if (!answered) return ["none", "No answer found"];
  if (conflicts.length > 0) return ["unsure", "Disputed"];
  if (confidence >= SURE) return ["sure", "Well supported"];
  return ["unsure", short_answer ? "Likely: check the source" : "Unsure: read the passages"];
}

interface AnswerProps {
  of: Api<"TurnView">;
  result: Result;
  onEdit: () => void;
}

function Answer({ of, result, onEdit }: AnswerProps) {
  const { citations, confidence, answered } = result;
  const [verdict, words] = verdictOn(result);
  const [copied, setCopied] = useState(false);
  const labelOf = useLabels();
  const costs = [result.cost_usd, of.rewriting_cost_usd];
  const cost = costs.includes(null) ? null : (costs[0] ?? 0) + (costs[1] ?? 0);
  const copy = async () => {
    const sources = citations.map(
      ({ document_id: id, filename, page, quote }, at) =>
        `[${at + 1}] ${labelOf(id, filename)}${page ? `, p. ${page}` : ""}: “${quote}”`,
    );
    await navigator.clipboard.writeText([result.question, result.answer, ...sources].join("\n\n"));
    setCopied(true);
  };
  return (
    <div className="answer" data-verdict={verdict} data-short={!!result.short_answer}>
      <p className="verdict" title={answered ? `Confidence ${percent(confidence)}` : undefined}>
        {words}
      </p>
      <Prose parts={of.prose} citations={citations} />
      <Warnings messages={result.missing} />
      <ul className="sources" aria-label="Sources">
        {unquoted(of.prose, citations).map((citation) => (
          <li key={citation.document_id}>
            <Icon name="file" />
            <Where place={{ ...citation, section: null, page: null }} />
          </li>
        ))}
      </ul>
      <div className="keys">
        <Link to={pathOf("runs", result.run_id)} className="key" title="See how it was found">
          Why?
        </Link>
        <Key className="quiet" icon={copied ? "check" : "copy"} onClick={() => void copy()}>
          {copied ? "Copied" : "Copy"}
        </Key>
        <Key className="quiet" icon="edit" onClick={onEdit}>
          Reword
        </Key>
        {cost !== 0 && <span className="label">{dollars(cost)}</span>}
      </div>
    </div>
  );
}
