import {repair, session} from './api.js';
import {button, fill, html, modal, showDetails} from './dom.js';
import {counted, idLink, number, words} from './format.js';
import {choice, field, filled, form} from './forms.js';
import {refreshAll} from './live.js';
import {failure, openButton} from './message.js';
import {actions} from './table.js';

/** A button for admins, which explains the repair and asks for confirmation first. */
const repairButton = (label, name, fields, warning, inputs = () => []) => session.isAdmin && button(label, () => modal(label, close => {
  const problem = html('p', {class: 'bad', role: 'alert'});
  const confirm = html('button', {class: 'primary'}, label);
  const submit = async given => {
    confirm.disabled = true;
    try {
      await repair(name, {...fields, ...filled(given)});
      close();
    } catch (error) {
      fill(problem, error.message);
    }
    confirm.disabled = false;
    refreshAll();
  };
  return form({class: 'stack'}, submit,
    html('p', {}, warning), inputs(), problem, html('div', {class: 'row'}, button('Cancel', close), confirm));
}));

export const enableButton = queue => repairButton('Enable', 'enable-queue', {queue},
  `Readers of ${queue} start again. A poison message that is still there gets a full set of attempts.`);

export const parkedButtons = ({group, message, lastFailure}) => [
  lastFailure && button('Failure', () => showDetails('Parked group', failure(lastFailure))),
  repairButton('Retry', 'retry', {group}, 'The group goes back to its readers, with a full set of attempts.'),
  repairButton('Skip', 'skip', {group, message}, 'The dialog goes on without its poison message, which is kept as a skipped message.'),
  repairButton('End dialog', 'end-parked', {group, message}, 'The far side gets this error, and the dialog\'s messages are kept as skipped messages.',
    () => [field('Error code', 'code', {type: 'number', min: 1, value: 50000, required: true}), field('Description', 'description', {required: true})]),
];

export const parkedColumns = () => ['group', 'service', 'type', 'sequence', 'parkedAt', actions(parkedButtons)];

export const skippedColumns = () => ['conversation', 'service', 'type', 'sequence', 'size', 'reason', 'skippedAt', actions(row => [
  openButton(row),
  repairButton('Discard', 'discard-skipped', {id: row.id}, 'The message is deleted for good.'),
])];

export const holderColumns = () => ['holder', 'since',
  {field: 'groups', cell: row => row.groups.slice(0, 5).map(id => html('div', {}, idLink(id)))}, 'waiters',
  actions(({groups: [group]}) => group && repairButton('Roll back', 'unlock', {group},
    `Whichever transaction holds group ${group} now is rolled back, and its listener is interrupted or its AMQP consumer closed.`))];

const RISK = 'If the transaction\'s other resources end the other way, they and the broker will disagree.';

export const branchButtons = ({branch, state}) => state === 'PREPARED' ? [
  repairButton('Commit', 'force-branch', {branch, outcome: 'commit'}, `The branch commits without its transaction manager. ${RISK}`),
  repairButton('Roll back', 'force-branch', {branch, outcome: 'rollback'}, `The branch rolls back without its transaction manager. ${RISK}`),
] : repairButton('Forget', 'forget-branch', {branch}, 'Its transaction manager can then no longer learn how the branch ended.');

export const branchColumns = () => ['branch', 'state', 'since', 'node', actions(branchButtons)];

const STATES = ['DISCONNECTED_INBOUND', 'ERROR', 'STARTED_OUTBOUND', 'CONVERSING', 'DISCONNECTED_OUTBOUND'];

const progressOf = ({dryRun, ended, examined, discarded, spared, locked}) =>
  `${dryRun ? 'Would end' : 'Ended'} ${counted(ended, 'dialog')} of ${number(examined)} examined. `
  + (discarded ? `${dryRun ? 'Would discard' : 'Discarded'} ${counted(discarded, 'message')}. ` : '')
  + `${number(spared)} spared for their waiting messages, ${number(locked)} locked.`;

/** The form that ends dialogs in bulk. It requires a dry run of the same choice first, and closing it stops a run. */
function endDialogs({state: chosen, service}) {
  const stop = new AbortController();
  const status = html('p', {role: 'status'}, 'Count the dialogs first. That changes nothing.');
  const run = async dryRun => {
    const {hours, ...fields} = filled(choices.form);
    choices.disabled = count.disabled = end.disabled = true;
    try {
      const outcome = await repair('end-dialogs', {...fields, olderThanSeconds: hours && Math.round(hours * 3600), dryRun},
        step => fill(status, `${progressOf(step)} Still working…`), stop.signal);
      fill(status, progressOf(outcome));
      end.disabled = !dryRun || !outcome.ended;
    } catch (error) {
      fill(status, html('span', {class: 'bad'}, error.message));
    }
    choices.disabled = count.disabled = false;
    refreshAll();
  };
  const choices = html('fieldset', {class: 'stack', input: () => end.disabled = true},
    choice('State', 'state', Object.fromEntries(STATES.map(state => [state, words(state)])), chosen),
    field('Service', 'service', {placeholder: 'Any', value: service}),
    field('Begun at least this many hours ago', 'hours', {type: 'number', min: 0, step: 'any', placeholder: 'Any age'}),
    choice('The far side', 'cleanup', {false: 'Is told, as by END CONVERSATION', true: 'Is told nothing, as WITH CLEANUP'}),
    choice('A dialog with waiting messages', 'discardMessages', {false: 'Is spared', true: 'Is ended, and they are discarded'}));
  const count = html('button', {}, 'Count');
  const end = button('End them', () => run(false), {class: 'primary', disabled: true});
  modal('End dialogs', close => form({class: 'stack'}, () => run(true),
    choices, status, html('div', {class: 'row'}, button('Close', close), count, end))).addEventListener('close', () => stop.abort());
}

export const endDialogsButton = (filters = {}) => session.isAdmin && button('End dialogs…', () => endDialogs(filters));
