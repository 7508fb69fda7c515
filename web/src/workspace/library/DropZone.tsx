import { useEffect, useState } from "react";
import { go } from "../address";
import { upload } from "./uploads";

/** Files and folders may be dropped on any view. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      name: "dragover" | "dragleave" | "drop",
      act: (data: DataTransfer, event: DragEvent) => void,
    ) =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          act(event.dataTransfer, event);
        },
        { signal: listening.signal },
      );
    on("dragover", () => setOver(true));
    on("dragleave", (_, { relatedTarget }) => setOver(relatedTarget !== null));
    on("drop", ({ items }) => {
      setOver(false);
      if (location.pathname !== "/") go("/library");
      const found = [...items].map(async (item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        if (entry?.isDirectory) return filesIn(entry);
        return file ? [file] : [];
      });
      void Promise.all(found).then((files) => upload(files.flat()));
    });
    return () => listening.abort();
  }, []);
  return isOver && <div className="drop">Drop to add to the library</div>;
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    return new Promise((resolve) =>
      (entry as FileSystemFileEntry).file(
        (file) => resolve([file]),
        () => resolve([]),
      ),
    );
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve) =>
      reader.readEntries(resolve, () => resolve([])),
    );
    if (batch.length === 0) return files;
    for (const inner of batch)
      if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
  }
}
