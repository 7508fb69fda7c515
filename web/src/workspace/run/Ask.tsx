import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { go, pathOf, useParameter } from "../address";
import { type Api, api, body } from "../api/client";
import { useAbout, useDocuments } from "../api/library";
import { useDraft } from "../draft";
import { toggled } from "../lists";
import { Key } from "../parts/Key";
import { Failure, Loaded } from "../parts/Notice";

const PURPOSES: Partial<Record<string, string>> = {
  query: "Turns the question into searches",
  search: "Ranks passages in each source",
  ingest: "Fetches and reads what was found",
  extract: "Takes the claims in those passages",
  merge: "Joins names, and finds disputes",
  store: "Adds the facts to the run's graph",
  synthesize: "Writes an answer with citations",
  reason: "Stops, asks you, or loops again",
};

/** A question for the debugger, with its breakpoints, sources and limits. */
export function Ask() {
  return <Loaded query={useAbout()}>{(about) => <Form about={about} />}</Loaded>;
}

type Scope = Pick<Api<"QuestionRequest">, "documents" | "tags">;

/** Its value is a `Scope` as JSON. */
function ScopeChoice({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const documents = useDocuments().data ?? [];
  if (documents.length < 2) return null;
  const tags = [...new Set(documents.flatMap((document) => document.tags))].sort();
  const option = (scope: Scope, name: string) => (
    <option key={JSON.stringify(scope)} value={JSON.stringify(scope)}>
      {name}
    </option>
  );
  return (
    <label className="field scope">
      <span className="label">Only in</span>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {option({}, "All documents")}
        {tags.map((tag) => option({ tags: [tag] }, `Tag: ${tag}`))}
        {documents.map((each) => option({ documents: [each.document_id] }, each.label))}
      </select>
    </label>
  );
}

function Form({ about }: { about: Api<"About"> }) {
  const [question, setQuestion] = useDraft("debugger", useParameter("q"));
  const [breakpoints, setBreakpoints] = useState<string[]>([]);
  const [sources, setSources] = useState(about.sources);
  const [scope, setScope] = useState("{}");
  const [others, setOthers] = useState("");
  const [loops, setLoops] = useState(String(about.max_iterations));
  const [budget, setBudget] = useState(String(about.budget_usd ?? ""));
  const named = [...sources, ...others.split(/\s+/).filter(Boolean)];
  const asking = useMutation({
    mutationFn: (paused: boolean) =>
      body(
        api.POST("/api/v1/questions", {
          body: {
            question,
            sources: named,
            ...(JSON.parse(scope) as Scope),
            breakpoints,
            paused,
            max_iterations: loops ? Number(loops) : null,
            budget_usd: budget ? Number(budget) : null,
          },
        }),
      ),
    onSuccess: ({ run_id }) => go(pathOf("runs", run_id)),
  });
  const isReady = question.trim() !== "" && named.length > 0 && !asking.isPending;
  return (
    <form
      className="ask"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) asking.mutate(false);
      }}
    >
      <div className="query">
        <input
          type="text"
          aria-label="Question"
          aria-keyshortcuts="/"
          placeholder="Ask, and watch each stage"
          dir="auto"
          value={question}
          onChange={(event) => setQuestion(event.target.value)}
        />
        <Key icon="step" disabled={!isReady} onClick={() => asking.mutate(true)}>
          Start paused
        </Key>
        <Key icon="play" type="submit" primary disabled={!isReady}>
          Ask
        </Key>
      </div>
      {asking.error && <Failure error={asking.error} className="banner" />}
      <div className="stages" role="group" aria-label="Breakpoints">
        {about.stages.map((stage) => (
          <div key={stage} className="stage">
            <div className="face">
              <span className="name">{stage}</span>
              <span className="purpose">{PURPOSES[stage]}</span>
            </div>
            <button
              type="button"
              className="break label"
              aria-label={`Break before ${stage}`}
              aria-pressed={breakpoints.includes(stage)}
              onClick={() => setBreakpoints(toggled(breakpoints, stage))}
            >
              Break
            </button>
          </div>
        ))}
      </div>
      <div className="limits">
        <fieldset>
          <legend className="label">Sources</legend>
          {[...new Set(["library", ...about.sources])].map((source) => (
            <label key={source} className="choice" title={source}>
              <input
                type="checkbox"
                checked={sources.includes(source)}
                onChange={() => setSources(toggled(sources, source))}
              />
              <span className="clipped">{source.split(/[\\/]/).findLast(Boolean)}</span>
            </label>
          ))}
        </fieldset>
        <ScopeChoice value={scope} onChange={setScope} />
        <label className="field others">
          <span className="label">Sources on the internet</span>
          <input
            type="text"
            placeholder="arxiv  github  web  github:owner/name  https://…"
            value={others}
            onChange={(event) => setOthers(event.target.value)}
          />
        </label>
        <label className="field">
          <span className="label">Most loops</span>
          <input
            type="number"
            min={1}
            value={loops}
            onChange={(event) => setLoops(event.target.value)}
          />
        </label>
        <label className="field">
          <span className="label">Budget, $</span>
          <input
            type="number"
            min={0}
            step="any"
            placeholder="none"
            value={budget}
            onChange={(event) => setBudget(event.target.value)}
          />
        </label>
      </div>
    </form>
  );
}
