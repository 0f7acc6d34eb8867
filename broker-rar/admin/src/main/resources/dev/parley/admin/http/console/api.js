// The token lives in this tab's session storage, and is sent as a header: never in a cookie or an address.

const TOKEN = 'parley.token';
const OPERATOR = 'parley.operator';
/** A read that hangs is given up, so that it can be repeated. */
const PATIENCE = 60_000;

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
  get operator() { return sessionStorage.getItem(OPERATOR) || undefined; },
  begin(token, operator) {
    sessionStorage.setItem(TOKEN, token);
    sessionStorage.setItem(OPERATOR, operator);
  },
  end() {
    sessionStorage.removeItem(TOKEN);
    this.broker = null;
  },
};

function unanswered() {
  throw new Refused(0, 'The broker does not answer.');
}

async function call(path, parameters, options = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  const headers = {Authorization: `Bearer ${session.token}`, ...options.headers};
  const response = await fetch(`api/v1/${path}?${query}`, {...options, headers}).catch(unanswered);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({error: `The answer was HTTP status ${response.status}.`}));
  throw new Refused(response.status, answer.error);
}

export const get = async (path, parameters = {}, signal = AbortSignal.timeout(PATIENCE)) =>
  (await call(path, parameters, {signal})).json().catch(unanswered);

export const rows = async (view, parameters) => (await get(`views/${view}`, parameters)).rows;

export const file = async (path, parameters) =>
  (await call(path, parameters, {signal: AbortSignal.timeout(PATIENCE)})).blob().catch(unanswered);

/** Returns the outcome, which is the answer's last line. The lines before it report progress. */
export async function repair(name, fields, onProgress, signal) {
  const headers = {'Content-Type': 'application/json', Accept: 'application/x-ndjson'};
  const options = {method: 'POST', headers, body: JSON.stringify({...fields, operator: session.operator}), signal};
  const reader = (await call(`repairs/${name}`, {}, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => ({done: true}));
  let rest = '';
  let last = null;
  for (let part = await read(); !part.done; part = await read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      last = JSON.parse(line);
      if (last.error) throw new Refused(0, last.error);
      if (!last.done) onProgress(last);
    }
  }
  if (!last?.done) throw new Refused(0, 'The connection broke before the repair had finished. The repair log has its count.');
  return last;
}
