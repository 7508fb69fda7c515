/** An answer, the findings that lead to it, and the words that it rests on. */

import type { Api } from "../api/client";
import { Group, Score, Some } from "../parts/layout";
import { Cite, Prose } from "../parts/Prose";
import { Marked, Where } from "../parts/quotes";

type Citation = Api<"Citation">;

export function Answer({
  answer: { citations, findings, conflicts },
  prose,
}: Api<"AnswerExhibit">) {
  const cite = (number: number) => <Cite key={number} {...{ number, citations }} />;
  return (
    <>
      <Prose parts={prose} citations={citations} />
      <Group title="How it was reached" count={findings.length}>
        <Some of={findings} first={8}>
          {(shown) => (
            <ol className="numbered findings">
              {shown.map(({ subtopic, subject, value, citations, strength }, position) => (
                <li key={position}>
                  <p dir="auto">
                    <span className="muted">{subtopic}</span>
                    <br />
                    {citations.length === 0 ? (
                      `Not found${subject && ` for ${subject}`}`
                    ) : (
                      <b>{value ?? subject}</b>
                    )}{" "}
                    {citations.map(cite)}
                  </p>
                  {citations.length > 0 && <Score of={strength} />}
                </li>
              ))}
            </ol>
          )}
        </Some>
      </Group>
      {conflicts.map(({ topic, sides, preferred }, position) => (
        <Group key={position} title={`The sources disagree: ${topic}`}>
          {sides.map((side, at) => (
            <Quote
              key={at}
              citation={side}
              tag={at === preferred ? "better supported" : undefined}
            />
          ))}
        </Group>
      ))}
      <Group title="Citations" count={citations.length}>
        <Some of={citations} first={20}>
          {(shown) => (
            <ol className="numbered">
              {shown.map((citation, position) => (
                <li key={position}>
                  <Quote citation={citation} />
                </li>
              ))}
            </ol>
          )}
        </Some>
      </Group>
    </>
  );
}

function Quote({ citation, tag }: { citation: Citation; tag?: string }) {
  return (
    <div className="fact">
      <p className="quoted" dir="auto">
        <Marked text={citation.quote} spans={[]} /> {tag && <span className="tag">{tag}</span>}
      </p>
      <Where place={citation} />
    </div>
  );
}
