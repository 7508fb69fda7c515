/** What the views ask of conversations. */

import { useQuery } from "@tanstack/react-query";
import { type Api, api, body, queries } from "../api/client";
import { LIBRARY } from "../api/library";

export type Conversation = Api<"ConversationView">;
export type Limits = Required<Api<"Limits">>;

/** A purge changes them, so they are renewed with the library. */
export const CONVERSATIONS = [LIBRARY, "conversations"];

export function named(id: string) {
  return { params: { path: { id } } };
}

export function useConversations() {
  return useQuery({
    queryKey: CONVERSATIONS,
    queryFn: () => body(api.GET("/api/v1/conversations")),
  });
}

export function renewConversations(): Promise<void> {
  return queries.invalidateQueries({ queryKey: CONVERSATIONS });
}

export function askIn(id: string, turn: Api<"TurnRequest">) {
  return body(api.POST("/api/v1/conversations/{id}/turns", { ...named(id), body: turn }));
}

export function change(id: string, changes: Api<"ConversationChange">) {
  const request = { ...named(id), body: changes };
  return body(api.PATCH("/api/v1/conversations/{id}", request)).then(renewConversations);
}

export function remove(id: string) {
  return body(api.DELETE("/api/v1/conversations/{id}", named(id)));
}
