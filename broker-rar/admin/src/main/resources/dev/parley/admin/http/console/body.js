import {file, session} from './api.js';
import {button, fill, html, problem, quiet, save} from './dom.js';
import {size} from './format.js';

/** More than this would make the page slow. */
export const LARGEST_SHOWN = 1 << 20;
const HEX_START = 8192, HEX_LINE = 16;

/** What names a message to the API. */
export const addressOf = ({id, handle, status, sequence}) => id ? {id} : {handle, status, sequence};

const inWords = hex => hex.match(new RegExp(`.{1,${2 * HEX_LINE}}`, 'g'))?.map(line => line.replace(/(.{8})(?=.)/g, '$1 ')).join('\n');

async function read(message, asHex, whole) {
  const part = await file('body', {...addressOf(message), form: asHex ? 'bytes' : 'text', length: whole ? null : HEX_START});
  if (!asHex) return {text: await part.text(), truncated: false};
  const hex = Array.from(new Uint8Array(await part.arrayBuffer()), byte => byte.toString(16).padStart(2, '0')).join('');
  return {hex, truncated: part.size < message.size};
}

/** A message's body, as text or in hexadecimal, with the buttons that get the rest of it. */
export function bodyView(message, ...tools) {
  if (!session.isAdmin) return quiet('The read-only token shows no body, headers or failure.');
  const content = html('div', {class: 'stack tight'});
  let shown = message.body;
  const show = body => {
    shown = body;
    const asHex = body?.hex != null;
    fill(content, !body ? quiet(message.size ? 'The body is too large to be read with the group.' : 'It has no body.')
      : [quiet(`${body.truncated ? 'The start of the body' : 'Body'}${asHex ? ', in hexadecimal' : ''}`),
        html('pre', {}, asHex ? inWords(body.hex) : body.text)]);
    fill(toggle, asHex ? 'Text' : 'Hex').hidden = !message.size || asHex && message.body?.text == null;
    all.hidden = !body?.truncated || message.size > LARGEST_SHOWN;
  };
  const load = (asHex, whole) => read(message, asHex, whole).then(show, error => fill(content, problem(error)));
  const toggle = button('', () => shown?.hex == null ? load(true, false) : show(message.body));
  const all = button('Show all', () => load(shown.hex != null, true));
  const name = `parley-${message.id ?? `${message.handle}-${message.sequence}`}.${message.body?.text == null ? 'bin' : 'txt'}`;
  const download = message.size > 0 && button('Download', () => save(name, file('body', addressOf(message))), {title: size(message.size)});
  show(shown);
  return [content, html('div', {class: 'row tools'}, toggle, all, download, tools)];
}
