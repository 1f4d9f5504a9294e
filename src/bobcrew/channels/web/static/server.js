// The token is kept in this origin's storage. A cookie would go to every other port of this machine too.

const KEPT = "bob.token";
const RETRY_MILLISECONDS = 1000;
const AWAY = "Bob cannot be reached. Check that `bob serve` is running.";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => localStorage.getItem(KEPT),
  set: (value) => localStorage.setItem(KEPT, value),
  forget: () => localStorage.removeItem(KEPT),
};

export async function request(path, { body, signal } = {}) {
  const headers = { Authorization: `Bearer ${token.get()}`, "Content-Type": "application/json" };
  if (/[^ -~]/.test(headers.Authorization)) throw new Refusal("That is no token.", 401);
  const options = { method: body ? "POST" : "GET", headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`/page/${path}`, options).catch(() => Promise.reject(new Refusal(AWAY, 0)));
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({ error: AWAY }));
  throw new Refusal(failure.error, response.status);
}

// Hands `take` each line of the feed until `signal` is aborted, and connects again whenever it breaks off.
export async function follow(query, signal, take, trouble) {
  while (!signal.aborted) {
    try {
      const response = await request(`feed?${new URLSearchParams(query)}`, { signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let read, rest = ""; !(read = await reader.read()).done; ) {
        const lines = (rest + read.value).split("\n");
        rest = lines.pop();
        for (const line of lines) if (!signal.aborted) take(JSON.parse(line));
      }
      throw new Refusal(AWAY, 0);
    } catch (error) {
      if (signal.aborted) return;
      trouble(error instanceof Refusal ? error : new Refusal(AWAY, 0));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}
