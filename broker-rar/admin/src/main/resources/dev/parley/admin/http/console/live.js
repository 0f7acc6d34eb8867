import {empty, fill, html} from './dom.js';

const PAUSE = 3000;
/** A slow read is repeated less often, so that an open tab never keeps the broker busy. */
const PAUSE_PER_WORK = 10;

const troubles = new Map();

function showTroubles() {
  for (const source of troubles.keys()) if (!source.isConnected) troubles.delete(source);
  const banner = fill(document.getElementById('trouble'), [...new Set(troubles.values())].join(' '));
  banner.hidden = !troubles.size;
}

/** Shows an error until its source recovers or leaves the page. */
export function report(error, source = document.querySelector('main > *')) {
  if (error.status === 401) return void dispatchEvent(new CustomEvent('signed-out', {detail: error}));
  troubles.set(source, error.message);
  showTroubles();
}

export function forgetTroubles() {
  troubles.clear();
  showTroubles();
}

/** An element that keeps itself up to date for as long as it is on the page. */
export function live(read, draw, attributes = {}) {
  const element = html('div', {...attributes, 'data-live': true}, empty('Loading…'));
  let shown, timer, turn = 0;
  const later = pause => timer = setTimeout(() => {
    if (!element.isConnected) return;
    if (document.hidden || isSelected(element)) later(PAUSE);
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
      if (text !== shown) fill(element, draw(data));
      shown = text;
      if (troubles.delete(element)) showTroubles();
    } catch (error) {
      if (mine !== turn || !element.isConnected) return;
      // A 400 or 404 is about this element's request, so it is shown here and not as a failure of the broker.
      const isOwn = error.status === 400 || error.status === 404;
      if (isOwn || !shown) fill(element, empty(error.message));
      if (isOwn) shown = null;
      else report(error, element);
    }
    later(Math.max(PAUSE, PAUSE_PER_WORK * (performance.now() - started)));
  };
  element.refresh();
  return element;
}

export const refreshAll = () => document.querySelectorAll('[data-live]').forEach(element => element.refresh());

const isSelected = element => !getSelection().isCollapsed && element.contains(getSelection().anchorNode);
