import { useState } from "react";

/** Typed words that outlive their view, so that Back and a reload lose nothing. */
export function useDraft(name: string, given?: string | null): [string, (text: string) => void] {
  const key = `draft ${name} ${given ?? ""}`;
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? given ?? "");
  const keep = (next: string) => {
    if (next) sessionStorage.setItem(key, next);
    else sessionStorage.removeItem(key);
    setText(next);
  };
  return [text, keep];
}
