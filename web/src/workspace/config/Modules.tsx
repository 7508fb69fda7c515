/** A stage's modules, each with a form made from the schema of its config. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { type RefObject, useImperativeHandle, useRef, useState } from "react";
import { type Api, api, body } from "../api/client";
import { hasEnded, ofRun, type Run, type Step } from "../api/runs";
import { words } from "../format";
import { Key } from "../parts/Key";
import { Failure, Loaded } from "../parts/Notice";
import { forkPoints, useFork } from "../run/forking";
import { hasOutput } from "../run/steps";
import { Control } from "./Control";
import { type Config, differing, type Field, fieldsOf } from "./fields";

const PLAIN_FIELDS = 3;

type Choice = Api<"ModuleChoice">;

interface Draft {
  module: string;
  config: Config;
}

/** Applies what the form holds, if anything. A control calls it before the run moves. */
export type Unapplied = RefObject<(() => Promise<void>) | null>;

interface Props {
  run: Run;
  step: Step;
  unapplied: Unapplied;
}

export function Modules({ run, step, unapplied }: Props) {
  const choices = useQuery({
    queryKey: ["modules", run.run_id, step.stage, run.swaps],
    queryFn: () =>
      body(
        api.GET("/api/v1/runs/{run_id}/modules/{stage}", {
          params: { path: { run_id: run.run_id, stage: step.stage } },
        }),
      ),
    placeholderData: (earlier) => earlier,
  });
  return (
    <section className="pane modules" aria-label="Module">
      <header>
        <h2 className="label">Module</h2>
        <span className="label clipped">{words(step.stage)}</span>
      </header>
      <Loaded query={choices}>
        {(offered) =>
          offered[0] && (
            <Form
              key={hasEnded(run) ? step.name : ""}
              usual={offered[0]}
              {...{ run, step, unapplied, offered }}
            />
          )
        }
      </Loaded>
    </section>
  );
}

function Form({
  run,
  step,
  unapplied,
  offered,
  usual,
}: Props & { offered: Choice[]; usual: Choice }) {
  const form = useRef<HTMLFormElement>(null);
  const [edited, setEdited] = useState<Draft>();
  /** Changes when the controls are to forget what was typed in them. */
  const [edition, setEdition] = useState(0);
  const isOver = hasEnded(run);
  const inForce = (choice: Choice): Draft => ({
    module: choice.id,
    config:
      isOver && choice.id === step.module ? { ...choice.config, ...step.config } : choice.config,
  });
  const current = offered.find(({ id, chosen }) => (isOver ? id === step.module : chosen)) ?? usual;
  const choice = offered.find(({ id }) => id === edited?.module) ?? current;
  const forking = useFork(run);
  const applying = useMutation({
    mutationFn: (swap: Api<"Swap">) =>
      body(api.POST("/api/v1/runs/{run_id}/swaps", { ...ofRun(run.run_id), body: swap })),
  });

  const { config } = edited ?? inForce(choice);
  const fields = fieldsOf(choice.config_schema).sort(
    (a, b) => Number(a.isOptional) - Number(b.isOptional),
  );
  const editable = Object.fromEntries(
    fields.flatMap(({ name }) =>
      name in choice.secrets || !(name in config) ? [] : [[name, config[name]]],
    ),
  );
  const changes = differing(editable, inForce(choice).config);
  const isChanged = choice !== current || Object.keys(changes).length > 0;
  const recorded = choice.id === step.module ? [{ ...choice.defaults, ...step.config }] : [];
  const swap = {
    stage: step.stage,
    module: choice.id,
    config: differing(editable, choice.defaults, choice.config, ...recorded),
  };
  useImperativeHandle(unapplied, () => async () => {
    if (!isChanged) return;
    if (!form.current?.reportValidity()) throw new Error("a value of the module is not valid");
    await applying.mutateAsync(swap);
  });
  const fork = () => forking.start({ step: step.name, swaps: [swap], paused: false });
  const canFork = forkPoints(run).includes(step) && !forking.isPending;
  const start = (draft: Draft | undefined) => {
    setEdited(draft);
    setEdition(edition + 1);
    applying.reset();
  };
  const control = (field: Field) => (
    <Control
      key={`${choice.id} ${edition} ${field.name}`}
      field={field}
      secret={choice.secrets[field.name]}
      value={config[field.name]}
      onChange={(value) =>
        setEdited({ module: choice.id, config: { ...config, [field.name]: value } })
      }
    />
  );
  const error = applying.error ?? forking.error;
  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        if (isOver) fork();
        else applying.mutate(swap);
      }}
    >
      <div className="body">
        <fieldset className="backends">
          <legend className="unseen">Back end</legend>
          {offered.map((each) => (
            <label key={each.id} className="choice">
              <input
                type="radio"
                name="module"
                checked={each === choice}
                onChange={() => start(inForce(each))}
              />
              <span>
                <span className="mono">{each.id}</span>
                {each.label !== each.id && <span className="hint">{each.label}</span>}
              </span>
            </label>
          ))}
        </fieldset>
        {fields.length === 0 && <p className="hint">This module has nothing to set.</p>}
        {fields.slice(0, PLAIN_FIELDS).map(control)}
        {fields.length > PLAIN_FIELDS && (
          <details onInvalid={(event) => (event.currentTarget.open = true)}>
            <summary className="label">Advanced</summary>
            {fields.slice(PLAIN_FIELDS).map(control)}
          </details>
        )}
      </div>
      {error && <Failure error={error} />}
      <p className="hint standing" role="status">
        {isOver
          ? "This run has ended. A change starts a fork from this step."
          : isChanged
            ? "Not applied yet. Step and Resume apply it."
            : `${applying.isSuccess ? "Applied" : "In force"} for the stage's next start.`}
      </p>
      <div className="strip">
        {isOver ? (
          <Key type="submit" icon="fork" shortcut="A" primary={isChanged} disabled={!canFork}>
            Run from here
          </Key>
        ) : (
          <Key type="submit" shortcut="A" primary disabled={!isChanged}>
            Apply
          </Key>
        )}
        {!isOver && hasOutput(step) && (
          <Key
            title="Do this step again with these values, as a new run"
            disabled={!canFork}
            onClick={() => form.current?.reportValidity() && fork()}
          >
            As a fork
          </Key>
        )}
        <Key
          shortcut="U"
          title="Reset the form to the settings"
          onClick={() => start({ module: usual.id, config: usual.defaults })}
        >
          Reset
        </Key>
      </div>
    </form>
  );
}
