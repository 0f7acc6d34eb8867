import {heading, html} from './dom.js';
import {queueLink, size, words} from './format.js';
import {messageColumn} from './message.js';
import {poisonRule} from './queues.js';
import {holderColumns} from './repairs.js';
import {viewCard} from './table.js';

const CATALOG =
  ['services', 'queues', 'contracts', 'message-types', 'routes', 'priorities', 'certificates', 'event-notifications'];

const COLUMNS = {
  queues: [{field: 'name', cell: queue => queueLink(queue.name)}, 'enabled', 'retention', 'activation', 'maxReaders', 'maxMessages', 'maxBytes',
    {field: 'poisonAction', title: 'Poison rule', cell: poisonRule}],
};

const CONNECTION_COLUMNS = [
  'address', {field: 'direction', cell: row => words(row.direction)}, 'state', 'principal',
  {field: 'cipher', title: 'Encrypted', cell: row => html('span', {title: row.cipher}, row.cipher ? 'Yes' : row.state === 'LOGGED_IN' ? 'No' : '–')},
  'connectedAt', 'lastActivityAt',
  ...Object.entries({bytesSent: 'Sent', bytesReceived: 'Received', sendBacklog: 'Backlog'})
    .map(([field, title]) => ({field, title, cell: row => size(row[field])})),
  {field: 'failure', wide: true},
];

export const readersPage = () => [
  heading('Readers'),
  viewCard('Running on this node', 'readers', {none: 'No reader is running. Readers start when messages arrive.'}),
  viewCard('Transactions that hold groups', 'lock-holders', {none: 'No group is locked.', columns: holderColumns()}),
  viewCard('Queue monitors', 'monitors', {none: 'This node watches no queue.'}),
];

export const transmissionPage = () => [
  heading('Transmission'),
  viewCard('Connections', 'connections', {none: 'This node has no connection to another broker.', columns: CONNECTION_COLUMNS}),
  viewCard('Transmission queue', 'transmission', {
    none: 'Every message has been delivered.',
    filters: {},
    columns: ['handle', {field: 'service', title: 'From'}, {field: 'farService', title: 'To'}, 'type', 'sequence', 'enqueuedAt',
      messageColumn, {field: 'transmissionStatus', title: 'Why it waits', wide: true}],
  }),
  viewCard('Being forwarded', 'forwarded-messages', {none: 'This node holds nothing for other brokers.'}),
];

export const catalogPage = () => [
  heading('Catalog'),
  CATALOG.map(view => viewCard(words(view), view, {none: 'None is defined.', columns: COLUMNS[view]})),
];
