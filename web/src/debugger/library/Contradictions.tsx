import { useQuery } from "@tanstack/react-query";
import { api, body } from "../api/client";
import { LIBRARY } from "../api/library";
import { counted } from "../format";
import { Pane, Some, Title } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { Disagreement } from "../parts/quotes";

export function Contradictions() {
  const query = useQuery({
    queryKey: [LIBRARY, "contradictions"],
    queryFn: () => body(api.GET("/api/v1/contradictions")),
  });
  const count = query.data && counted(query.data.length, "pair");
  return (
    <>
      <Title>Contradictions</Title>
      <Pane title="Claims that cannot both be right" tools={<span className="label">{count}</span>}>
        <Loaded query={query} waiting="Comparing the documents">
          {(found) =>
            found.length === 0 ? (
              <Empty title="No two documents disagree">
                A pair is listed when two documents give one thing different values or dates, or
                when one denies what the other states.
              </Empty>
            ) : (
              <div className="column">
                <Some of={found} first={30}>
                  {(shown) => shown.map((each, at) => <Disagreement key={at} found={each} />)}
                </Some>
              </div>
            )
          }
        </Loaded>
      </Pane>
    </>
  );
}
