import {file, repair, session} from './api.js';
import {LARGEST_SHOWN} from './body.js';
import {button, fill, html, modal, problem, quiet} from './dom.js';
import {size} from './format.js';
import {checkbox, form} from './forms.js';
import {refreshAll} from './live.js';

/** In Base64, this fits the API's limit for a request. */
const LARGEST_SENT = 12_000_000;

/** The id by which a message can be corrected, if it has failed. */
function failedId({id, reason, handle, status, failures, service, kind}) {
  if (kind !== 'APPLICATION' && kind !== 'REMINDER') return null;
  if (id) return reason === 'CORRECTED' ? null : id;
  return (status === 'READY' || status === 'PARKED') && (failures || service === 'DLQ') ? handle : null;
}

const base64 = blob => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(';base64,')[1] ?? '');
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(new Blob([blob], {type: 'application/octet-stream'}));
});

/** The body as text, if a text area can hold it without changing it. A text area makes every line end with a line feed. */
async function editable(address) {
  const bytes = await (await file('body', address)).arrayBuffer();
  const text = new TextDecoder('utf-8', {ignoreBOM: true}).decode(bytes);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return /[\0-\x08\x0A\x0D-\x1F\uFFFD]/.test(text.replaceAll(lineEnd, '')) ? null : {text, lineEnd};
}

function resend(message, id) {
  // A dead letter has a handle of its own. Any other message in a queue may share its dialog's with others.
  const sequence = message.id || message.service === 'DLQ' ? undefined : message.sequence;
  const text = html('textarea', {name: 'text', rows: 10, spellcheck: 'false'});
  const editor = html('label', {hidden: true}, 'The corrected body', text);
  const upload = html('input', {type: 'file', name: 'file', required: true, change: () => text.disabled = upload.files.length > 0});
  const status = html('div');
  const send = html('button', {class: 'primary'}, 'Send');
  let original;
  if (message.size <= LARGEST_SHOWN) {
    editable(sequence == null ? {id} : {handle: id, status: message.status, sequence}).then(found => {
      original = found;
      text.value = found?.text ?? '';
      editor.hidden = upload.required = !found;
    }, error => fill(status, problem(error)));
  }
  const submit = async fields => {
    send.disabled = true;
    try {
      const body = upload.files[0] ?? new Blob([text.value.replaceAll('\n', original.lineEnd)]);
      if (body.size > LARGEST_SENT) throw new Error(`The body has ${size(body.size)}, which is too much for the console. Send it from the command line.`);
      await repair('resend', {id, sequence, body: await base64(body), oneWay: fields.oneWay?.checked});
      document.querySelectorAll('dialog').forEach(dialog => dialog.close());
    } catch (error) {
      fill(status, problem(error));
    }
    send.disabled = false;
    refreshAll();
  };
  modal('Correct and resend', close => form({class: 'stack'}, submit,
    quiet('The new body is sent with the same type and headers. The original is kept among the skipped messages.'),
    editor, html('label', {}, 'A file with the corrected body', upload),
    sequence == null && checkbox('If its dialog is over, send it one-way to the same service', 'oneWay'),
    status, html('div', {class: 'row'}, button('Cancel', close), send)));
}

export function resendButton(message) {
  const id = session.isAdmin && failedId(message);
  return id ? button('Correct and resend…', () => resend(message, id)) : null;
}
