import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { go, Link } from "../address";
import { type Api, api, body, queries } from "../api/client";
import { useDraft } from "../draft";
import { FormDialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { Key } from "../parts/Key";
import { Title } from "../parts/layout";
import { Failure, Loaded } from "../parts/Notice";
import { Composer } from "./Composer";
import * as kept from "./conversations";
import { History } from "./History";
import { Turn } from "./Turn";

const POLL_MS = 600;

export function Conversation({ id }: { id: string }) {
  const query = useQuery({
    queryKey: [...kept.CONVERSATIONS, id],
    queryFn: () => body(api.GET("/api/v1/conversations/{id}", kept.named(id))),
    refetchInterval: ({ state }) => (state.data?.busy ? POLL_MS : false),
  });
  return (
    <div className="conversation">
      <nav aria-label="Conversations">
        <Link to="/" className="key">
          <Icon name="plus" /> New conversation
        </Link>
        <History first={30} current={id} />
      </nav>
      <div className="talk">
        <Loaded query={query}>{(found) => <Talk key={id} of={found} />}</Loaded>
      </div>
    </div>
  );
}

function Talk({ of }: { of: kept.Conversation }) {
  const { id, title, turns, documents, tags, busy } = of;
  const [text, setText] = useDraft(id);
  const [open, setOpen] = useState<"rename" | "delete">();
  const thread = useRef<HTMLDivElement>(null);
  const asking = useMutation({
    mutationFn: (turn: Api<"TurnRequest">) => kept.askIn(id, turn),
    onMutate: ({ question, corrects }) => {
      if (corrects != null) return;
      setText("");
      const turn = { typed: question, question, run_id: null, result: null, prose: [] };
      const shown = { ...of, busy: true, turns: [...turns, turn] };
      queries.setQueryData([...kept.CONVERSATIONS, id], shown);
    },
    onError: (_, { question, corrects }) => corrects == null && setText(question),
    onSettled: kept.renewConversations,
  });
  const limiting = useMutation({
    mutationFn: (limits: kept.Limits) => kept.change(id, { limits }),
  });
  const last = turns.at(-1);
  const [isRunning, setRunning] = useState(false);
  const isBusy = busy || asking.isPending;
  useEffect(() => {
    thread.current?.querySelector(".turn:last-child")?.scrollIntoView({ block: "start" });
  }, [turns.length, last?.result?.run_id]);
  const error = asking.error ?? limiting.error;
  return (
    <>
      <Title>{title}</Title>
      <header>
        <h2 className="clipped" dir="auto">
          {title}
        </h2>
        <Key className="quiet" icon="edit" label="Rename" onClick={() => setOpen("rename")} />
        <Key className="quiet" icon="trash" label="Delete" onClick={() => setOpen("delete")} />
      </header>
      <div
        className="thread"
        ref={thread}
        role="log"
        aria-label="Questions and answers"
        tabIndex={0}
      >
        {turns.map((turn, corrects) => (
          <Turn
            key={corrects}
            of={turn}
            isBusy={isBusy}
            onRunning={turn === last ? setRunning : undefined}
            onCorrect={(question) => asking.mutate({ question, corrects })}
          />
        ))}
      </div>
      <footer>
        {error && <Failure error={error} />}
        <Composer
          text={text}
          placeholder="Ask a follow-up"
          limits={{ documents, tags }}
          onType={setText}
          onLimit={limiting.mutate}
          onAsk={isBusy || isRunning ? undefined : (question) => asking.mutate({ question })}
        />
      </footer>
      {open === "rename" && <Renaming of={of} onClose={() => setOpen(undefined)} />}
      {open === "delete" && <Deleting of={of} onClose={() => setOpen(undefined)} />}
    </>
  );
}

interface DialogProps {
  of: kept.Conversation;
  onClose: () => void;
}

function Renaming({ of, onClose }: DialogProps) {
  const [name, setName] = useState(of.title);
  const work = useMutation({ mutationFn: () => kept.change(of.id, { name }), onSuccess: onClose });
  return (
    <FormDialog title="Rename" action="Save" {...{ work, onClose }} onSubmit={work.mutate}>
      <input
        type="text"
        aria-label="Name"
        data-first
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
    </FormDialog>
  );
}

function Deleting({ of, onClose }: DialogProps) {
  const work = useMutation({
    mutationFn: () => kept.remove(of.id),
    onSuccess: () => {
      go("/", "replace");
      queries.removeQueries({ queryKey: kept.CONVERSATIONS });
    },
  });
  return (
    <FormDialog title="Delete it?" action="Delete" {...{ work, onClose }} onSubmit={work.mutate}>
      <p>“{of.title}” will be gone. The record of how each answer was found stays under Runs.</p>
    </FormDialog>
  );
}
