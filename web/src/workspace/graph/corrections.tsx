/** Telling the library that two entities are one, or that one is two. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Entity } from "../../graph/knowledge";
import { setParameters } from "../address";
import { type Api, api, body } from "../api/client";
import { LIBRARY, libraryChanged, useLabels } from "../api/library";
import { counted } from "../format";
import { FormDialog } from "../parts/Dialog";
import { Loaded } from "../parts/Notice";

const REACH = "The graph, the search and new answers follow. No document is changed.";

function useDecision(decide: () => Promise<Api<"Decided">>, onClose: () => void) {
  return useMutation({
    mutationFn: decide,
    onSuccess: ({ entity }) => {
      onClose();
      setParameters({ entity, other: null, to: null, centre: null }, "replace");
      libraryChanged();
    },
  });
}

export function Merge({
  one,
  other,
  onClose,
}: {
  one: Entity;
  other: Entity;
  onClose: () => void;
}) {
  const labelOf = useLabels();
  const entities = [one.key, other.key];
  const work = useDecision(
    () => body(api.POST("/api/v1/graph/merges", { body: { entities } })),
    onClose,
  );
  return (
    <FormDialog
      title="Are these one entity?"
      action="Merge"
      {...{ work, onClose }}
      onSubmit={work.mutate}
    >
      {[one, other].map(({ key, name, type, claimCount, onlyIn }) => (
        <p key={key}>
          <b dir="auto">{name}</b>{" "}
          <span className="muted">
            {type}, {counted(claimCount, "fact")}
            {onlyIn && ` in ${labelOf(onlyIn, "")}`}
          </span>
        </p>
      ))}
      <p>{REACH} Split parts them again.</p>
    </FormDialog>
  );
}

export function Split({ entity, onClose }: { entity: Entity; onClose: () => void }) {
  const labelOf = useLabels();
  const [chosen, setChosen] = useState<Api<"EntityUse">[]>([]);
  const uses = useQuery({
    queryKey: [LIBRARY, "uses", entity.key],
    queryFn: () =>
      body(api.GET("/api/v1/graph/uses", { params: { query: { entity: entity.key } } })),
  });
  const request = { body: { entity: entity.key, uses: chosen } };
  const work = useDecision(() => body(api.POST("/api/v1/graph/splits", request)), onClose);
  const leavesSome = chosen.length > 0 && chosen.length < (uses.data?.length ?? 0);
  const toggle = (use: Api<"EntityUse">) =>
    setChosen(chosen.includes(use) ? chosen.filter((each) => each !== use) : [...chosen, use]);
  return (
    <FormDialog
      title={`Split ${entity.name}`}
      action="Split"
      {...{ work, onClose }}
      onSubmit={leavesSome ? work.mutate : undefined}
    >
      <Loaded query={uses}>
        {(all) =>
          all.length < 2 ? (
            <p>
              Only one document speaks of it, as one entity. A split parts what was joined across
              documents, or by a merge.
            </p>
          ) : (
            <>
              <p>Which of these mean something else?</p>
              {all.map((use) => (
                <label key={use.document_id + use.name} className="choice">
                  <input
                    type="checkbox"
                    checked={chosen.includes(use)}
                    onChange={() => toggle(use)}
                  />
                  <span>
                    <b dir="auto">{use.name}</b> in {labelOf(use.document_id, use.document_id)}
                  </span>
                </label>
              ))}
              <p className="muted">{REACH}</p>
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
