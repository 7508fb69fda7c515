/** The passages that a run read, and the claims in them. */

import { type Api, marksOf } from "../api/client";
import { Figures, Group, Score } from "../parts/layout";
import { Empty } from "../parts/Notice";
import { Marked, Open, Statement, Where } from "../parts/quotes";
import { Cards } from "./Cards";

export function Documents({ cards, passages, paging }: Api<"DocumentsExhibit">) {
  if (cards.length + paging.total === 0) return <Empty title="Nothing was read" />;
  return (
    <>
      <Cards cards={cards} />
      <Group title="Passages" count={paging.total}>
        {passages.map(({ id, place, score, linked_by, text }) => (
          <article key={id} className="passage">
            <header>
              <Where place={place} />
              {linked_by && <span className="tag">via {linked_by}</span>}
              {score != null && <Score of={score} />}
            </header>
            <p className="quoted" dir="auto">
              <Marked text={text} spans={[]} />
            </p>
          </article>
        ))}
      </Group>
    </>
  );
}

export function Claims({ claim_count, passages, paging }: Api<"ClaimsExhibit">) {
  if (paging.total === 0) {
    return (
      <Empty title="No passages">
        {claim_count === 0 && "A run reads each passage once, and this step was given no new one."}
      </Empty>
    );
  }
  return (
    <>
      <Figures
        of={[
          ["Claims", claim_count],
          ["Passages", paging.total],
        ]}
      />
      <div className="part">
        {passages.map(({ id, place, text, facts }) => (
          <article key={id} className="passage claimed">
            <header>
              <Where place={place} />
            </header>
            <p className="quoted" dir="auto">
              <Marked text={text} origin={place.start} spans={facts.flatMap(endsOf)} />
            </p>
            <ul>
              {facts.map((fact) => (
                <li key={fact.id}>
                  <Open place={fact.place}>
                    <Statement fact={fact} />
                  </Open>
                  <Score of={fact.confidence} />
                </li>
              ))}
              {facts.length === 0 && <li className="muted">No claim</li>}
            </ul>
          </article>
        ))}
      </div>
    </>
  );
}

function endsOf(fact: Api<"QuotedFact">) {
  const { place } = fact;
  return marksOf(fact).map(([start, end, kind]) => ({
    start: place.start + start,
    end: place.start + end,
    kind,
  }));
}
