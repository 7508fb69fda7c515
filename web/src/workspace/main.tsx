import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "../../../src/ayextractor/report/templates/palette.css";
import "./style/base.css";
import "./style/parts.css";
import "./style/shell.css";
import "./style/library.css";
import "./style/source.css";
import "./style/run.css";
import "./style/flow.css";
import "./style/inspect.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { setParameters } from "./address";
import { queries } from "./api/client";
import { App } from "./shell/App";
import { listenForShortcuts } from "./shell/shortcuts";
import { applyTheme } from "./shell/theme";

// The server has answered the token with a cookie, so it need not stay in the history.
setParameters({ token: null }, "replace");
applyTheme();
listenForShortcuts();

const container = document.getElementById("app");
if (!container) throw new Error("the page has no place for the debugger");
createRoot(container).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
