import {get} from './api.js';
import {discardButton, replayButton} from './bulk.js';
import {button, card, empty, fill, heading, html, link, modal, padded, problem, quiet} from './dom.js';
import {queueLink, queueName} from './format.js';
import {live} from './live.js';
import {messageColumn} from './message.js';
import {skippedColumns} from './repairs.js';
import {actions, csvButton, table, viewCard} from './table.js';

/** The id under which a queue's causes are summed up once there are too many. It selects no message. */
const OTHER_CAUSES = '00000000';

const FIGURES = [
  {field: 'queue', cell: ({queue}) => queue ? queueLink(queue) : 'None on this broker'},
  {field: 'causeId', title: 'Cause id', cell: row => html('span', {class: 'id'}, row.causeId)},
  'deadLetters', 'skipped', 'parked', 'firstAt', 'lastAt', {field: 'cause', wide: true},
];

const repairs = group => [replayButton(group), discardButton(group)];

const groupActions = actions(group => group.causeId !== OTHER_CAUSES
  && [link('failure', {queue: group.queue, cause: group.causeId}, 'Messages'), repairs(group)]);

/** A full count reads every failed message, so it is made only on request and is not repeated. */
function countAll() {
  const stop = new AbortController();
  const content = html('div', {}, quiet('Counting…'));
  const dialog = modal('All failures', close => [content, html('div', {class: 'row'}, button('Close', close))]);
  dialog.classList.add('wide');
  dialog.addEventListener('close', () => stop.abort());
  get('views/failures', {all: true}, stop.signal)
    .then(({rows}) => rows.length ? table(rows, [...FIGURES, groupActions]) : empty('Nothing has failed.'), problem)
    .then(result => fill(content, result));
}

const incomplete = () => padded(html('div', {class: 'row'},
  html('p', {class: 'warn'}, 'More have failed than are counted here, and there may be other causes.'), button('Count all', countAll)));

async function readFailures() {
  const {rows, complete} = await get('views/failures');
  return {rows: rows.map(row => ({...row, partial: !complete})), complete};
}

function groups({rows, complete}) {
  const total = field => rows.reduce((sum, row) => sum + row[field], 0);
  const all = {deadLetters: total('deadLetters'), skipped: total('skipped'), parked: total('parked'), partial: !complete};
  return card('By queue and cause', rows.length ? [!complete && incomplete(), table(rows, [...FIGURES, groupActions])] : empty('Nothing has failed.'),
    replayButton(all, 'Replay all'), csvButton('failures'));
}

export const failuresPage = () => [
  heading('Failures'),
  live(readFailures, groups),
  viewCard('Repair log', 'repair-log', {
    none: 'No repair has been made in the last 90 days.',
    filters: {},
    columns: [{field: 'at', title: 'When'}, {field: 'operator', title: 'Who'}, {field: 'act', title: 'What'}, 'count'],
  }),
  viewCard('Skipped messages', 'skipped-messages', {filters: {bodies: false}, columns: skippedColumns()}),
];

export const failurePage = ({queue, cause}) => [
  heading(queue ? `Failures of ${queueName(queue)}` : 'Failures'),
  live(readFailures, ({rows, complete}) => {
    const own = rows.filter(row => row.causeId === cause && (!queue || row.queue === queue));
    return own.length > 0 && card('Cause', [!complete && incomplete(), table(own, [...FIGURES, actions(repairs)])]);
  }),
  viewCard('Messages', 'failed-messages', {
    none: 'No failed message has this cause.',
    filters: {queue, cause},
    columns: ['place', 'service', 'conversation', 'type', 'failedAt', messageColumn, {field: 'rootCause', wide: true}],
  }),
];
