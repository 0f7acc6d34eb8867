import {repair, session} from './api.js';
import {button, fill, html, modal, problem, quiet} from './dom.js';
import {counted, number, queueName} from './format.js';
import {checkbox, field, filled, form} from './forms.js';
import {refreshAll} from './live.js';

const VERBS = {
  replay: ['Would replay', 'Replayed', 'message'],
  'retry-parked': ['Would retry', 'Retried', 'parked group'],
  discard: ['Would destroy', 'Destroyed', 'message'],
  purge: ['Would destroy', 'Destroyed', 'message'],
  move: ['Would move', 'Moved', 'message'],
};
const OBSTACLES = {
  DIALOG_OVER: 'the dialog is over',
  DIALOG_OPEN: 'the dialog is in use, or is chosen only in part',
  LOCKED: 'another transaction kept the group locked',
  QUEUE_FULL: 'the queue has reached its quota',
  REFUSED: 'refused, or behind a refused message of the same group',
};

function outcome(name, {dryRun, chosen, changed, left, refusal, done}) {
  const [would, did, noun] = VERBS[name];
  return html('div', {},
    html('p', {}, `${dryRun ? would : did} ${number(changed)} of ${counted(chosen, noun)}.`, !done && ' Still working…'),
    !done && !dryRun && html('progress', {max: chosen, value: Object.values(left).reduce((sum, count) => sum + count, changed)}),
    Object.entries(left).map(([why, count]) =>
      html('p', {class: 'warn'}, `${number(count)} ${dryRun ? 'would be ' : ''}left: ${OBSTACLES[why] ?? why}.`)),
    refusal && html('pre', {}, refusal));
}

/**
 * The form of a bulk repair, which is one or more `parts`, each [name, fields]. It runs only what a dry run of the same choice
 * has counted, and closing it stops a run.
 */
function bulkForm(title, explanation, parts, label, inputs) {
  const stop = new AbortController();
  const status = html('div', {class: 'stack tight', role: 'status'}, quiet('Count first. That changes nothing.'));
  const oneWay = checkbox('Where the dialog is over, send the message one-way to the same service', 'oneWay');
  let confirmations = [];
  const run = async dryRun => {
    const {hours, oneWay: isOneWay, ...given} = filled(choices.form);
    const chosen = {...given, newerThanSeconds: hours && Math.ceil(hours * 3600), dryRun};
    const results = [];
    const show = () => fill(status, results.map((result, i) => outcome(parts[i][0], result)));
    choices.disabled = count.disabled = confirm.disabled = true;
    fill(status, quiet(dryRun ? 'Counting…' : 'Starting…'));
    try {
      for (const [i, [name, fields]] of parts.entries()) {
        const own = {oneWay: name === 'replay' ? isOneWay : undefined, confirmation: dryRun ? undefined : confirmations[i]};
        const report = step => {
          results[i] = step;
          show();
        };
        report(await repair(name, {...fields, ...chosen, ...own}, report, stop.signal));
      }
      confirmations = results.map(result => result.confirmation);
      confirm.disabled = !dryRun || !results.some(result => result.changed);
      if (results.some((result, i) => parts[i][0] === 'replay' && result.left.DIALOG_OVER)) oneWay.hidden = false;
    } catch (error) {
      fill(status, results.map((result, i) => outcome(parts[i][0], {...result, done: true})), problem(error));
    }
    choices.disabled = count.disabled = false;
    if (!dryRun) refreshAll();
  };
  oneWay.hidden = true;
  oneWay.addEventListener('change', () => choices.form.requestSubmit());
  const choices = html('fieldset', {class: 'stack', input: () => confirm.disabled = true}, inputs,
    field('Only those that this JMS selector selects', 'where', {placeholder: 'All', spellcheck: 'false'}),
    field('Only those of the last so many hours', 'hours', {type: 'number', min: 0, step: 'any', placeholder: 'Any age'}), oneWay);
  const count = html('button', {}, 'Count');
  const confirm = button(label, () => run(false), {class: label.startsWith('Destroy') ? 'primary danger' : 'primary', disabled: true});
  modal(title, close => form({class: 'stack'}, () => run(true), html('p', {}, explanation), choices, status,
    html('div', {class: 'row'}, button('Close', close), count, confirm))).addEventListener('close', () => {
    stop.abort();
    refreshAll();
  });
  if (choices.form.checkValidity()) run(true);
}

const bulkButton = (title, explanation, parts, label, inputs = () => []) =>
  session.isAdmin && parts.length > 0 && button(`${title}…`, () => bulkForm(title, explanation, parts, label, inputs()));

/** To a replay or a discard, the name DLQ stands for all queues. */
const scope = ({queue, causeId}) => `${queue && queueName(queue) !== 'DLQ' ? `of ${queueName(queue)}` : 'of every queue'}${causeId ? ` with the cause ${causeId}` : ''}`;

const setAside = (name, {queue, causeId, deadLetters, skipped, partial}) =>
  partial || deadLetters + skipped > 0 ? [[name, {queue: queue ?? 'DLQ', cause: causeId}]] : [];

/** `failed` has a failure group's counts, and its queue and cause unless it stands for all. `partial` counts may lack a kind. */
export const replayButton = (failed, title = 'Replay') => bulkButton(title,
  `The failed messages ${scope(failed)} go back to their services, in order and with a full set of attempts.`,
  [...setAside('replay', failed), ...failed.partial || failed.parked ? [['retry-parked', {queue: failed.queue ?? undefined, cause: failed.causeId}]] : []],
  'Replay them');

export const discardButton = failed => bulkButton('Discard',
  `The dead letters and skipped messages ${scope(failed)} are destroyed for good. Parked groups stay.`, setAside('discard', failed), 'Destroy them');

export const moveButton = queue => bulkButton('Move',
  `The messages that wait in ${queueName(queue)} are posted to another service. Those of open dialogs stay.`,
  [['move', {queue}]], 'Move them', () => field('To the service', 'to', {required: true, spellcheck: 'false'}));

export const purgeButton = queue => bulkButton('Purge',
  `The messages that wait in ${queueName(queue)} are destroyed for good. Those of open dialogs stay.`, [['purge', {queue}]], 'Destroy them');
