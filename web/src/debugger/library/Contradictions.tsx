import { useQuery } from "@tanstack/react-query";
import { type Api, api, body } from "../api/client";
import { LIBRARY } from "../api/library";
import { counted } from "../format";
import { Pane, Some, Title } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { Where } from "../parts/quotes";

const KINDS = {
  value: "different values",
  temporal: "different times",
  negation: "one denies the other",
};

export function Contradictions() {
  const query = useQuery({
    queryKey: [LIBRARY, "contradictions"],
    queryFn: () => body(api.GET("/api/v1/contradictions")),
  });
  const { data: read } = useQuery({
    queryKey: ["contradictions", "progress"],
    queryFn: () => body(api.GET("/api/v1/contradictions/progress")),
    enabled: query.isPending,
    refetchInterval: 1000,
  });
  const waiting =
    read && read.done < read.total
      ? `Checking statement ${read.done + 1} of ${read.total}`
      : "Comparing the documents";
  const count = query.data && counted(query.data.length, "pair");
  return (
    <>
      <Title>Contradictions</Title>
      <Pane title="Claims that cannot both be right" tools={<span className="label">{count}</span>}>
        <Loaded query={query} waiting={waiting}>
          {(found) =>
            found.length === 0 ? (
              <Empty title="The check found no contradiction">
                A pair is listed when two sentences give one thing different values or dates, or
                when one denies what the other states.
              </Empty>
            ) : (
              <div className="column">
                <Some of={found} first={30}>
                  {(shown) => shown.map((each) => <Pair key={each.id} found={each} />)}
                </Some>
              </div>
            )
          }
        </Loaded>
      </Pane>
    </>
  );
}

function Pair({ found }: { found: Api<"ShownContradiction"> }) {
  return (
    <article className="disagreement">
      <header>
        <h3 dir="auto">{found.subject}</h3>
        <span className="tag">{KINDS[found.kind]}</span>
      </header>
      <div className="sides">
        {found.sides.map((side, position) => (
          <article key={position} className="fact">
            {found.superseded && (
              <span className="tag">{position ? "later, and supersedes it" : "earlier"}</span>
            )}
            <blockquote dir="auto">{side.quote}</blockquote>
            <Where place={side.place} />
          </article>
        ))}
      </div>
    </article>
  );
}
