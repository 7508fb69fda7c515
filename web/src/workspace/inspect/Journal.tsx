import { useState } from "react";
import { plain, words } from "../format";
import { Table } from "../parts/layout";
import { Empty } from "../parts/Notice";
import { Pager } from "../parts/Pager";
import type { JournalEvent } from "../run/watch";

const PAGE_SIZE = 100;
const LONGEST = 160;
const UNSHOWN = new Set([
  "event",
  "seq",
  "at",
  "step",
  "key",
  "blob",
  "shown",
  "effect",
  "output_hash",
  "started_at",
  "completed_at",
  "inputs",
]);

/** The record from which all else is drawn. */
export function Journal({ all, own }: { all: JournalEvent[]; own: JournalEvent[] }) {
  const [isWhole, setWhole] = useState(false);
  const [wanted, setOffset] = useState(0);
  const events = isWhole ? all : own;
  const offset = wanted < events.length ? wanted : 0;
  return (
    <>
      <div className="body" key={offset} tabIndex={0}>
        {events.length === 0 ? (
          <Empty title="This step has recorded nothing" />
        ) : (
          <Table columns={["#", "Time", "Event", "Details"]}>
            {events.slice(offset, offset + PAGE_SIZE).map((event) => (
              <tr key={event.seq}>
                <td className="number muted">{event.seq}</td>
                <td className="mono muted">{new Date(event.at).toLocaleTimeString("en-GB")}</td>
                <td className="mono">{words(event.event)}</td>
                <td className="wide">
                  <code>
                    {isWhole && event.step} <span className="muted">{detailsOf(event)}</span>
                  </code>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </div>
      <div className="strip">
        <label className="choice label">
          <input type="checkbox" checked={isWhole} onChange={() => setWhole(!isWhole)} />
          The whole run
        </label>
        <Pager paging={{ offset, size: PAGE_SIZE, total: events.length }} onTurn={setOffset} />
      </div>
    </>
  );
}

function detailsOf(event: JournalEvent): string {
  return Object.entries(event)
    .filter(
      ([name, value]) =>
        !UNSHOWN.has(name) && value !== false && !["", "–", "{}"].includes(plain(value)),
    )
    .map(([name, value]) => `${name}: ${plain(value).slice(0, LONGEST)}`)
    .join(" · ");
}
