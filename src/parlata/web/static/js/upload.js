// Locating a file: choosing its column, following the work, and offering the result.

import { byId, fill, html } from "./dom.js";
import { number, say } from "./language.js";
import { Latest, upload } from "./server.js";
import { addSpots, clearSpots, locatedCount } from "./spots.js";

const inspections = new Latest(byId("file-problem"));
const runs = new Latest(byId("file-problem"));
let maxBytes;
let table = null; // the chosen file, with its columns and its number of rows once they are known
let job = null; // the rows done so far, and the result's address when it is whole

export function offerUploads(limit) {
  maxBytes = limit;
}

export function choose(file) {
  fill(byId("sheet"));
  byId("header-row").value = "";
  return inspect({ file });
}

/** The sheet and the header's row, where the visitor has set them. */
function layout() {
  return Object.fromEntries([["sheet", byId("sheet").value], ["header_row", byId("header-row").value]].filter(([, value]) => value));
}

function inspect({ file, sheets, header }) {
  return inspections.run(async (signal) => {
    reset();
    table = { file, sheets, header };
    draw();
    if (file.size > maxBytes) throw new Error(say.tooBig(maxBytes / 1e6));
    for await (const event of upload("page/inspect", file, layout(), signal)) {
      Object.assign(table, event);
      if (event.sheets && !sheets) offerSheets();
      if (event.columns) offerColumns();
      draw();
    }
  });
}

function offerSheets() {
  const automatic = html("option", { value: "", "data-say": "sheetsWithTexts" }, say.sheetsWithTexts);
  fill(byId("sheet"), automatic, table.sheets.map((name) => html("option", { value: name }, name)));
}

function offerColumns() {
  if (!table.columns.length) throw new Error(say.emptyFile);
  const lengths = table.columns.map(([, cells]) => cells.join("").length);
  const wordiest = table.columns[lengths.indexOf(Math.max(...lengths))][0];
  fill(byId("column"), table.columns.map(([name]) => html("option", { value: name }, name))).value = table.column ?? wordiest;
  const extension = table.file.name.toLowerCase().split(".").pop();
  byId("format").value = [...byId("format").options].some(({ value }) => value === extension) ? extension : "xlsx";
  preview();
}

function preview() {
  const [, cells] = table.columns[byId("column").selectedIndex];
  fill(byId("preview"), cells.map((cell) => html("li", { lang: "it" }, cell)));
}

function reset() {
  runs.stop();
  forget();
}

function forget() {
  URL.revokeObjectURL(job?.url);
  job = null;
  clearSpots();
  draw();
}

async function locateFile(signal) {
  const query = { ...layout(), to: byId("format").value, always: byId("file-always").checked, prefix: table.prefix };
  // Naming a column would make plain text be read as a table.
  if (byId("column").value !== table.column) query.column = byId("column").value;
  const blocks = [];
  job = { rows: 0, notes: [], name: `${table.file.name.replace(/\.\w+(\.gz)?$/i, "")}-parlata.${query.to}` };
  draw();
  try {
    for await (const { rows, spots, notes, block } of upload("page/locate-file", table.file, query, signal)) {
      if (block) blocks.push(bytesOf(block));
      if (spots) addSpots(spots);
      job.rows += rows ?? 0;
      job.notes = notes ?? job.notes;
      draw();
    }
  } catch (error) {
    if (!signal.aborted) forget();
    throw error;
  }
  job.url = URL.createObjectURL(new Blob(blocks));
  draw();
}

function bytesOf(base64) {
  const characters = atob(base64);
  return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
}

function draw() {
  const size = table?.total === undefined ? "" : ` · ${say.rows(number(table.total))}`;
  byId("file-note").textContent = table ? table.file.name + size : say.dropHelp;
  const [hasSheets, hasHeader] = [table?.sheets?.length > 1, Number.isInteger(table?.header)];
  byId("sheet").parentElement.hidden = !hasSheets;
  byId("header-row").parentElement.hidden = !hasHeader;
  byId("header-row").placeholder = table?.header ?? "";
  byId("layout").hidden = !hasSheets && !hasHeader;
  byId("file-form").hidden = !table?.columns?.length;
  byId("job").hidden = !job;
  if (!job) return;
  if (table.total && job.rows) byId("progress").value = job.rows / table.total;
  else byId("progress").removeAttribute("value");
  byId("progress").hidden = byId("stop").hidden = Boolean(job.url);
  byId("job-status").textContent = job.url ? say.located(number(locatedCount()), number(job.rows)) : say.working(number(job.rows));
  Object.assign(byId("download"), { hidden: !job.url, href: job.url ?? "", download: job.name });
  fill(byId("job-notes"), job.notes.map((note) => html("li", {}, note)));
}

byId("file").addEventListener("change", ({ target }) => {
  choose(target.files[0]);
  target.value = ""; // so that the same file can be chosen again once it is put right
});
byId("layout").addEventListener("change", () => inspect(table));
byId("column").addEventListener("change", preview);
byId("file-form").addEventListener("change", reset);
byId("stop").addEventListener("click", reset);
byId("file-form").addEventListener("submit", (event) => {
  event.preventDefault();
  reset();
  runs.run(locateFile);
});
document.addEventListener("redraw", draw);
