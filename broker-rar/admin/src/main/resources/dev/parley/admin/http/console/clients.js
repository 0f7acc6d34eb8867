import {heading, html, link} from './dom.js';
import {idLink, words} from './format.js';
import {viewCard} from './table.js';

const clientColumn = (field, id) => ({field, title: 'Client', cell: row => link('clients', {client: row[id]}, row[field])});

/** A client chooses these, and they may be long and have no spaces. */
const chosen = text => html('span', {class: 'anywhere'}, text);

const CLIENT_COLUMNS = [
  clientColumn('address', 'id'), 'login', 'connectedAt',
  {field: 'cipher', title: 'Encrypted', cell: ({cipher}) => html('span', {title: cipher}, cipher ? 'Yes' : 'No')},
  {field: 'messagesSent', title: 'Sent'}, {field: 'messagesReceived', title: 'Received'}, 'producers', 'consumers',
  'openTransactions', {field: 'containerId', wide: true},
];

const consumerColumns = withQueue => [
  clientColumn('clientAddress', 'client'), 'login', {field: 'kind', cell: ({kind}) => words(kind)},
  {field: 'address', cell: ({kind, address}) => kind === 'DIALOG' ? idLink(address) : chosen(address)}, withQueue && 'queue',
  'credit', 'unsettled', 'delivered', {field: 'subscription', wide: true}, {field: 'selector', wide: true},
];

/** It is hidden while the queue has none. */
export const queueConsumers = queue => viewCard('AMQP consumers', 'consumers', {filters: {queue}, columns: consumerColumns(false)});

export const clientsPage = ({client}) => [
  heading(client ? 'One client' : 'Clients'),
  !client && viewCard('AMQP clients', 'clients', {none: 'No AMQP client is connected to this node.', filters: {}, columns: CLIENT_COLUMNS}),
  viewCard('Consumers', 'consumers', {none: client && 'The client has no consumer, or has left.', filters: {client}, columns: consumerColumns(true)}),
];
