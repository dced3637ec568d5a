// The chosen file: its sheets, header and column, and what to do with it.

import { byId, fill, html, refill } from "./dom.js";
import { forgetJobs, forgetProblem, start } from "./job.js";
import { number, say } from "./language.js";
import { Latest, Problem } from "./latest.js";
import { upload } from "./server.js";

const FORMATS = {
  xlsx: { name: "Excel", extension: "xlsx" },
  csv: { name: "CSV", extension: "csv" },
  tsv: { name: "TSV", extension: "tsv" },
  jsonl: { name: "JSON Lines", extension: "jsonl" },
  parquet: { name: "Parquet", extension: "parquet" },
  geojson: { name: "GeoJSON", extension: "geojson" },
  conllu: { name: "CoNLL-U", extension: "conllu" },
  vertical: { name: "Vertical (CWB)", extension: "vrt" },
  xml: { name: "XML", extension: "xml" },
  text: { name: "TXT", extension: "txt" },
};
const SUFFIXES = { locate: "parlata", normalize: "normalized", tag: "tagged" };
const inspections = new Latest("file-problem");
let setup;
let table = null; // the chosen file, the visitor's own header row, and what the server has reported of it so far

const task = () => byId("tasks").querySelector(":checked").value;

export function offerUploads(uploads, tagsets) {
  setup = uploads;
  byId("file").accept = [...uploads.extensions, ".js", ".gz"].join();
  fill(byId("file-tagset"), tagsets.map((name) => html("option", {}, name)));
}

export function choose(file) {
  forgetJobs();
  inspect({ file });
}

/** The sheets and the header's row, as [name, value] pairs of a query. */
function layout() {
  const sheets = table.sheets?.length > 1 ? table.chosen.map((name) => ["sheet", name]) : [];
  return table.ownHeader ? [...sheets, ["header_row", table.ownHeader]] : sheets;
}

function inspect({ file, sheets, chosen, header, ownHeader }) {
  const mine = (table = { file, sheets, chosen, header, ownHeader, stage: "sending" });
  const note = (news) => {
    Object.assign(mine, news);
    draw();
  };
  const look = async (signal) => {
    drawLayout();
    draw();
    if (file.size > setup.max_bytes) throw new Problem("tooBig", { megabytes: setup.max_bytes / 1e6 });
    if (chosen?.length === 0) throw new Problem("noSheet");
    await upload("page/inspect", file, layout(), signal, (event) => {
      note(event.sheets && sheets ? { ...event, sheets } : event); // a sheet that ends above the header stays listed
      if (event.sheets) drawLayout();
      if (event.columns) offerColumns();
    });
    note({ stage: null });
  };
  forgetProblem();
  inspections.run(look, () => note({ stage: null, columns: null }));
}

function drawLayout() {
  const box = (name) => Object.assign(html("input", { type: "checkbox", value: name }), { checked: table.chosen.includes(name) });
  refill(byId("sheets"), (table.sheets ?? []).map((name) => html("label", {}, box(name), name)));
  byId("header-row").value = table.ownHeader || (table.header ?? "");
  const [hasSheets, hasHeader] = [table.sheets?.length > 1, byId("header-row").value !== ""];
  byId("sheets").parentElement.hidden = !hasSheets;
  byId("header-row").parentElement.hidden = !hasHeader;
  byId("layout").hidden = !hasSheets && !hasHeader;
}

function offerColumns() {
  fill(byId("column"), table.columns.map(([name]) => html("option", { value: name }, name))).value = table.column;
  offerFormats();
  preview();
}

/** Rows come back in the file's own format if they can. A table of words is not the same table. */
function offerFormats() {
  const forms = setup.formats[task()];
  const own = forms.find((form) => table.file.name.toLowerCase().endsWith(`.${FORMATS[form].extension}`));
  const options = forms.map((form) => html("option", { value: form }, FORMATS[form].name));
  fill(byId("format"), options).value = (task() === "tag" && own !== "xml" ? null : own) ?? forms[0];
}

function preview() {
  const [, cells] = table.columns[byId("column").selectedIndex];
  fill(byId("preview"), cells.map((cell) => html("li", { lang: "it" }, cell)));
}

function run() {
  const [column, to] = [byId("column").value, byId("format").value];
  const options = {
    locate: { prefix: table.prefixes.locate, always: byId("file-always").checked },
    normalize: { prefix: table.prefixes.normalize },
    tag: { tagset: byId("file-tagset").value, parse: byId("file-parse").checked },
  }[task()];
  // Naming a column would make plain text be read as a table, and each sheet may have its own name for its texts.
  const named = table.named && column === table.column ? {} : { column };
  const name = `${table.file.name.replace(/\.\w+(\.gz)?$/i, "")}-${SUFFIXES[task()]}.${FORMATS[to].extension}`;
  const source = [...(table.sheets.length > 1 ? table.chosen : []), ...(table.columns.length > 1 ? [column] : [])];
  start({ task: task(), table, query: [...layout(), ...Object.entries({ to, ...named, ...options })], name, source });
}

function draw() {
  const rows = table?.total !== undefined && say.rows(number(table.total));
  byId("file-note").textContent = table ? [table.file.name, rows || say.stages[table.stage]].filter(Boolean).join(" · ") : say.dropHelp;
  byId("file-form").hidden = !table?.columns;
  byId("run").textContent = say.tasks[task()];
  for (const node of document.querySelectorAll("[data-task]")) node.hidden = node.dataset.task !== task();
}

byId("file").addEventListener("change", ({ target }) => {
  choose(target.files[0]);
  target.value = ""; // so that the same file can be chosen again once it is put right
});
byId("sheets").addEventListener("change", () => {
  const chosen = [...byId("sheets").querySelectorAll(":checked")].map((box) => box.value);
  inspect({ ...table, chosen, ownHeader: null });
});
byId("header-row").addEventListener("change", ({ target }) => {
  if (target.reportValidity()) inspect({ ...table, ownHeader: target.value });
});
byId("column").addEventListener("change", preview);
byId("tasks").addEventListener("change", () => {
  offerFormats();
  draw();
});
byId("file-form").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
document.addEventListener("redraw", draw);
