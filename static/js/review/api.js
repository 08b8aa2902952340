// The page's settings, and its requests to the REST API.

export const config = JSON.parse(document.getElementById("config").textContent);

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(method, path, body, options = {}) {
  // Signing in again, in another tab, replaces the token that this page was given.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? config.csrf;
  const reply = await fetch(`${config.api}/${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf },
    signal: AbortSignal.timeout(20_000),
    ...options,
  });
  if (reply.status === 204) return null;
  const content = await reply.json();
  if (!reply.ok) throw new Refusal(reply.status, content.error.message);
  return content;
}
