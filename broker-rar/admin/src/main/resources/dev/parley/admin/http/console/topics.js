import {heading, link} from './dom.js';
import {number} from './format.js';
import {MESSAGE_COLUMNS} from './queues.js';
import {viewCard} from './table.js';

/** One subscription's page can afford to count further than the list does. */
const COUNTED_ALONE = 100_000;

const TOPIC = {field: 'topic', cell: ({topic}) => link('topics', {topic}, topic)};

const COLUMNS = [
  TOPIC, {field: 'subscription', cell: ({subscription}) => link('subscription', {name: subscription}, subscription)},
  'durable', 'shared', {field: 'consuming', title: 'Has a consumer', cell: ({nodes}) => nodes ? 'Yes' : 'No'},
  {field: 'depth', cell: ({depth, complete}) => `${complete ? '' : 'Over '}${number(depth)}`},
  {field: 'oldestAgeMillis', title: 'Oldest'}, {field: 'selector', wide: true},
];

export const topicsPage = ({topic}) => [
  heading(topic ? `Topic ${topic}` : 'Topics'),
  !topic && viewCard('JMS topics', 'topics', {filters: {}, columns: [TOPIC, 'subscriptions', 'durable']}),
  viewCard('Subscriptions', 'subscriptions', {none: 'There is no subscription to a JMS topic.', filters: {topic}, columns: COLUMNS}),
];

export const subscriptionPage = ({name: subscription = ''}) => [
  heading(subscription),
  viewCard('Subscription', 'subscriptions', {filters: {subscription, countUpTo: COUNTED_ALONE}, columns: COLUMNS}),
  viewCard('Messages', 'messages', {none: 'No message waits.', filters: {subscription}, columns: MESSAGE_COLUMNS}),
];
