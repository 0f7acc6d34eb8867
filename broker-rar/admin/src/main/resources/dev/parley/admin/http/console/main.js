import {get, session} from './api.js';
import {clientsPage} from './clients.js';
import {dialogsPage, groupPage, searchPage} from './dialogs.js';
import {empty, fill, html} from './dom.js';
import {failurePage, failuresPage} from './failures.js';
import {findingsPage} from './findings.js';
import {field, form} from './forms.js';
import {catalogPage, readersPage, transmissionPage} from './lists.js';
import {forgetTroubles, heartbeat, refreshAll} from './live.js';
import {queuePage, queuesPage} from './queues.js';
import {subscriptionPage, topicsPage} from './topics.js';

/** Each page, with the tab that it belongs to. */
const PAGES = new Map([
  ['queues', [queuesPage, 'queues']],
  ['queue', [queuePage, 'queues']],
  ['topics', [topicsPage, 'topics']],
  ['subscription', [subscriptionPage, 'topics']],
  ['failures', [failuresPage, 'failures']],
  ['failure', [failurePage, 'failures']],
  ['findings', [findingsPage, 'findings']],
  ['dialogs', [dialogsPage, 'dialogs']],
  ['search', [searchPage, 'dialogs']],
  ['group', [groupPage, 'dialogs']],
  ['readers', [readersPage, 'readers']],
  ['clients', [clientsPage, 'clients']],
  ['transmission', [transmissionPage, 'transmission']],
  ['catalog', [catalogPage, 'catalog']],
]);
const find = selector => document.querySelector(selector);

function show(content) {
  const {broker} = session;
  document.querySelectorAll('dialog').forEach(dialog => dialog.close());
  for (const part of ['nav', '#search', '#sign-out']) find(part).hidden = !broker;
  fill(find('footer'), broker && `Broker ${broker.instance} · ${session.isAdmin ? 'admin' : 'read-only'} token`);
  fill(find('main'), content);
  forgetTroubles();
}

function route() {
  if (!session.broker) return;
  const address = new URL(location.hash.replace(/^#\/*/, '/'), location.origin);
  const [page, tab] = PAGES.get(address.pathname.slice(1) || 'queues') ?? [() => empty('There is no such page.')];
  for (const anchor of find('nav').children) anchor.ariaCurrent = anchor.hash === `#/${tab}` ? 'page' : null;
  show(page(Object.fromEntries(address.searchParams)));
}

async function enter() {
  try {
    session.broker = await get('broker');
    route();
  } catch (error) {
    signOut(error);
  }
}

function signOut(error) {
  session.end();
  const token = html('input', {name: 'token', type: 'password', autocomplete: 'current-password', required: true,
    pattern: '\\s*[!-~]+\\s*'});
  const submit = fields => {
    session.begin(token.value.trim(), fields.operator.value.trim());
    enter();
  };
  show(form({class: 'card padded sign-in'}, submit,
    html('h1', {}, 'Sign in'),
    html('label', {}, 'The admin token or the read-only token', token),
    field('Your name, for the repair log (optional)', 'operator', {maxlength: 100, autocomplete: 'username', value: session.operator}),
    error && html('p', {class: 'bad', role: 'alert'}, error.status === 401 ? 'That token is not accepted.' : error.message),
    html('button', {class: 'primary'}, 'Sign in')));
  token.focus();
}

addEventListener('hashchange', route);
matchMedia('(max-width: 700px)').addEventListener('change', refreshAll);
addEventListener('signed-out', event => session.broker && signOut(event.detail));
find('#sign-out').addEventListener('click', () => signOut());
find('#search').addEventListener('submit', event => {
  event.preventDefault();
  location.hash = `#/search?${new URLSearchParams(new FormData(event.target))}`;
  event.target.reset();
  document.activeElement.blur();
});
heartbeat();
if (session.token) enter();
else signOut();
