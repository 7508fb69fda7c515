/** Where files are added, and how far each has come. */

import { useQuery } from "@tanstack/react-query";
import { memo, useEffect, useState } from "react";
import { Link, pathOf } from "../address";
import { libraryChanged } from "../api/library";
import { hasEnded, runQuery } from "../api/runs";
import { FileKey, Key } from "../parts/Key";
import { Level } from "../parts/layout";
import { Failure } from "../parts/Notice";
import { Status } from "../run/Status";
import { hasOutput, presentStep, stepsOf } from "../run/steps";
import { dismiss, update, type Upload, upload, useUploads } from "./uploads";

const POLL_MS = 700;

export function Tray() {
  const uploads = useUploads();
  const [paused, setPaused] = useState(false);
  const watched = uploads.find(({ error, settled }) => !error && !settled);
  return (
    <>
      <div className="tray">
        <p>
          <b>Drop files or folders anywhere.</b>{" "}
          <span className="muted">
            Documents, slides, spreadsheets, mail, transcripts, images or zip files.
          </span>
        </p>
        <label className="choice">
          <input type="checkbox" checked={paused} onChange={() => setPaused(!paused)} />
          Start paused
        </label>
        <FileKey
          icon="plus"
          shortcut="A"
          primary
          multiple
          onFiles={(files) => upload(files, { paused })}
        >
          Add files
        </FileKey>
      </div>
      {uploads.map((each) => (
        <Row key={each.key} of={each} isWatched={each === watched} />
      ))}
    </>
  );
}

/** A dropped folder may give thousands, of which one changes at a time. */
const Row = memo(function Row({ of, isWatched }: { of: Upload; isWatched: boolean }) {
  const { key, file, name, runId, error, settled } = of;
  const query = useQuery({
    ...runQuery(runId ?? ""),
    enabled: !!runId && !error && (settled ? !hasEnded(settled) : isWatched),
    refetchInterval: ({ state }) => (isWatched || state.data?.status === "running") && POLL_MS,
  });
  const run = query.data ?? settled;
  useEffect(() => {
    if (query.error && !error) update(key, { error: query.error });
    if (!run || run.status === "running" || run === settled) return;
    update(key, { settled: run });
    libraryChanged();
  }, [key, run, settled, error, query.error]);
  const failure = error ?? (run?.error ? new Error(run.error) : null);
  const steps = run ? stepsOf(run) : [];
  return (
    <div className="upload">
      <p className="clipped">
        {run ? <Link to={pathOf("runs", run.run_id)}>{name}</Link> : name}{" "}
        <span className="muted">
          {run?.status === "running" && presentStep(run)?.label}
          {run && hasEnded(run) && !name.endsWith(run.title) && `is a copy of ${run.title}`}
        </span>
      </p>
      <Status of={failure ? "failed" : (run?.status ?? "waiting")} />
      <Key icon="close" label={`Hide ${name} from this list`} onClick={() => dismiss(key)} />
      {run?.status === "running" && <Level of={steps.filter(hasOutput).length / steps.length} />}
      {failure && <Failure error={failure} />}
      {failure?.message.includes("password") && (
        <Password
          onGive={(password) => {
            dismiss(key);
            upload([file], { password });
          }}
        />
      )}
    </div>
  );
});

function Password({ onGive }: { onGive: (password: string) => void }) {
  const [typed, setTyped] = useState("");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onGive(typed);
      }}
    >
      <input
        type="password"
        aria-label="The file's password"
        placeholder="Password"
        autoComplete="off"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Key type="submit">Try again</Key>
    </form>
  );
}
