/** The first screen: a question, what the library holds, and the earlier conversations. */

import "./home.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { go, Link, pathOf, useParameter } from "../address";
import { type Api, api, body } from "../api/client";
import { LIBRARY, useAbout, useDocuments } from "../api/library";
import { useDraft } from "../draft";
import { counted } from "../format";
import { Tray } from "../library/Tray";
import { Icon } from "../parts/Icon";
import { Title } from "../parts/layout";
import { Failure, Loaded } from "../parts/Notice";
import { megabytes, useDownloads } from "../shell/Downloads";
import { Composer } from "./Composer";
import { askIn, type Limits, remove, renewConversations } from "./conversations";
import { History } from "./History";

const DOCUMENTS_SHOWN = 6;
const STEPS = [
  ["Add your documents", "Contracts, reports, papers, minutes: each is read once, and kept."],
  ["Ask in plain words", "Then follow up, or put the same questions to every document."],
  ["Check the source", "Each answer opens the document at the words that it rests on."],
];

export function Home() {
  return (
    <div className="home">
      <Title>Home</Title>
      <Loaded query={useDocuments()}>
        {(documents) => (documents.length > 0 ? <Front documents={documents} /> : <Welcome />)}
      </Loaded>
    </div>
  );
}

function Welcome() {
  const reading = useAbout().data?.reading;
  return (
    <>
      <h2 className="headline">Answers from your documents, with the words to prove them</h2>
      <p className="lede">
        {reading
          ? "You can ask as soon as the first one is read."
          : "The library is empty. Add a few files to begin."}
      </p>
      <div className="welcome">
        <Tray brief />
      </div>
      <ol className="steps">
        {STEPS.map(([title, words]) => (
          <li key={title}>
            <b>{title}</b>
            <p className="muted">{words}</p>
          </li>
        ))}
      </ol>
    </>
  );
}

function Front({ documents }: { documents: Api<"ListedDocument">[] }) {
  const [text, setText] = useDraft("home", useParameter("q"));
  const [limits, setLimits] = useState<Limits>({ documents: [], tags: [] });
  const reading = useAbout().data?.reading ?? 0;
  const needed = useDownloads()?.needed_mb;
  const suggestions = useQuery({
    queryKey: [LIBRARY, "suggestions"],
    queryFn: () => body(api.GET("/api/v1/suggestions")),
    enabled: reading === 0,
    staleTime: Infinity,
  });
  const asking = useMutation({
    mutationFn: async (question: string) => {
      const { id } = await body(api.POST("/api/v1/conversations", { body: limits }));
      await askIn(id, { question }).catch(async (error: unknown) => {
        await remove(id);
        throw error;
      });
      if (question === text) setText("");
      void renewConversations();
      go(pathOf("conversations", id));
    },
  });
  const isWhole = limits.documents.length + limits.tags.length === 0;
  const latest = documents.toSorted((a, b) => b.analyzed_at.localeCompare(a.analyzed_at));
  return (
    <>
      <h2 className="headline">What do you want to know?</h2>
      <p className="lede">
        Ask your {counted(documents.length, "document")}
        {reading > 0 && `, while ${reading} more ${reading === 1 ? "is" : "are"} being read`}. Every
        answer shows its source.
      </p>
      <Composer
        {...{ text, limits }}
        placeholder="Ask a question"
        onType={setText}
        onLimit={setLimits}
        onAsk={asking.isPending ? undefined : asking.mutate}
      />
      {asking.error && <Failure error={asking.error} />}
      {!!needed && (
        <p className="aside">
          The first question downloads {megabytes(needed)} of models, once. They run on this
          computer.
        </p>
      )}
      <ul className="suggestions" aria-label="Suggested questions">
        {suggestions.isLoading && (
          <li className="waiting label">Looking for questions to suggest</li>
        )}
        {(isWhole ? suggestions.data : [])?.map((question) => (
          <li key={question}>
            <button
              type="button"
              disabled={asking.isPending}
              onClick={() => asking.mutate(question)}
            >
              {question}
            </button>
          </li>
        ))}
      </ul>
      <div className="shelves">
        <section aria-label="Your library">
          <h3>
            Library <Link to="/library">{counted(documents.length, "document")}</Link>
          </h3>
          <ul className="listing">
            {latest.slice(0, DOCUMENTS_SHOWN).map(({ document_id: id, label, title }) => (
              <li key={id}>
                <Link to={pathOf("library", id)} title={title}>
                  <Icon name="file" />
                  <span className="clipped">{label}</span>
                </Link>
              </li>
            ))}
          </ul>
        </section>
        <section aria-label="Conversations">
          <h3>Conversations</h3>
          <History first={DOCUMENTS_SHOWN} />
        </section>
      </div>
      <Tray brief />
    </>
  );
}
