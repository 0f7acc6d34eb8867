import {get, session} from './api.js';
import {addressOf, bodyView} from './body.js';
import {button, facts, html, problem, quiet, showDetails} from './dom.js';
import {badge, counted, time} from './format.js';
import {resendButton} from './resend.js';
import {actions} from './table.js';

export const quoted = (title, text, attributes = {}) => text != null && [quiet(title), html('pre', attributes, text)];

/** Shows a stack trace. Its messages wrap, and its frames stay on one line each. */
export const failure = text => quoted('Last failure',
  text?.split('\n').map(line => html('div', {class: line.startsWith('\t') && 'frame'}, line)), {class: 'trace'});

/** The broker has checked both the template and the id. */
function trace(id) {
  const href = session.broker.traceUrl?.replaceAll('{traceId}', id);
  return html(href ? 'a' : 'span', {class: 'trace-id', ...href && {href, target: '_blank', rel: 'noopener noreferrer'}}, id);
}

export const messageDetails = message => [
  facts({
    Type: message.type,
    Status: (message.status ?? message.place) && badge(message.status ?? message.place),
    Waiting: message.transmissionStatus,
    Sequence: message.sequence,
    Enqueued: time(message.enqueuedAt),
    Size: counted(message.size, 'byte'),
    Failures: message.failures || null,
    'Root cause': message.rootCause,
    Trace: message.traceId && trace(message.traceId),
  }),
  bodyView(message, resendButton(message)),
  Object.keys(message.headers ?? {}).length > 0 &&
    quoted('Headers', Object.entries(message.headers).map(([name, value]) => `${name}: ${value}`).join('\n')),
  failure(message.lastFailure),
];

/** Lists leave bodies out, so the message is read anew. */
export const openButton = row => button('Open', async () => showDetails('Message',
  await get('message', addressOf(row)).then(message => messageDetails({...row, ...message}), problem)));

export const messageColumn = actions(openButton);
