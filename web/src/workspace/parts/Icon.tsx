/** On a grid of 12 by 12. Fonts draw such signs unevenly, or not at all. */
const PATHS = {
  play: "M2 1l9 5-9 5z",
  pause: "M2 1h3v10H2zM7 1h3v10H7z",
  step: "M1 1l7 5-7 5zM9 1h2v10H9z",
  stop: "M1.5 1.5h9v9h-9z",
  restart: "M6 1a5 5 0 1 1-5 5h1.7A3.3 3.3 0 1 0 6 2.7v1.8L2.5 2 6-.5z",
  save: "M2 1h8v10L6 8l-4 3z",
  export: "M5 1h2v4h2.5L6 8.5 2.5 5H5zM1 9.5h10V11H1z",
  import: "M5 8.5h2v-4h2.5L6 1 2.5 4.5H5zM1 9.5h10V11H1z",
  fork: "M2 1h1.7v4h4.6V1H10v5.7H3.7V11H2z",
  compare: "M1 1h4.3v10H1zM6.7 1H11v10H6.7zM8 2.3v7.4h1.7V2.3z",
  check: "M4.6 10L.8 6.2 2 5l2.6 2.6L10 2.2l1.2 1.2z",
  back: "M9 2v8L2 6z",
  forward: "M3 2v8l7-4z",
  live: "M6 2a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  close:
    "M2.5 1.4L6 4.9l3.5-3.5 1.1 1.1L7.1 6l3.5 3.5-1.1 1.1L6 7.1l-3.5 3.5-1.1-1.1L4.9 6 1.4 2.5z",
  widen: "M0 6l4-3.5v2.7h4V2.5L12 6 8 9.5V6.8H4v2.7z",
  plus: "M5.2 1h1.6v4.2H11v1.6H6.8V11H5.2V6.8H1V5.2h4.2z",
  minus: "M1 5.2h10v1.6H1z",
  theme: "M6 .5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zm0 1.2a4.3 4.3 0 0 1 0 8.6z",
  send: "M6 .8l4.6 4.6-1.1 1.1-2.7-2.7V11H5.2V3.8L2.5 6.5 1.4 5.4z",
  edit: "M1 8.8l6-6L9.2 5l-6 6H1zM7.8 2L9 .8 11.2 3 10 4.2z",
  trash: "M4 .5h4v1.3h3v1.3H1V1.8h3zM2 4h8l-.6 7.5H2.6z",
  file: "M2 .5h5.5l3 3v8H2zm1.2 1.2v8.6h6.1V4.3H6.7V1.7z",
  filter: "M.5 1.5h11L7.2 6.6V11L4.8 9.6v-3z",
  copy: "M3.5 .5H11V8H9.8V1.7H3.5zM1 3h7.5v8.5H1zm1.2 1.2v6.1h5.1V4.2z",
  help: "M0 2h12v8H0zM1.2 3.2v5.6h9.6V3.2zM3 6.7h6v1.1H3zM2.4 4.3h1.2v1.2H2.4zM5.4 4.3h1.2v1.2H5.4zM8.4 4.3h1.2v1.2H8.4z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 12 12" aria-hidden>
      <path d={PATHS[name]} fillRule="evenodd" />
    </svg>
  );
}
