/** What stands in for data that is absent, late or refused. */

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Problem } from "../api/client";
import { sentence } from "../format";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <p className="title">{title}</p>
      {children && <div>{children}</div>}
    </div>
  );
}

export function Failure({ error, className = "" }: { error: Error; className?: string }) {
  const fix = error instanceof Problem ? error.fix : null;
  return (
    <p className={`failure ${className}`} role="alert">
      <b>
        <Message text={sentence(error.message)} />
      </b>{" "}
      {fix && <Message text={sentence(fix)} />}
    </p>
  );
}

export function Warnings({ messages }: { messages: readonly string[] }) {
  return messages.map((message, position) => (
    <p key={position} className="warning">
      <Message text={sentence(message)} />
    </p>
  ));
}

/** The program's messages put commands between backticks. */
function Message({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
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
