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
                  {(shown) => shown.map((each) => <Disagreement key={each.id} found={each} />)}
                </Some>
              </div>
            )
          }
        </Loaded>
      </Pane>
    </>
  );
}
