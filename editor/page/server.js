// The one way to ask the server.

import { worded } from "./terms.js";

export class Refusal extends Error {
  /**
   * @param {Fault[]} faults
   * @param {number} status 0 where the server is gone
   */
  constructor(faults, status) {
    super(worded(faults[0].message));
    this.faults = faults;
    this.isStale = status === 409;
  }
}

/** @type {(question: string, version: number | null, details?: object) => Promise<Response>} */
export async function request(question, version, details = {}) {
  const body = JSON.stringify({ ask: question, version, ...details });
  const response = await fetch("ask", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
  }).catch(() => null);
  if (response?.ok) return response;
  if (!response || response.status === 403) {
    const message = "tcsat edit has ended, so nothing more is saved";
    const help = "start it again, and open the address that it prints";
    throw new Refusal([{ message, help }], 0);
  }
  // An answer that is no JSON comes from the HTTP layer, and not from the session.
  const message =
    response.status === 413
      ? "this is too large for the editor"
      : "the server did not understand this";
  const answer = await response.json().catch(() => ({ errors: [{ message }] }));
  throw new Refusal(answer.errors, response.status);
}

/** @type {<Answer>(question: string, version: number | null, details?: object) => Promise<Answer>} */
export const ask = async (question, version, details) =>
  (await request(question, version, details)).json();

/** @type {(error: unknown) => Fault[]} */
export const faultsOf = (error) =>
  error instanceof Refusal ? error.faults : [{ message: String(error) }];
