// Calls to the service, with its token if it has one.

export const byId = (id) => document.getElementById(id);

let unlocking = null;

// The form takes the place of the page. A dialog could be closed with Esc, and leave every call waiting unseen.
function askForToken() {
  const form = byId("unlock");
  unlocking ??= new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("token", form.elements.token.value.trim());
      form.reset();
      form.hidden = true;
      unlocking = null;
      resolve();
    };
    if (sessionStorage.getItem("token")) form.querySelector("p").textContent = "That token is wrong. Try again.";
    document.querySelector("dialog[open]")?.close();
    form.hidden = false;
    form.elements.token.focus();
  });
  return unlocking;
}

export async function request(method, path, query = {}, body = undefined) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new Error("the service does not answer: start it again, and repeat the last step")),
  );
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === sessionStorage.getItem("token")) await askForToken(); // or another call has got a new one already
    return request(method, path, query, body);
  }
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? `the service answered with status ${response.status}`), { status: response.status });
}

export const call = async (...parts) => (await request(...parts)).json();

// A handler whose failure is shown at the top of the page, until the next one begins.
export function reporting(handler) {
  return async (...values) => {
    byId("fault").hidden = true;
    try {
      await handler(...values);
    } catch (error) {
      fill(byId("fault"), error.message.replace(/^./, (letter) => letter.toUpperCase())).hidden = false;
    }
  };
}

// Runs one call at a time and then, if more were asked for meanwhile, one more. Answers cannot arrive out of order.
export function latest(task) {
  let running = null;
  let isWanted = false;
  async function run() {
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
