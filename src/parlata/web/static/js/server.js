// Talking to the server.

import { Problem } from "./latest.js";

const LINE_FEED = 10;

/** fetch and its streams report a lost connection as a TypeError. */
function lost(error) {
  throw error instanceof TypeError ? new Problem("unreachable") : error;
}

async function post(path, options) {
  const response = await fetch(path, { method: "POST", ...options }).catch(lost);
  if (!response.ok) throw new Problem("refused", { status: response.status });
  return response;
}

export async function ask(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const answer = await (await post(path, { body: JSON.stringify(body), headers, signal })).json().catch(lost);
  signal.throwIfAborted();
  return answer;
}

/** A browser refuses to read a file that was saved again after it was chosen, and blames the network. */
async function checkUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Problem("changed");
  }
}

/** Send a file, give `onEvent` each line of JSON as it comes back, and return the result that follows them. */
export async function upload(path, file, query, signal, onEvent) {
  const address = `${path}?${new URLSearchParams([["name", file.name], ...query])}`;
  const response = await post(address, { body: file, signal }).catch(async (error) => {
    await checkUnchanged(file);
    throw error;
  });
  const reader = response.body.getReader();
  const read = async () => {
    const { done, value } = await reader.read().catch(lost);
    signal.throwIfAborted(); // a chunk may have been on its way
    if (done) throw new Problem("interrupted");
    return value;
  };
  const decoder = new TextDecoder();
  let [bytes, line] = [await read(), ""];
  while (true) {
    const end = bytes.indexOf(LINE_FEED) + 1;
    line += decoder.decode(bytes.subarray(0, end || bytes.length), { stream: true });
    bytes = end ? bytes.subarray(end) : await read();
    if (!end) continue;
    const event = JSON.parse(line);
    line = "";
    if (event.problem) throw new Problem(event.problem.key, event.problem);
    if ("size" in event) return gather(bytes, read, event.size);
    onEvent(event);
  }
}

/** Each chunk becomes a blob at once, since a browser can keep those on disk. */
async function gather(first, read, size) {
  const blobs = [new Blob([first])];
  for (let held = first.length; held < size; held += blobs.at(-1).size) blobs.push(new Blob([await read()]));
  return new Blob(blobs);
}
