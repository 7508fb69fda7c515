import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "../address";
import { api, body } from "../api/client";
import { LIBRARY, useAbout } from "../api/library";
import { counted } from "../format";
import { Pane, Some, Title } from "../parts/layout";
import { Empty, Failure, Waiting } from "../parts/Notice";
import { Disagreement } from "../parts/quotes";

export function Contradictions() {
  const { reading = 0, revision } = useAbout().data ?? {};
  const [checked, setChecked] = useState(revision);
  const { data, error, isFetching } = useQuery({
    queryKey: ["contradictions", checked],
    queryFn: () => body(api.GET("/api/v1/contradictions")),
    enabled: checked !== undefined,
    staleTime: Infinity,
  });
  // One check at a time, however fast documents come. Its answer is shown only while it is current.
  if (checked !== revision && !isFetching) setChecked(revision);
  const found = checked === revision ? data : undefined;
  const { data: read } = useQuery({
    queryKey: [LIBRARY, "contradictions", "progress"],
    queryFn: () => body(api.GET("/api/v1/contradictions/progress")),
    enabled: !found && !error,
    refetchInterval: 1000,
  });
  const count = found && <span className="label">{counted(found.length, "pair")}</span>;
  return (
    <>
      <Title>Contradictions</Title>
      <Pane title="Claims that cannot both be right" tools={count}>
        {error && <Failure error={error} />}
        {!found && !error && (
          <Waiting>
            {read && read.done < read.total
              ? `Checking statement ${read.done + 1} of ${read.total}`
              : "Comparing the documents"}
          </Waiting>
        )}
        {reading > 0 && (
          <p className="warning" role="status">
            Not compared yet: <Link to="/library">{counted(reading, "file")} still being read</Link>
            .
          </p>
        )}
        {found?.length === 0 && reading === 0 && (
          <Empty title="The check found no contradiction">
            A pair is listed when two sentences give one thing different values or dates, or when
            one denies what the other states.
          </Empty>
        )}
        <div className="column">
          <Some of={found ?? []} first={30}>
            {(shown) => shown.map((each) => <Disagreement key={each.id} found={each} />)}
          </Some>
        </div>
      </Pane>
    </>
  );
}
