import type { Api } from "../api/client";
import { Figures, Group, Score, Some, Table } from "../parts/layout";
import { Disagreement, Open } from "../parts/quotes";

/** What was taken to be one thing and why, what is disputed, and the facts that came of it. */
export function Merges({ figures, merges, disputes, facts, paging }: Api<"MergesExhibit">) {
  return (
    <>
      <Figures of={Object.entries(figures)} />
      <Group title="Disputes" count={disputes.length}>
        <Some of={disputes} first={3}>
          {(shown) =>
            shown.map((dispute, position) => <Disagreement key={position} found={dispute} />)
          }
        </Some>
      </Group>
      <Group title="Merges" count={merges.length}>
        <Some of={merges} first={8}>
          {(shown) => (
            <Table columns={["Merged", "Into", "Because"]}>
              {shown.map(({ kind, merged, into, reason }, position) => (
                <tr key={position}>
                  <td dir="auto">
                    {merged} {kind === "claim" && <span className="tag">claim</span>}
                  </td>
                  <td dir="auto">
                    <b>{into}</b>
                  </td>
                  <td className="muted">{reason}</td>
                </tr>
              ))}
            </Table>
          )}
        </Some>
      </Group>
      <Group title="Facts" count={paging.total}>
        <Table columns={["Fact", "#Sources", "#Confidence"]}>
          {facts.map((fact, position) => (
            <tr key={position}>
              <td className="wide" dir="auto">
                <b>{fact.subject}</b> {fact.predicate} <b>{fact.object}</b>{" "}
                {fact.negated && (
                  <span className="tag" data-tag="negated">
                    negated
                  </span>
                )}
                {fact.places.map((place, at) => (
                  <Open key={at} place={place} className="cite" title={place.filename}>
                    {at + 1}
                  </Open>
                ))}
              </td>
              <td className="number">{fact.sources}</td>
              <td className="number">
                <Score of={fact.confidence} />
              </td>
            </tr>
          ))}
        </Table>
      </Group>
    </>
  );
}
