import {get, rows} from './api.js';
import {moveButton, purgeButton} from './bulk.js';
import {chart, sparkline} from './chart.js';
import {queueConsumers} from './clients.js';
import {card, empty, heading, html, quiet} from './dom.js';
import {findingsSummary} from './findings.js';
import {badge, compact, counted, duration, number, percent, queueName, size, timeUnit} from './format.js';
import {live} from './live.js';
import {messageColumn} from './message.js';
import {enableButton} from './repairs.js';
import {csvButton, table, viewCard} from './table.js';

const sum = values => values.reduce((total, value) => total + value, 0);
export const tile = (name, value) => html('div', {class: 'card tile'}, name, html('strong', {}, value));
const status = queue => badge(queue.enabled ? 'ENABLED' : 'DISABLED');
const ofQuota = share => share == null ? '' : ` (${percent(share)} of quota)`;

const COLUMNS = [
  'queue', {field: 'enabled', title: 'Status', cell: status}, 'depth',
  {field: 'bytes', title: 'Size', cell: queue => size(queue.bytes) + ofQuota(queue.quotaUsed)},
  {field: 'recentDepths', title: 'Recent depth', cell: queue => sparkline(queue.recentDepths)},
  {field: 'oldestAgeMillis', title: 'Oldest', cell: queue => queue.depth ? duration(queue.oldestAgeMillis) : '–'},
  {field: 'arrivalsPerSecond', title: 'In / s'}, {field: 'departuresPerSecond', title: 'Out / s'},
  {field: 'rollbacksPerSecond', title: 'Rollbacks / s'}, 'readers',
];

const sourceStatus = ({reachable, reason}) => badge(reachable ? reason ? 'HELD_UP' : 'REACHABLE' : 'UNREACHABLE');

const REQUEST_COLUMNS = [
  'source', {field: 'reachable', title: 'Status', cell: sourceStatus}, 'waiting',
  {field: 'oldestAgeMillis', title: 'Oldest', cell: source => source.waiting ? duration(source.oldestAgeMillis) : '–'},
  'reason',
];

async function readQueues() {
  const [broker, load, readers] = await Promise.all([get('broker'), rows('load'), rows('readers')]);
  const readersOf = queue => readers.filter(reader => reader.queue === queue).length + (broker.amqpConsumers?.[queue] ?? 0);
  return {broker, queues: load.map(row => ({...row, readers: readersOf(row.queue)}))};
}

export const queuesPage = () => [
  heading('Queues', findingsSummary()),
  live(readQueues, ({broker, queues}) => [
    html('div', {class: 'tiles'},
      tile('Messages waiting', number(sum(queues.map(queue => queue.depth)))),
      tile('Oldest', duration(Math.max(0, ...queues.map(queue => queue.oldestAgeMillis)))),
      tile('Out per second', number(sum(queues.map(queue => queue.departuresPerSecond)))),
      tile('Dialog endpoints', number(sum(Object.values(broker.endpoints)))),
      tile('In transmission', number(broker.transmissionDepth) + ofQuota(broker.transmissionQuotaUsed))),
    card('All queues', queues.length ? table(queues, COLUMNS) : empty('No queue is defined.'), csvButton('load')),
  ], {class: 'stack'}),
  viewCard('Requests to send', 'requests', {columns: REQUEST_COLUMNS}),
];

const charts = samples => [
  chart('Depth', samples, [{field: 'depth', name: 'Now', tone: 'accent'}], compact),
  chart('Oldest message', samples, [{field: 'oldestAgeMillis', name: 'Now', tone: 'warn'}], duration, timeUnit),
  chart('Per second', samples, [
    {field: 'arrivalsPerSecond', name: 'In', tone: 'accent'},
    {field: 'departuresPerSecond', name: 'Out', tone: 'good'},
    {field: 'rollbacksPerSecond', name: 'Rollbacks', tone: 'bad'},
  ], compact),
];

const POISON_ACTIONS = {
  DISABLE_QUEUE: 'Disables the queue', PARK: 'Parks the group', END_DIALOG: 'Ends the dialog', DEAD_LETTER: 'Makes a dead letter',
};

const pause = millis => millis % 1000 ? `${number(millis)} ms` : `${number(millis / 1000)} s`;

export const poisonRule = ({poisonHandling, poisonAction, maxAttempts, backoffMillis, maxBackoffMillis}) => [
  poisonHandling ? `${POISON_ACTIONS[poisonAction]} after ${counted(maxAttempts, 'attempt')}` : 'Off: retries for ever',
  backoffMillis != null && `pauses from ${pause(backoffMillis)}`, maxBackoffMillis != null && `pauses up to ${pause(maxBackoffMillis)}`,
].filter(Boolean).join(', ');

export const MESSAGE_COLUMNS =
  ['handle', 'group', 'farService', 'type', 'sequence', 'status', 'enqueuedAt', 'size', 'failures', messageColumn];

async function readQueue(name) {
  const [samples, queues] = await Promise.all([rows('history', {queue: name}), rows('queues')]);
  const wanted = queueName(samples.at(-1)?.queue ?? name).toLowerCase();
  return {samples, queue: queues.find(queue => queueName(queue.name).toLowerCase() === wanted)};
}

export const queuePage = ({name = ''}) => [
  live(() => readQueue(name), ({samples, queue}) => queue && [
    heading(queueName(queue.name), status(queue), !queue.enabled && enableButton(queue.name), moveButton(queue.name), purgeButton(queue.name)),
    quiet(`Poison rule: ${poisonRule(queue)}.`),
    samples.length > 0 && html('div', {class: 'thirds'}, charts(samples)),
  ], {class: 'stack'}),
  queueConsumers(name),
  viewCard('Messages', 'messages', {none: 'The queue is empty.', filters: {queue: name}, columns: MESSAGE_COLUMNS}),
];
