import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Api, api, body } from "../api/client";
import { ofRun } from "../api/runs";
import { Key } from "../parts/Key";
import { Failure } from "../parts/Notice";

/** What the run has asked. It is no dialog, so that the run's data can be read before replying. */
export function Prompt({ id, prompt }: { id: string; prompt: Api<"UserPrompt"> }) {
  const [typed, setTyped] = useState("");
  const replying = useMutation({
    mutationFn: (text: string | null) =>
      body(api.POST("/api/v1/runs/{run_id}/reply", { ...ofRun(id), body: { text } })),
  });
  return (
    <form
      className="prompt"
      aria-label="The run's question"
      onSubmit={(event) => {
        event.preventDefault();
        replying.mutate(typed);
      }}
    >
      <p role="alert" dir="auto">
        {prompt.text}
      </p>
      {prompt.options.map((option) => (
        <button key={option} type="button" className="chip" onClick={() => replying.mutate(option)}>
          {option}
        </button>
      ))}
      <input
        type="text"
        aria-label="Your reply"
        aria-keyshortcuts="Q"
        placeholder={prompt.kind === "budget" ? "Another amount, in $" : "In your own words"}
        maxLength={2000}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Key type="submit" primary disabled={!typed.trim()}>
        Reply
      </Key>
      <Key onClick={() => replying.mutate(null)}>Pass</Key>
      {replying.error && <Failure error={replying.error} />}
    </form>
  );
}
