// Requests that replace one another, and what the visitor is told when one is slow or fails.

import { byId } from "./dom.js";
import { say } from "./language.js";

const SLOW_MS = 400;
const all = [];

/** An error with a message in each language: `key` names one of `say.problems`, which is given `values`. */
export class Problem extends Error {
  constructor(key, values = {}) {
    super(key);
    Object.assign(this, { key, values });
  }

  get text() {
    const message = say.problems[this.key];
    return say.where(this.values) + (typeof message === "function" ? message(this.values) : message);
  }
}

/** Runs one task at a time: a new one aborts the last, so a slow answer never replaces a newer one. */
export class Latest {
  #controller = new AbortController();
  #timer = null;
  problem = null;
  isSlow = false;

  /** Its problem is shown in the element `problemId`. The elements `busyIds` are marked as busy while it is slow. */
  constructor(problemId, ...busyIds) {
    Object.assign(this, { problemId, busyIds });
    all.push(this);
  }

  stop() {
    this.#controller.abort();
    this.#end(null);
  }

  /** `onFailure` takes away whatever the task was to replace. */
  async run(task, onFailure) {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    this.problem = null;
    this.#timer ??= setTimeout(() => {
      this.isSlow = true;
      draw();
    }, SLOW_MS);
    draw();
    try {
      await task(signal);
      if (!signal.aborted) this.#end(null);
    } catch (error) {
      if (signal.aborted) return;
      onFailure?.();
      this.#end(error instanceof Problem ? error : new Problem("interrupted"));
      if (!(error instanceof Problem)) throw error;
    }
  }

  #end(problem) {
    clearTimeout(this.#timer);
    [this.#timer, this.isSlow, this.problem] = [null, false, problem];
    draw();
  }
}

/** Several share an element, so each element is drawn from all of them. */
function draw() {
  for (const { problemId, busyIds } of all) {
    const text = all.find((other) => other.problemId === problemId && other.problem)?.problem.text ?? "";
    if (byId(problemId).textContent !== text) byId(problemId).textContent = text; // or it would be read aloud again
    for (const id of busyIds) byId(id).ariaBusy = all.some((other) => other.isSlow && other.busyIds.includes(id));
  }
}

document.addEventListener("redraw", draw);
