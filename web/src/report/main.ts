import { byId } from "./dom";
import { Explorer } from "./explorer";
import { readKnowledge } from "./knowledge";
import type { Payload } from "./payload";
import "./explorer.css";

const knowledge = readKnowledge(JSON.parse(byId("payload").textContent) as Payload);
document.body.classList.add("exploring");
new Explorer(knowledge);
