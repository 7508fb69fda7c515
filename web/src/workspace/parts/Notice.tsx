/** What stands in for data that is absent, late or refused. */

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Problem } from "../api/client";
import { sentence } from "../format";
import { forReaders } from "../messages";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <p className="title">{title}</p>
      {children && <div>{children}</div>}
    </div>
  );
}

export function Failure({ error, className = "" }: { error: Error; className?: string }) {
  const { cause, fix, whole } = forReaders(
    error.message,
    error instanceof Problem ? error.fix : null,
  );
  return (
    <div className={`failure ${className}`} role="alert">
      <b>{sentence(cause)}</b> {fix && sentence(fix)}
      <Technical message={whole} />
    </div>
  );
}

export function Warnings({ messages }: { messages: readonly string[] }) {
  return messages.map((message, position) => {
    const { cause, whole } = forReaders(message, null);
    return (
      <div key={position} className="warning">
        {sentence(cause)}
        <Technical message={whole} />
      </div>
    );
  });
}

/** The program's messages put commands between backticks. */
function Technical({ message }: { message: string | null }) {
  if (!message) return null;
  const parts = sentence(message).split(/`([^`]+)`/);
  return (
    <details>
      <summary>For whoever set this up</summary>
      {parts.map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
    </details>
  );
}

export function Waiting({ children = "Loading" }: { children?: ReactNode }) {
  return (
    <p className="waiting label" role="status">
      {children}
    </p>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  waiting?: string;
  children: (data: Data) => ReactNode;
}

/** Data that has come once stays in sight if the server is lost. */
export function Loaded<Data>({ query, waiting, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Waiting>{waiting}</Waiting>;
}
