// Work on a file: following it, and offering the results, which stay until another file is chosen.

import { byId, fill, html } from "./dom.js";
import { number, say } from "./language.js";
import { Latest } from "./latest.js";
import { upload } from "./server.js";
import { addSpots, clearSpots, locatedCount } from "./spots.js";

const runs = new Latest("file-problem");
const downloads = new Map(); // by file name: its address, and the sheets and column that it came from
let job = null; // its `stage` is null once it is done

export function forgetJobs() {
  runs.stop();
  for (const { url } of downloads.values()) URL.revokeObjectURL(url);
  downloads.clear();
  job = null;
  clearSpots();
  drawDownloads();
}

/** A run's problem no longer holds once the file is to be read in another way. */
export function forgetProblem() {
  if (runs.problem) runs.stop();
}

export function start({ task, table, query, name, source }) {
  abandon();
  if (task === "locate") clearSpots();
  job = { task, table, stage: "sending", rows: 0, forced: 0, share: 0, notes: [] };
  draw();
  runs.run(async (signal) => {
    const result = await upload(`page/${task}-file`, table.file, query, signal, follow);
    URL.revokeObjectURL(downloads.get(name)?.url);
    downloads.set(name, { url: URL.createObjectURL(result), source });
    job.stage = null;
    drawDownloads();
  }, abandon);
}

/** Take away what an unfinished job has shown. */
function abandon() {
  if (!job?.stage) return;
  if (job.task === "locate") clearSpots();
  job = null;
  draw();
}

function follow({ spots, rows = 0, forced = 0, ...news }) {
  Object.assign(job, news, { rows: job.rows + rows, forced: job.forced + forced });
  if (spots) addSpots(spots);
  draw();
}

function status() {
  if (job.stage === "reading" && job.rows) return say.working(number(job.rows));
  if (job.stage) return say.stages[job.stage];
  if (job.task !== "locate") return say.finished[job.task];
  return say.located(number(locatedCount()), number(job.rows)) + (job.forced ? say.forcedRows(number(job.forced)) : "");
}

function draw() {
  byId("job").hidden = !job && !downloads.size;
  byId("progress").hidden = byId("stop").hidden = !job?.stage;
  byId("job-status").textContent = job ? status() : "";
  fill(byId("job-notes"), job?.notes.map((note) => html("li", {}, say.problems[note.key](note))));
  // Some formats are read whole before the work starts, and then the share that was read says nothing.
  const share = job?.rows && job.table.total ? job.rows / job.table.total : job?.share;
  if (job?.stage === "reading" && share > 0 && share < 1) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
}

function drawDownloads() {
  const line = ([name, { url, source }]) =>
    html("li", {}, html("a", { class: "primary", href: url, download: name }, say.download(name)), html("small", {}, source.join(" · ")));
  fill(byId("downloads"), [...downloads].map(line).reverse());
  draw();
}

byId("stop").addEventListener("click", () => {
  runs.stop();
  abandon();
});
document.addEventListener("redraw", drawDownloads);
