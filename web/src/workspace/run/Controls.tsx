import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { pathOf, setParameters } from "../address";
import { api, body, PREFIX } from "../api/client";
import { hasEnded, type Run, type Step } from "../api/runs";
import type { Unapplied } from "../config/Modules";
import { FormDialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { Key } from "../parts/Key";
import { Failure } from "../parts/Notice";
import { CompareWith, Fork, Replay, SaveState } from "./dialogs";

type Control = "resume" | "step" | "pause" | "stop" | "restart_loop";
const DIALOGS = { save: SaveState, fork: Fork, compare: CompareWith, replay: Replay };

interface Props {
  run: Run;
  step: Step;
  unapplied: Unapplied;
}

export function Controls({ run, step, unapplied }: Props) {
  const [open, setOpen] = useState<keyof typeof DIALOGS | "stop">();
  const working = useMutation({
    mutationFn: async (control: Control) => {
      if (control !== "pause" && control !== "stop") await unapplied.current?.();
      setParameters({ step: null, input: null }, "replace");
      return body(
        api.POST("/api/v1/runs/{run_id}/controls/{control}", {
          params: { path: { run_id: run.run_id, control } },
        }),
      );
    },
  });
  const isOver = hasEnded(run);
  const isRunning = run.status === "running";
  const isStill = !isOver && !isRunning && !run.prompt;
  // A step that is under way is finished first.
  const awaited = isRunning && !working.isError && working.variables;
  const control = (name: Control, isOffered: boolean) => ({
    disabled: !isOffered,
    onClick: () => working.mutate(name),
  });
  const Opened = open && open !== "stop" && DIALOGS[open];
  const close = () => setOpen(undefined);
  return (
    <>
      {working.error && <Failure error={working.error} className="banner" />}
      <div className="controls" role="group" aria-label="Controls">
        {isRunning ? (
          <Key icon="pause" shortcut="P" className="first" {...control("pause", true)}>
            {awaited === "pause" ? "Pausing" : "Pause"}
          </Key>
        ) : (
          <Key icon="play" shortcut="R" className="first" primary {...control("resume", isStill)}>
            Resume
          </Key>
        )}
        <Key icon="step" shortcut="S" {...control("step", isStill)}>
          Step
        </Key>
        <Key icon="stop" shortcut="X" disabled={isOver} onClick={() => setOpen("stop")}>
          {awaited === "stop" ? "Stopping" : "Stop"}
        </Key>
        <Key icon="restart" shortcut="L" {...control("restart_loop", !isOver)}>
          {run.kind === "research" ? "Restart loop" : "Restart"}
        </Key>
        <Key icon="save" shortcut="V" disabled={isOver} onClick={() => setOpen("save")}>
          Save state
        </Key>
        <a
          className="key"
          href={PREFIX + pathOf("runs", run.run_id, "export")}
          download
          aria-keyshortcuts="E"
        >
          <Icon name="export" />
          Export
          <kbd aria-hidden>E</kbd>
        </a>
        <Key icon="fork" shortcut="F" className="apart" onClick={() => setOpen("fork")}>
          Fork
        </Key>
        <Key icon="compare" shortcut="D" onClick={() => setOpen("compare")}>
          Compare
        </Key>
        <Key icon="check" shortcut="Y" disabled={!isOver} onClick={() => setOpen("replay")}>
          Replay
        </Key>
      </div>
      {Opened && <Opened run={run} step={step} onClose={close} />}
      {open === "stop" && !isOver && (
        <FormDialog
          title="Stop this run?"
          action="Stop"
          onSubmit={() => {
            working.mutate("stop");
            close();
          }}
          onClose={close}
        >
          <p>
            {run.kind === "research"
              ? "It ends with the answer that it has so far, and can then only be forked."
              : "The analysis can be resumed later."}
          </p>
        </FormDialog>
      )}
    </>
  );
}
