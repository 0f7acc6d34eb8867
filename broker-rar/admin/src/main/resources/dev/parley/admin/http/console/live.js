import {get, session} from './api.js';
import {empty, fill, html} from './dom.js';
import {clock} from './format.js';

const PAUSE = 3000, LONGEST_PAUSE = 30_000;
/** A slow read is repeated less often, so that an open tab never keeps the broker busy. */
const PAUSE_PER_WORK = 10;
const HEARTBEAT = 2000, HEARTBEAT_PATIENCE = 4000;

const troubles = new Map();
let outage = null;
let readAt = Date.now();

function showTroubles() {
  for (const source of troubles.keys()) if (!source.isConnected) troubles.delete(source);
  const text = outage ?? [...new Set(troubles.values())].join(' ');
  fill(document.getElementById('trouble'), text).hidden = !text;
  document.body.classList.toggle('stale', outage != null);
}

/** Shows an error until its source recovers or leaves the page. */
function report(error, source) {
  if (error.status === 401) return void dispatchEvent(new CustomEvent('signed-out', {detail: error}));
  troubles.set(source, `${error.message} What you see may be out of date.`);
  showTroubles();
}

export function forgetTroubles() {
  troubles.clear();
  if (!session.broker) outage = null;
  showTroubles();
}

/** A broker that is frozen refuses nothing, so only a short question with a deadline shows that it has stopped. */
export async function heartbeat() {
  try {
    if (session.broker && !document.hidden) {
      await get('broker', {}, AbortSignal.timeout(HEARTBEAT_PATIENCE));
      if (outage) recover();
    }
  } catch (error) {
    if (error.status === 401) report(error);
    else if (session.broker) outage ??= `${error.message} What you see is from ${clock(readAt)}.`;
    showTroubles();
  }
  setTimeout(heartbeat, HEARTBEAT);
}

function recover() {
  outage = null;
  forgetTroubles();
  refreshAll();
}

/** Tells a control from the others, also from those with the same label in other rows. */
const identity = control => [control.closest('[data-key]')?.dataset.key, control.tagName, control.dataset.key ?? control.textContent].join('\n');

/** Replaces the content, and keeps the keyboard's focus and how far each table is scrolled. */
function redraw(element, content) {
  const focused = element.contains(document.activeElement) && identity(document.activeElement);
  const scrolled = [...element.querySelectorAll('.scroll')].map(box => box.scrollLeft);
  fill(element, content);
  element.querySelectorAll('.scroll').forEach((box, i) => box.scrollLeft = scrolled[i] ?? 0);
  if (!focused) return;
  [...element.querySelectorAll('a, button, [tabindex]')].find(control => identity(control) === focused)?.focus({preventScroll: true});
}

/** An element that keeps itself up to date for as long as it is on the page. */
export function live(read, draw, attributes = {}) {
  const element = html('div', {...attributes, 'data-live': true}, empty('Loading…'));
  let shown, timer, turn = 0;
  const later = pause => timer = setTimeout(() => {
    if (!element.isConnected) return;
    if (document.hidden || outage || isSelected(element)) later(PAUSE);
    else element.refresh();
  }, pause);
  element.refresh = async () => {
    clearTimeout(timer);
    const mine = ++turn;
    const started = performance.now();
    try {
      const data = await read();
      if (mine !== turn) return;
      const text = JSON.stringify(data);
      if (text !== shown) redraw(element, draw(data));
      shown = text;
      readAt = Date.now();
      if (troubles.delete(element)) showTroubles();
    } catch (error) {
      if (mine !== turn || !element.isConnected) return;
      // A 400 or 404 is about this element's request, so it is shown here and not as a failure of the broker.
      const isOwn = error.status === 400 || error.status === 404;
      if (isOwn || !shown) fill(element, empty(error.message));
      if (isOwn) shown = null;
      else report(error, element);
    }
    later(Math.min(LONGEST_PAUSE, Math.max(PAUSE, PAUSE_PER_WORK * (performance.now() - started))));
  };
  element.refresh();
  return element;
}

export const refreshAll = () => document.querySelectorAll('[data-live]').forEach(element => element.refresh());

const isSelected = element => !getSelection().isCollapsed && element.contains(getSelection().anchorNode);
