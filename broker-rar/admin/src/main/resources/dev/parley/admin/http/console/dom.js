// Every DOM node is made here. A string always becomes a text node, so that no data can inject markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

/** Replaces the children, leaving out those that are null or false. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const button = (label, click, attributes = {}) => html('button', {type: 'button', click, ...attributes}, label);

export const address = (page, parameters) =>
  `#/${page}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null))}`;

export const link = (page, parameters, label, attributes = {}) =>
  html('a', {href: address(page, parameters), ...attributes}, label);

export const heading = (title, ...tools) => html('div', {class: 'row'}, html('h1', {}, title), tools);

export const card = (title, content, ...tools) =>
  html('section', {class: 'card', 'aria-label': title}, html('div', {class: 'row'}, html('h2', {}, title), tools), content);

export const padded = (...children) => html('div', {class: 'padded'}, children);

export const empty = text => html('p', {class: 'empty'}, text);

export const quiet = text => html('p', {class: 'quiet'}, text);

export const facts = pairs =>
  html('dl', {}, Object.entries(pairs).map(([name, value]) => value != null && [html('dt', {}, name), html('dd', {}, value)]));

/** Opens a modal dialog, which is removed when it closes. */
export function modal(title, content) {
  const dialog = html('dialog', {'aria-label': title, close: () => dialog.remove()});
  fill(dialog, padded(html('h2', {}, title), content(() => dialog.close())));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const showDetails = (title, details) =>
  modal(title, close => [details, html('div', {class: 'row'}, button('Close', close))]);

export const problem = error => html('p', {class: 'bad', role: 'alert'}, error.message);

/** Hands a file to the browser once it has come, or says why it did not. */
export async function save(name, coming) {
  try {
    const href = URL.createObjectURL(await coming);
    html('a', {href, download: name}).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    showDetails('Nothing was downloaded', problem(error));
  }
}
