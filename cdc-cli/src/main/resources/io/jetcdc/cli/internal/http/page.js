// Keeps a card for each change log up to date.
import {call, token} from './api.js';
import {Card} from './card.js';
import {askAdd} from './dialogs.js';
import {setText} from './format.js';

const PERIOD_MILLIS = 2000;
const byId = id => document.getElementById(id);
const cards = new Map();
let loading = Promise.resolve();
let lastAnswer = null;

const page = {
  reload: () => (loading = loading.then(load)),
  tell(text) {
    byId('news').hidden = !text;
    byId('news').textContent = text;
  },
};

async function load() {
  try {
    if (!token.get()) return showLogin('');
    const statuses = await call('GET', 'changelogs');
    const names = statuses.map(status => status.name);
    for (const name of names) {
      if (!cards.has(name)) cards.set(name, new Card(name, page));
    }
    await Promise.allSettled(names.map(name => cards.get(name).loadHistory()));
    show(statuses);
  } catch (error) {
    if (error.status === 401) return showLogin('That is not this member\'s token.');
    const since = lastAnswer ? ` What you see is from ${lastAnswer.toLocaleTimeString()}.` : '';
    byId('offline').hidden = false;
    setText(byId('offline'), `${error.status ? error.message : 'The member does not answer.'}${since}`);
    summarize('Unknown', true);
  }
}

function show(statuses) {
  lastAnswer = new Date();
  byId('offline').hidden = byId('login').hidden = true;
  byId('add').hidden = byId('cards').hidden = false;
  for (const [name, card] of cards) {
    if (statuses.some(status => status.name === name)) continue;
    if (card.element.contains(document.activeElement)) byId('add').focus();
    card.element.remove();
    cards.delete(name);
  }
  const troubled = statuses.filter(status => !status.healthy);
  const list = byId('cards');
  // Those in trouble come first, but no card moves under the hands of whoever uses one.
  const inUse = list.matches(':hover, :focus-within') || document.querySelector('dialog[open]');
  [...troubled, ...statuses.filter(status => status.healthy)].forEach((status, place) => {
    const card = cards.get(status.name);
    card.show(status);
    if (list.children[place] !== card.element && !(inUse && card.element.isConnected)) {
      list.insertBefore(card.element, list.children[place] ?? null);
    }
  });
  const paused = statuses.filter(status => status.state === 'paused').length;
  const all = `${statuses.length} change log${statuses.length === 1 ? '' : 's'}`;
  if (troubled.length) summarize(`${troubled.length} of ${all} need${troubled.length === 1 ? 's' : ''} attention`, true);
  else summarize(statuses.length ? `${all}, ${paused ? `${paused} paused` : 'healthy'}` : 'No change logs yet', false);
}

function summarize(text, bad) {
  setText(byId('summary'), text);
  byId('summary').className = bad ? 'bad' : '';
  document.title = bad ? `${text} – Jet CDC` : 'Jet CDC';
}

function showLogin(complaint) {
  const form = byId('login');
  const notice = form.querySelector('.notice');
  notice.hidden = !complaint;
  setText(notice, complaint);
  byId('add').hidden = byId('cards').hidden = byId('offline').hidden = true;
  summarize('', false);
  if (form.hidden) {
    form.hidden = false;
    form.elements.token.focus();
  }
}

byId('login').addEventListener('submit', event => {
  event.preventDefault();
  token.set(event.target.elements.token.value);
  event.target.reset();
  page.reload();
});
byId('add').addEventListener('click', () => askAdd(page.tell).then(page.reload));

// A link may bring the token after '#', which a browser sends to no server.
const linked = new URLSearchParams(location.hash.slice(1)).get('token');
if (linked) {
  token.set(linked);
  history.replaceState(null, '', location.pathname);
}

for (;;) {
  await page.reload();
  await new Promise(resolve => setTimeout(resolve, PERIOD_MILLIS));
}
