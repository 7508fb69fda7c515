/** The words behind an entity or a link: as a list, and along time. */

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { Api } from "../api/client";
import { More, Some } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { FactCard } from "../parts/quotes";
import type { GraphSource } from "./knowledge";

interface FactsProps {
  source: GraphSource;
  /** One entity, or the two ends of a link. */
  of: string[];
  first?: number;
}

export function Facts({ source, of, first = 30 }: FactsProps) {
  const query = useInfiniteQuery({
    queryKey: [...source.key, "facts", of],
    queryFn: ({ pageParam }) => source.facts(of, pageParam),
    initialPageParam: 0,
    getNextPageParam: (last, _, offset) => offset + last.facts.length,
  });
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const [facts, total] = [pages.flatMap((page) => page.facts), pages[0]?.total ?? 0];
        if (total === 0) return <p className="muted">It is named, but no fact is stated of it.</p>;
        return (
          <Some of={facts} first={facts.length > 30 ? Infinity : first} key={pages.length}>
            {(shown) => (
              <>
                {shown.map((fact, position) => (
                  <FactCard key={position} fact={fact} />
                ))}
                {shown.length === facts.length && facts.length < total && (
                  <More left={total - facts.length} onClick={() => void query.fetchNextPage()} />
                )}
              </>
            )}
          </Some>
        );
      }}
    </Loaded>
  );
}

export function Timeline({ source, of }: { source: GraphSource; of: string }) {
  const query = useQuery({
    queryKey: [...source.key, "timeline", of],
    queryFn: () => source.library?.timeline(of) ?? [],
  });
  return (
    <Loaded query={query}>
      {(dates) =>
        dates.length === 0 ? (
          <Empty title="None of its facts has a date" />
        ) : (
          <Some of={dates} first={30}>
            {(shown) => (
              <ol className="timeline">
                {shown.map((each, position) => (
                  <Moment key={position} of={each} />
                ))}
              </ol>
            )}
          </Some>
        )
      }
    </Loaded>
  );
}

function Moment({ of: { start, end, of_document, facts, total } }: { of: Api<"Dated"> }) {
  return (
    <li data-of-document={of_document}>
      <h4>
        {start && end && start !== end ? `${spelled(start)} to ${spelled(end)}` : null}
        {start && (!end || start === end) && spelled(start)}
        {!start && end && `Until ${spelled(end)}`}{" "}
        {of_document && <span className="tag">date of the document</span>}
      </h4>
      <Some of={facts} first={of_document ? 2 : 5}>
        {(shown) => shown.map((fact, position) => <FactCard key={position} fact={fact} />)}
      </Some>
      {total > facts.length && (
        <p className="label">
          The first {facts.length} of {total}
        </p>
      )}
    </li>
  );
}

/** "2024-03" as "March 2024". A year, a quarter or a decade stays as it is. */
function spelled(date: string): string {
  const [, month, day] = /^\d{4}(-\d\d)(-\d\d)?$/.exec(date) ?? [];
  if (!month) return date;
  const parts = { year: "numeric", month: "long", day: day ? "numeric" : undefined } as const;
  return new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}
