// The token lives in this tab's session storage, and is sent as a header: never in a cookie or an address.

const TOKEN = 'parley.token';

export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const session = {
  broker: null,
  get isAdmin() { return this.broker?.role === 'ADMIN'; },
  get token() { return sessionStorage.getItem(TOKEN); },
  begin(token) { sessionStorage.setItem(TOKEN, token); },
  end() {
    sessionStorage.removeItem(TOKEN);
    this.broker = null;
  },
};

async function call(path, parameters, options = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  const headers = {Authorization: `Bearer ${session.token}`, ...options.headers};
  const response = await fetch(`api/v1/${path}?${query}`, {...options, headers}).catch(() => {
    throw new Refused(0, 'The broker does not answer. What you see may be out of date.');
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({error: `The answer was HTTP status ${response.status}.`}));
  throw new Refused(response.status, answer.error);
}

export const get = async (path, parameters = {}) => (await call(path, parameters)).json();

export const rows = async (view, parameters) => (await get(`views/${view}`, parameters)).rows;

export const csv = async (view, parameters) => (await call(`views/${view}`, {...parameters, format: 'csv'})).blob();

/** Returns the outcome, which is the answer's last line. The lines before it report progress. */
export async function repair(name, fields, onProgress, signal) {
  const headers = {'Content-Type': 'application/json', Accept: 'application/x-ndjson'};
  const options = {method: 'POST', headers, body: JSON.stringify(fields), signal};
  const reader = (await call(`repairs/${name}`, {}, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  let last = null;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      last = JSON.parse(line);
      if (last.error) throw new Refused(0, last.error);
      if (!last.done) onProgress(last);
    }
  }
  if (!last?.done) throw new Refused(0, 'The connection broke before the repair had finished. See the broker\'s log.');
  return last;
}
