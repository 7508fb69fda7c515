/** Light or dark: the system's, until the reader chooses the other. */

const CHOSEN = "theme";

export function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(CHOSEN) ?? "";
}

export function switchTheme(): void {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  if (localStorage.getItem(CHOSEN) === other) localStorage.removeItem(CHOSEN);
  else localStorage.setItem(CHOSEN, other);
  applyTheme();
}
