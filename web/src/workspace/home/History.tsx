import { Link, pathOf } from "../address";
import { Some } from "../parts/layout";
import { useConversations } from "./conversations";

const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

/** The library's conversations, the latest first. */
export function History({ first, current }: { first: number; current?: string }) {
  const all = useConversations().data;
  if (all?.length === 0) return <p className="muted">What you ask is kept here.</p>;
  return (
    <Some of={all ?? []} first={first}>
      {(shown) => (
        <ul className="listing">
          {shown.map(({ id, title, updated_at }) => (
            <li key={id}>
              <Link to={pathOf("conversations", id)} aria-current={id === current} title={title}>
                <span className="clipped" dir="auto">
                  {title}
                </span>
                <time className="label">{DAY.format(new Date(updated_at))}</time>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Some>
  );
}
