// The HTTP API. Every failure is an Error whose message can be shown to a teacher.

import { phrases } from "./language.js";

const t = phrases({
  unreachable: [
    "mathkin is not answering. Check that its window is still open, then try again.",
    "连接不上 mathkin。请确认它的窗口仍然开着，然后重试。",
  ],
  failed: [
    (status) => `mathkin could not do this (error ${status}).`,
    (status) => `操作未能完成（错误 ${status}）。`,
  ],
});

const LINES = "application/x-ndjson";

export class TokenError extends Error {}

export const useToken = (token) => localStorage.setItem("token", token.replace(/[^!-~]/g, ""));

async function send(path, body, { signal, accept = "*/*" } = {}) {
  const token = localStorage.getItem("token");
  const headers = { Accept: accept, ...(token && { Authorization: `Bearer ${token}` }) };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await reached(
    fetch(`api/${path}`, { method: body ? "POST" : "GET", headers, body, signal }),
  );
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: t.failed(response.status) }));
  throw new (response.status === 401 ? TokenError : Error)(detail);
}

const reached = (promise) =>
  promise.catch((error) => {
    throw error.name === "AbortError" ? error : new Error(t.unreachable);
  });

/** A body that carries a file. A list is sent as a repeated field. */
export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const each of [value].flat()) if (each) data.append(name, each);
  }
  return data;
}

/** Ask for a result: with a body by POST, and without by GET. */
export async function call(path, body, options) {
  return reached((await send(path, body, options)).json());
}

/** Ask for the result of a long task, and pass on its progress. */
export async function follow(path, body, { signal, onProgress }) {
  const response = await send(path, body, { signal, accept: LINES });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reached(reader.read());
    if (done) throw new Error(t.unreachable);
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if ("result" in event) return event.result;
      if ("detail" in event) throw new Error(event.detail);
      onProgress(event);
    }
  }
}

/** Save a file under a name, and return its notes: { count, first }. */
export async function download(path, body, name, options) {
  const response = await send(path, body, options);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await reached(response.blob()));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return JSON.parse(decodeURIComponent(response.headers.get("Mathkin-Notes")));
}
