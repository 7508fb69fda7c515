import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { go, pathOf } from "../address";
import { type Api, api, body } from "../api/client";
import { ofRun, type Run, type Step } from "../api/runs";
import { hasOutput, stepsOf } from "./steps";

/** Starts a fork, and opens it. A second click before the page has changed starts no other. */
export function useFork({ run_id }: Run) {
  const isStarted = useRef(false);
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: (fork: Api<"Fork">) =>
      body(api.POST("/api/v1/runs/{run_id}/forks", { ...ofRun(run_id), body: fork })),
    onSuccess: (started) => go(pathOf("runs", started.run_id)),
    onError: () => (isStarted.current = false),
  });
  const start = (fork: Api<"Fork">) => {
    if (!isStarted.current) mutate(fork);
    isStarted.current = true;
  };
  return { start, error, isPending: isPending || isSuccess };
}

/** The steps that the run has reached. */
export function forkPoints(run: Run): Step[] {
  const steps = stepsOf(run);
  const next = steps.findIndex((step) => !hasOutput(step));
  return next < 0 ? steps : steps.slice(0, next + 1);
}
