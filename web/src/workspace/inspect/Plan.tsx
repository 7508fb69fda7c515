import type { Api } from "../api/client";
import { Chips, Figures, Group } from "../parts/layout";
import { Queries } from "../run/Reasoning";

/** How the question was understood, and what will be searched for. */
export function Plan({ plan: { intent, queries, depth } }: { plan: Api<"Queries"> }) {
  return (
    <>
      <Figures
        of={[
          ["Kind of question", intent.type],
          ["Passages for each query", depth],
        ]}
      />
      <Group title="Queries" count={queries.length}>
        <Queries of={queries} />
      </Group>
      <Group title="To find out" count={intent.subtopics.length}>
        <ol className="numbered">
          {intent.subtopics.map((subtopic, position) => (
            <li key={position} dir="auto">
              {subtopic}
            </li>
          ))}
        </ol>
      </Group>
      <Group title="Entities" count={intent.entities.length}>
        <Chips of={intent.entities} />
      </Group>
      <Group title="Constraints" count={intent.constraints.length}>
        <Chips of={intent.constraints} />
      </Group>
    </>
  );
}
