/** The controls that need a word more from the user, or have something to report. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { go, pathOf } from "../address";
import { api, body } from "../api/client";
import { ofRun, type Run, type Step, useRuns } from "../api/runs";
import { counted } from "../format";
import { Dialog, FormDialog } from "../parts/Dialog";
import { Empty, Loaded } from "../parts/Notice";
import { forkPoints, useFork } from "./forking";
import { spoken } from "./steps";

interface Props {
  run: Run;
  step: Step;
  onClose: () => void;
}

export function SaveState({ run, onClose }: Props) {
  const [name, setName] = useState("");
  const saving = useMutation({
    mutationFn: () =>
      body(api.POST("/api/v1/runs/{run_id}/states", { ...ofRun(run.run_id), body: { name } })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Save state"
      action="Save"
      work={saving}
      onSubmit={saving.mutate}
      onClose={onClose}
    >
      <p className="muted">
        The run is on disk already. A name lets you fork from this place later.
      </p>
      <Labelled name="Name">
        <input
          type="text"
          data-first
          maxLength={80}
          placeholder={`state-${run.saved.length + 1}`}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Labelled>
    </FormDialog>
  );
}

export function Fork({ run, step, onClose }: Props) {
  const points = forkPoints(run).map(({ name }) => name);
  const [from, setFrom] = useState(points.includes(step.name) ? step.name : (points.at(-1) ?? ""));
  const [paused, setPaused] = useState(true);
  const forking = useFork(run);
  const fork = () => forking.start({ step: from, paused });
  return (
    <FormDialog
      title="Fork this run"
      action="Fork"
      work={forking}
      onSubmit={fork}
      onClose={onClose}
    >
      <p className="muted">A new run keeps all that came before a step, and goes on from there.</p>
      <Labelled name="From">
        <select data-first value={from} onChange={(event) => setFrom(event.target.value)}>
          {run.saved.map(({ name, step }, position) => (
            <option key={position} value={name}>
              {name} ({spoken(step)})
            </option>
          ))}
          {points.map((name) => (
            <option key={name} value={name}>
              {spoken(name)}
            </option>
          ))}
        </select>
      </Labelled>
      <label className="choice">
        <input type="checkbox" checked={paused} onChange={() => setPaused(!paused)} />
        Pause there, so that a module can be changed
      </label>
    </FormDialog>
  );
}

export function CompareWith({ run, onClose }: Props) {
  const alike = (useRuns().data ?? []).filter(
    ({ kind, run_id }) => kind === run.kind && run_id !== run.run_id,
  );
  const likeliest =
    alike.find(({ run_id }) => run_id === run.forked_from) ??
    alike.find(({ title }) => title === run.title) ??
    alike[0];
  const [chosen, setChosen] = useState<string>();
  const other = alike.find(({ run_id }) => run_id === chosen) ?? likeliest;
  const compare = () => {
    if (!other) return;
    const pair = other.created_at < run.created_at ? [other, run] : [run, other];
    go(pathOf("runs", ...pair.map(({ run_id }) => run_id)));
  };
  return (
    <FormDialog
      title="Compare two runs"
      action="Compare"
      onSubmit={other && compare}
      onClose={onClose}
    >
      {!other && (
        <p className="muted">There is no other run of this kind yet. Fork this one first.</p>
      )}
      <Labelled name="With">
        <select
          data-first
          value={other?.run_id}
          onChange={(event) => setChosen(event.target.value)}
        >
          {alike.map(({ run_id, title }) => (
            <option key={run_id} value={run_id}>
              {run_id} · {title.slice(0, 80)}
            </option>
          ))}
        </select>
      </Labelled>
    </FormDialog>
  );
}

export function Replay({ run, onClose }: Props) {
  const replay = useQuery({
    queryKey: ["replay", run.run_id],
    queryFn: () => body(api.POST("/api/v1/runs/{run_id}/replay", ofRun(run.run_id))),
    refetchOnWindowFocus: false,
  });
  return (
    <Dialog title="Replay" onClose={onClose}>
      <Loaded query={replay} waiting="Running each step again on the recording">
        {({ identical, comparisons }) =>
          identical ? (
            <Empty title="Identical">
              All {counted(comparisons.length, "step")} gave the same output again, with no call to
              the outside.
            </Empty>
          ) : (
            <ul className="fields">
              {comparisons
                .filter((step) => !step.identical)
                .map(({ step, reason }) => (
                  <li key={step}>
                    <b>{spoken(step)}</b>: {reason ?? "the output differs"}
                  </li>
                ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Labelled({ name, children }: { name: string; children: ReactNode }) {
  return (
    <label className="field">
      <span className="label">{name}</span>
      {children}
    </label>
  );
}
