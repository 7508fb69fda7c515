import { type ReactNode, useEffect, useState } from "react";
import { figure } from "../format";

/** Names the browser's tab, and heads the view for a screen reader. */
export function Title({ children }: { children: string }) {
  useEffect(() => {
    document.title = `${children} · ayExtractor`;
  }, [children]);
  return <h1 className="unseen">{children}</h1>;
}

interface PaneProps {
  title: string;
  tools?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A titled column whose body scrolls. */
export function Pane({ title, tools, className = "", children }: PaneProps) {
  return (
    <section className={`pane ${className}`} aria-label={title}>
      <header>
        <h2 className="label">{title}</h2>
        {tools}
      </header>
      <div className="body" tabIndex={0}>
        {children}
      </div>
    </section>
  );
}

interface GroupProps {
  title: ReactNode;
  /** A group that counts nothing is left out. */
  count?: number;
  children: ReactNode;
}

export function Group({ title, count, children }: GroupProps) {
  if (count === 0) return null;
  return (
    <div className="part">
      <h3 className="label">
        <span className="clipped">{title}</span>
        {count !== undefined && <span>{figure(count)}</span>}
      </h3>
      {children}
    </div>
  );
}

interface SomeProps<Item> {
  of: readonly Item[];
  first: number;
  children: (shown: Item[]) => ReactNode;
}

/** The head of a list, and a button for more of it. */
export function Some<Item>({ of, first, children }: SomeProps<Item>) {
  const [shown, setShown] = useState(first);
  return (
    <>
      {children(of.slice(0, shown))}
      {of.length > shown && <More left={of.length - shown} onClick={() => setShown(shown * 3)} />}
    </>
  );
}

export function More({ left, onClick }: { left: number; onClick: () => void }) {
  return (
    <button type="button" className="more label" onClick={onClick}>
      + {figure(left)} more
    </button>
  );
}

export function Figures({ of }: { of: readonly (readonly [string, ReactNode])[] }) {
  return (
    <dl className="figures">
      {of.map(([name, value]) => (
        <div key={name}>
          <dt className="label">{name}</dt>
          <dd>{typeof value === "number" ? figure(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Chips({ of }: { of: readonly string[] }) {
  return (
    <ul className="chips">
      {of.map((text, position) => (
        <li key={position} className="chip" dir="auto">
          {text}
        </li>
      ))}
    </ul>
  );
}

/** A share from 0 to 1 as a short bar. Its number stands beside it. */
export function Level({ of }: { of: number }) {
  return (
    <span className="level" aria-hidden>
      <span style={{ width: `${Math.min(1, Math.max(0, of)) * 100}%` }} />
    </span>
  );
}

export function Score({ of }: { of: number }) {
  return (
    <span className="score">
      <Level of={of} />
      {of.toFixed(2)}
    </span>
  );
}

/** Column names. One that starts with `#` heads numbers. */
export function Table({ columns, children }: { columns: readonly string[]; children: ReactNode }) {
  return (
    <table className="rows">
      <thead>
        <tr>
          {columns.map((name, position) => (
            <th key={position} className={name.startsWith("#") ? "label number" : "label"}>
              {name.replace(/^#(?=.)/, "")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
