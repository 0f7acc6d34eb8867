import {heading} from './dom.js';
import {words} from './format.js';
import {messageColumn} from './message.js';
import {holderColumns} from './repairs.js';
import {viewCard} from './table.js';

const CATALOG =
  ['services', 'queues', 'contracts', 'message-types', 'routes', 'priorities', 'certificates', 'event-notifications'];

export const readersPage = () => [
  heading('Readers'),
  viewCard('Running on this node', 'readers', {none: 'No reader is running. Readers start when messages arrive.'}),
  viewCard('Transactions that hold groups', 'lock-holders', {none: 'No group is locked.', columns: holderColumns()}),
  viewCard('Queue monitors', 'monitors', {none: 'This node watches no queue.'}),
];

export const transmissionPage = () => [
  heading('Transmission'),
  viewCard('Transmission queue', 'transmission', {
    none: 'Every message has been delivered.',
    filters: {},
    columns: page => ['handle', {field: 'service', title: 'From'}, {field: 'farService', title: 'To'}, 'type', 'enqueuedAt',
      {field: 'transmissionStatus', title: 'Why it waits'}, messageColumn(page)],
  }),
  viewCard('Connections', 'connections', {none: 'This node has no connection to another broker.'}),
  viewCard('Being forwarded', 'forwarded-messages', {none: 'This node holds nothing for other brokers.'}),
];

export const catalogPage = () => [
  heading('Catalog'),
  CATALOG.map(view => viewCard(words(view), view, {none: 'None is defined.'})),
];
