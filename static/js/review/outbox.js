// Decisions on their way to the server. Each is in the browser's storage until it is acknowledged.

import { tr } from "../translation.js";
import { config, Refusal, request } from "./api.js";

const LONGEST_WAIT = 8000;
// Sending these again would only be refused again. Anything else may pass, such as a lost session.
const FINAL_STATUSES = [400, 404, 409];

export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36).padStart(7, "0")).join("");
}

export class Outbox {
  waiting = [];
  refused = [];
  /** Why the oldest waiting entry has not gone through. */
  trouble = "";
  #isSending = false;
  #order = 0;

  constructor({ onReply, onChange }) {
    Object.assign(this, { onReply, onChange });
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(config.storage)).sort();
    for (const entry of stored.map((key) => JSON.parse(localStorage.getItem(key)))) {
      (entry.refusal ? this.refused : this.waiting).push(entry);
    }
  }

  /** An entry has the item's `number`, an `action`, the request's `body`, and a `summary` for people. */
  add(entry) {
    this.#order = Math.max(this.#order + 1, Date.now());
    entry.key = `${config.storage}${this.#order}:${entry.body.token}`;
    this.#keep(entry);
    this.waiting.push(entry);
    this.send();
  }

  discard(entry) {
    localStorage.removeItem(entry.key);
    this.refused = this.refused.filter((other) => other !== entry);
    this.onChange();
  }

  /** One at a time and in order, since an undo must follow what it undoes. */
  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let wait = 500; this.waiting.length; ) {
      this.onChange();
      if (await this.#deliver(this.waiting[0])) continue;
      this.onChange();
      await new Promise((resume) => setTimeout(resume, wait));
      wait = Math.min(2 * wait, LONGEST_WAIT);
    }
    this.#isSending = false;
    this.onChange();
  }

  async #deliver(entry) {
    let reply = null;
    try {
      reply = await request("POST", `items/${entry.number}/${entry.action}`, entry.body);
      localStorage.removeItem(entry.key);
    } catch (error) {
      if (!FINAL_STATUSES.includes(error.status)) {
        const isSignedOut = error.status === 401;
        this.trouble = isSignedOut ? tr("You are signed out. Reload the page to sign in.") : error instanceof Refusal ? error.message : tr("The server is not answering.");
        return false;
      }
      entry.refusal = error.message;
      this.#keep(entry);
      this.refused.push(entry);
    }
    this.trouble = "";
    this.waiting.shift();
    this.onReply(reply);
    return true;
  }

  #keep(entry) {
    try {
      localStorage.setItem(entry.key, JSON.stringify(entry));
    } catch {
      // Storage is full. The entry is still sent, and leaving the page asks first.
      addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
    }
  }
}
