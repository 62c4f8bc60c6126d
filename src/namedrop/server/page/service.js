// Calls to the service, with its token if it has one.

export const byId = (id) => document.getElementById(id);

let unlocking = null;

function askForToken() {
  const dialog = byId("unlock");
  const form = dialog.querySelector("form");
  unlocking ??= new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("token", form.elements.token.value.trim());
      form.reset();
      dialog.close();
      unlocking = null;
      resolve();
    };
    dialog.oncancel = (event) => event.preventDefault();
    if (sessionStorage.getItem("token")) dialog.querySelector("p").textContent = "That token is wrong. Try again.";
    dialog.showModal();
  });
  return unlocking;
}

export async function call(method, path, query = {}, body = undefined) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new Error("the service does not answer: start it again, and repeat the last step")),
  );
  if (response.status === 401) return askForToken().then(() => call(method, path, query, body));
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? `the service answered with status ${response.status}`);
  return answer;
}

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
