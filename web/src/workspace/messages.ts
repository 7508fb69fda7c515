/** The program words its messages for a terminal. A reader is shown the part that is for them. */

const SETTING = /(?<![\w/\\.-])[A-Z]{2,}(?:_[A-Z\d]+)+(?!\w|\.\w)/g;
const COMMAND = /`(?:ayextractor|kgl|pip|uv)\b|(?:^|\s)--[a-z]|\bsame command\b/;
const SCORE = / \(\w+ confidence [^)]*\)/;
const CLAUSE_END = /; |, (?=(?:or|and|then) )/;

function isTechnical(text: string): boolean {
  return COMMAND.test(text) || SCORE.test(text) || text.search(SETTING) >= 0;
}

/** The clauses up to the first that needs a terminal. A cause always keeps its first. */
function leading(text: string, least: number): string {
  const clauses = text.split(new RegExp(`(?=${CLAUSE_END.source})`));
  const cut = clauses.findIndex((clause, at) => at >= least && isTechnical(clause));
  return clauses.slice(0, cut < 0 ? undefined : cut).join("");
}

export function forReaders(cause: string, fix: string | null) {
  const spelled = (name: string) => `the “${name.toLowerCase().replaceAll("_", " ")}” setting`;
  return {
    cause: leading(cause, 1).replace(SCORE, "").replace(SETTING, spelled),
    fix: leading(fix ?? "", 0),
    /** The whole message, if something was left out of it. */
    whole: isTechnical(`${cause} ${fix ?? ""}`) ? [cause, fix].filter(Boolean).join("; ") : null,
  };
}
