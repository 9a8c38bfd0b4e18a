// The one way to ask the server.

export class Refusal extends Error {
  /**
   * @param {Fault[]} faults
   * @param {number} status 0 where the server is gone
   */
  constructor(faults, status) {
    super(faults[0].message);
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
  if (!response || response.status === 403)
    throw new Refusal(
      [
        {
          message: "tcsat edit has ended, so nothing more is saved",
          help: "start it again, and open the address that it prints",
        },
      ],
      0,
    );
  const answer = await response.json().catch(() => ({
    errors: [
      {
        message:
          response.status === 413
            ? "this is too large for the editor"
            : "the server did not understand this",
      },
    ],
  }));
  throw new Refusal(answer.errors, response.status);
}

/** @type {<Answer>(question: string, version: number | null, details?: object) => Promise<Answer>} */
export const ask = async (question, version, details) =>
  (await request(question, version, details)).json();

/** @type {(error: unknown) => Fault[]} */
export const faultsOf = (error) =>
  error instanceof Refusal ? error.faults : [{ message: String(error) }];
