/** Where a question is typed, and its documents are chosen. */

import { useState } from "react";
import { useDocuments, useLabels } from "../api/library";
import { counted } from "../format";
import { toggled } from "../lists";
import { FormDialog } from "../parts/Dialog";
import { Key } from "../parts/Key";
import { Some } from "../parts/layout";
import type { Limits } from "./conversations";

const LONGEST_QUESTION = 2000;

interface Props {
  text: string;
  onType: (text: string) => void;
  placeholder: string;
  /** Without it, a question can be typed and not yet sent. */
  onAsk?: (question: string) => void;
  limits: Limits;
  onLimit: (limits: Limits) => void;
}

export function Composer({ text, onType, placeholder, onAsk, limits, onLimit }: Props) {
  const [choosing, setChoosing] = useState(false);
  const labelOf = useLabels();
  const [only] = limits.documents;
  const scope = [
    limits.documents.length > 1 ? counted(limits.documents.length, "document") : undefined,
    limits.documents.length === 1 && only ? labelOf(only, "A removed document") : undefined,
    limits.tags.length > 0 ? `Tagged ${limits.tags.join(" and ")}` : undefined,
  ].filter(Boolean);
  const isReady = onAsk && text.trim() !== "";
  return (
    <>
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) onAsk(text);
        }}
      >
        <textarea
          aria-label="Question"
          aria-keyshortcuts="/"
          dir="auto"
          rows={1}
          maxLength={LONGEST_QUESTION}
          autoFocus={matchMedia("(pointer: fine)").matches}
          placeholder={placeholder}
          value={text}
          onChange={(event) => onType(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <Key
          icon="filter"
          className={scope.length > 0 ? "limited" : "quiet"}
          title="Choose the documents to ask"
          onClick={() => setChoosing(true)}
        >
          <span className="clipped">{scope.join(", ") || "All documents"}</span>
        </Key>
        <Key icon="send" label="Ask" type="submit" primary disabled={!isReady} />
      </form>
      {choosing && <Choice {...{ limits, onLimit }} onClose={() => setChoosing(false)} />}
    </>
  );
}

type ChoiceProps = Pick<Props, "limits" | "onLimit"> & { onClose: () => void };

function Choice({ limits, onLimit, onClose }: ChoiceProps) {
  const all = useDocuments().data ?? [];
  const [documents, setDocuments] = useState(() =>
    limits.documents.filter((id) => all.some(({ document_id }) => document_id === id)),
  );
  const [tags, setTags] = useState(limits.tags);
  const [filter, setFilter] = useState("");
  const tagged = all.filter((each) => tags.every((tag) => each.tags.includes(tag)));
  const chosen = tagged.filter((each) => documents.includes(each.document_id));
  const count = documents.length > 0 ? chosen.length : tagged.length;
  const listed = all.filter(({ label }) => label.toLowerCase().includes(filter.toLowerCase()));
  const knownTags = [...new Set([...tags, ...all.flatMap((each) => each.tags)])].sort();
  const submit = () => {
    onLimit({ documents, tags });
    onClose();
  };
  return (
    <FormDialog
      title="Which documents?"
      action={count === all.length ? "Use all" : `Use ${counted(count, "document")}`}
      onSubmit={count > 0 ? submit : undefined}
      onClose={onClose}
    >
      <p className="muted">With nothing ticked, the whole library is read.</p>
      {knownTags.length > 0 && (
        <fieldset className="chips">
          <legend className="label">Only those tagged</legend>
          {knownTags.map((tag) => (
            <label key={tag} className="choice chip">
              <input
                type="checkbox"
                checked={tags.includes(tag)}
                onChange={() => setTags(toggled(tags, tag))}
              />
              {tag}
            </label>
          ))}
        </fieldset>
      )}
      {all.length > 10 && (
        <input
          type="search"
          aria-label="Filter the documents"
          placeholder="Filter by name"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <fieldset className="choosable">
        <legend className="label">Only these</legend>
        <Some of={listed} first={50}>
          {(shown) =>
            shown.map(({ document_id: id, label }) => (
              <label key={id} className="choice">
                <input
                  type="checkbox"
                  checked={documents.includes(id)}
                  onChange={() => setDocuments(toggled(documents, id))}
                />
                <span className="clipped">{label}</span>
              </label>
            ))
          }
        </Some>
      </fieldset>
    </FormDialog>
  );
}
