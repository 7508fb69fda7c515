/** Following a run's server-sent events. */

import { useEffect, useState } from "react";
import { pathOf } from "../address";
import { PREFIX, queries } from "../api/client";
import { libraryChanged } from "../api/library";
import { type Run, runQuery } from "../api/runs";

export interface JournalEvent extends Record<string, unknown> {
  event: string;
  seq: number;
  at: string;
  step?: string;
}

const RETRY_MS = 1500;

/** The journal so far. The run's view goes to its query. */
export function useJournal(id: string): JournalEvent[] {
  const [journal, setJournal] = useState<JournalEvent[]>([]);
  useEffect(() => {
    const events: JournalEvent[] = [];
    const { queryKey } = runQuery(id);
    let source: EventSource | undefined;
    let retry: number | undefined;
    let hasEnded = false;

    const disconnect = () => {
      source?.close();
      clearTimeout(retry);
    };
    // A browser gives one server six connections, so a hidden tab lets go of its own.
    const connect = () => {
      disconnect();
      if (document.hidden || hasEnded) return;
      source = new EventSource(
        `${PREFIX}${pathOf("runs", id, "events")}?after=${events.length - 1}`,
      );
      source.onmessage = ({ data }: MessageEvent<string>) => {
        events.push(JSON.parse(data) as JournalEvent);
      };
      // The view follows each burst of events, so the page is drawn once for them all.
      source.addEventListener("run", ({ data }: MessageEvent<string>) => {
        void queries.cancelQueries({ queryKey }, { revert: false });
        queries.setQueryData(queryKey, JSON.parse(data) as Run);
        setJournal((shown) => (shown.length === events.length ? shown : [...events]));
      });
      source.addEventListener("end", () => {
        hasEnded = true;
        disconnect();
        libraryChanged();
      });
      // The browser's own retry gives up for good at a refusal, as from a restarted server.
      source.onerror = () => {
        disconnect();
        void queries.invalidateQueries({ queryKey });
        retry = window.setTimeout(connect, RETRY_MS);
      };
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
    };
  }, [id]);
  return journal;
}

/** The events of a step's latest start. */
export function eventsOf(journal: readonly JournalEvent[], step: string): JournalEvent[] {
  const own = journal.filter((event) => event.step === step);
  const start = own.findLastIndex(({ event }) => event === "step_started");
  return own.slice(Math.max(0, start));
}
