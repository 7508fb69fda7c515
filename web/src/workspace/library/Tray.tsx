/** Where files are added, and how far each has come. */

import { useMutation } from "@tanstack/react-query";
import { memo, useState } from "react";
import { Link, pathOf } from "../address";
import { Problem } from "../api/client";
import { useLabels } from "../api/library";
import { counted } from "../format";
import { FileKey, Key } from "../parts/Key";
import { Level, Some } from "../parts/layout";
import { Failure } from "../parts/Notice";
import {
  answer,
  dismiss,
  forgetSending,
  type Upload,
  upload,
  useSending,
  useUploads,
} from "./uploads";

/** In the order of the list: the lamp's colour, and the words beside it. */
const STATES = {
  asking: ["asking", "Needs an answer"],
  failed: ["failed", "Failed"],
  running: ["running", "Reading"],
  paused: ["paused", "Paused"],
  waiting: ["waiting", "Waiting"],
  done: ["completed", "Added"],
} as const;
const ORDER = Object.keys(STATES);
const FEW = 3;

/** A `brief` one leaves out what is done, and the choice to start paused. */
export function Tray({ brief = false }: { brief?: boolean }) {
  const [paused, setPaused] = useState(false);
  return (
    <>
      <div className="tray">
        <p>
          <b>Drop files or folders anywhere.</b>{" "}
          <span className="muted">
            Documents, slides, spreadsheets, mail, transcripts, images or zip files.
          </span>
        </p>
        {!brief && (
          <label className="choice">
            <input type="checkbox" checked={paused} onChange={() => setPaused(!paused)} />
            Start paused
          </label>
        )}
        <FileKey icon="plus" shortcut="A" primary multiple onFiles={(all) => upload(all, paused)}>
          Add files
        </FileKey>
      </div>
      <UploadList brief={brief} />
    </>
  );
}

function UploadList({ brief }: { brief: boolean }) {
  const uploads = useUploads()
    .filter(({ status }) => !brief || status !== "done")
    .toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  const sending = useSending();
  const labelOf = useLabels();
  const work = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const done = uploads.filter(({ status }) => status === "done");
  // The library's own list has them, and a long one here would push it out of sight.
  const isListed = (each: Upload) =>
    each.status !== "done" || done.length <= FEW || remarkOn(each, labelOf) !== "";
  const asking = uploads.filter((each) => each.status === "asking" && each.namesakes.length === 1);
  const answerAll = (replace: boolean) =>
    work.mutate(async () => {
      for (const each of asking) await answer(each, replace ? { replaces: each.namesakes[0] } : {});
    });
  if (uploads.length + sending.length === 0) return null;
  return (
    <section className="uploads" aria-label="Uploads">
      {sending.map(({ id, files, error }) => (
        <div key={id} className="upload">
          <p className="clipped">
            {error ? "Not sent:" : "Sending"} {files[0]?.name}
            {files.length > 1 && ` and ${counted(files.length - 1, "other file")}`}
          </p>
          {error && (
            <>
              <Key
                onClick={() => {
                  forgetSending(id);
                  upload(files);
                }}
              >
                Try again
              </Key>
              <Key icon="close" label="Do not send them" onClick={() => forgetSending(id)} />
              <Failure error={error} />
            </>
          )}
        </div>
      ))}
      {asking.length > 1 && (
        <div className="upload-choice">
          <p>{asking.length} files have names that the library has.</p>
          <Key disabled={work.isPending} onClick={() => answerAll(true)}>
            Replace all
          </Key>
          <Key disabled={work.isPending} onClick={() => answerAll(false)}>
            Keep all
          </Key>
        </div>
      )}
      <Some of={uploads.filter(isListed)} first={8}>
        {(shown) => shown.map((each) => <Row key={each.id} of={each} />)}
      </Some>
      {work.error && <Failure error={work.error} />}
      {done.length > 1 && (
        <button
          type="button"
          className="more label"
          onClick={() => work.mutate(() => dismiss(done))}
        >
          {done.length} files were added. Clear this list
        </button>
      )}
    </section>
  );
}

const Row = memo(function Row({ of }: { of: Upload }) {
  const { name, status, run_id: run, document_id: id, cause, namesakes } = of;
  const labelOf = useLabels();
  const work = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const reply = (given: Parameters<typeof answer>[1]) => work.mutate(() => answer(of, given));
  const [lamp, words] = STATES[status];
  const address = status === "done" && id ? pathOf("library", id) : run && pathOf("runs", run);
  const isOver = status === "done" || status === "failed";
  return (
    <div className="upload" data-status={status}>
      <p className="clipped" title={name}>
        {address ? <Link to={address}>{name}</Link> : name}{" "}
        <span className="muted">{remarkOn(of, labelOf)}</span>
      </p>
      <span className="status label">
        <span className="lamp" data-state={lamp} />
        {words}
      </span>
      <Key
        icon="close"
        label={isOver ? `Hide ${name} from this list` : `Do not add ${name}`}
        onClick={() => work.mutate(() => dismiss([of]))}
      />
      {status === "running" && <Level of={of.progress} />}
      {status === "asking" && (
        <div className="upload-choice" role="group" aria-label={`Replace ${name} or keep both?`}>
          <p>The library has a document of this name. Replace it, or keep both?</p>
          {namesakes.map((other) => (
            <Key key={other} disabled={work.isPending} onClick={() => reply({ replaces: other })}>
              {namesakes.length > 1 ? `Replace ${labelOf(other, name)}` : "Replace"}
            </Key>
          ))}
          <Key disabled={work.isPending} onClick={() => reply({})}>
            {namesakes.length > 1 ? "Keep them all" : "Keep both"}
          </Key>
        </div>
      )}
      {cause && (
        <Failure error={new Problem(cause, of.needs_password ? null : (of.fix ?? null), 422)} />
      )}
      {of.needs_password ? (
        <Password onGive={(password) => reply({ password })} />
      ) : (
        (status === "paused" || (status === "failed" && of.sha256)) && (
          <div className="upload-choice">
            <Key disabled={work.isPending} onClick={() => reply({})}>
              {status === "paused" ? "Go on" : "Try again"}
            </Key>
          </div>
        )
      )}
      {work.error && <Failure error={work.error} />}
    </div>
  );
});

function remarkOn(upload: Upload, labelOf: ReturnType<typeof useLabels>): string {
  const { status, step, filename, copy_of: original, replaces, document_id: id } = upload;
  if (status === "running") return step ?? "";
  if (status === "failed" && replaces) return "The earlier version stays";
  if (status !== "done" || !id) return "";
  if (replaces) return "has replaced the earlier version";
  const label = labelOf(id, original ?? filename);
  if (original) return original === filename ? "was there already" : `is a copy of ${label}`;
  return label === filename ? "" : `is kept as ${label}`;
}

function Password({ onGive }: { onGive: (password: string) => void }) {
  const [typed, setTyped] = useState("");
  return (
    <form
      className="upload-choice"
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
