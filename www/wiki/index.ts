// The `romlens/wiki` entry point: figures and inspectors that share one choice of file.
import "../ui/index.js";
import "./figure.js";
import { choose } from "./choice.js";

document.addEventListener("romlens-open", ({ detail, target }) => choose(detail.input, target));
