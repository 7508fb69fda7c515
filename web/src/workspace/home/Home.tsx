import { Link } from "../address";
import { useDocuments } from "../api/library";
import { counted } from "../format";
import { Title } from "../parts/layout";
import { Empty } from "../parts/Notice";

export function Home() {
  const count = useDocuments().data?.length;
  if (count === undefined) return null;
  return (
    <Empty
      title={count ? `The library holds ${counted(count, "document")}` : "The library is empty"}
    >
      <Title>Home</Title>
      Drop files anywhere on this page, or <Link to="/library">choose some</Link>. Then{" "}
      <Link to="/runs">ask about them</Link>.
    </Empty>
  );
}
