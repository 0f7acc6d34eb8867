import {get, session} from './api.js';
import {button, facts, html, modal} from './dom.js';
import {badge, counted, time} from './format.js';
import {report} from './live.js';

const quiet = text => html('p', {class: 'quiet'}, text);

export const quoted = (title, text, attributes = {}) => text != null && [quiet(title), html('pre', attributes, text)];

/** Shows a stack trace. Its messages wrap, and its frames stay on one line each. */
export const failure = text => quoted('Last failure',
  text?.split('\n').map(line => html('div', {class: line.startsWith('\t') && 'frame'}, line)), {class: 'trace'});

function body({body, size}) {
  if (!session.isAdmin) return quiet('The read-only token shows no body, headers or failure.');
  if (!body) return quiet(size ? 'The body is too large to be read with the group. Open it from its queue.' : 'It has no body.');
  const title = `${body.truncated ? 'The start of the body' : 'Body'}${body.hex ? ', in hexadecimal' : ''}`;
  return quoted(title, body.text ?? body.hex.replace(/(.{8})/g, '$1 '));
}

export const messageDetails = message => [
  facts({
    Type: message.type,
    Status: message.status && badge(message.status),
    Waiting: message.transmissionStatus,
    Sequence: message.sequence,
    Enqueued: time(message.enqueuedAt),
    Size: message.size == null ? null : counted(message.size, 'byte'),
    Failures: message.failures || null,
    'Root cause': message.rootCause,
  }),
  body(message),
  Object.keys(message.headers ?? {}).length > 0 &&
    quoted('Headers', Object.entries(message.headers).map(([name, value]) => `${name}: ${value}`).join('\n')),
  failure(message.lastFailure),
];

export const showDetails = (title, details) =>
  modal(title, close => [details, html('div', {class: 'row'}, button('Close', close))]);

/** Fetches a message with its body, which lists leave out: it pages up to the message, and then reads that alone. */
async function withBody(row, page, queue) {
  const read = more => get(`views/${queue ? 'messages' : 'transmission'}`, {queue, handle: row.handle, ...more});
  const before = page.rows.filter(other => other.handle === row.handle).indexOf(row);
  const after = before ? (await read({after: page.after, size: before})).next : page.after;
  const [found] = (await read({after, size: 1, bodies: true})).rows;
  return found?.sequence === row.sequence && found.status === row.status ? found : null;
}

async function open(row, page, queue) {
  const message = session.isAdmin && row.size > 0 ? await withBody(row, page, queue) : row;
  showDetails('Message', message ? messageDetails(message) : quiet('The list has changed. Try again if the message is still in it.'));
}

/** The column of buttons that open a message. With no `queue`, the message is in the transmission queue. */
export const messageColumn = (page, queue) =>
  ({field: 'open', title: '', cell: row => html('div', {class: 'row'}, button('Open', () => open(row, page, queue).catch(report)))});
