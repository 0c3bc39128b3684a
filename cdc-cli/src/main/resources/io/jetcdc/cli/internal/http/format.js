// Figures as people read them.

export function count(value) {
  return value.toLocaleString('en', {maximumFractionDigits: value < 10 ? 1 : 0});
}

export function duration(millis) {
  const seconds = millis / 1000;
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (seconds < 120) return `${count(seconds)} s`;
  return seconds < 7200 ? `${count(seconds / 60)} min` : `${count(seconds / 3600)} h`;
}

export function bytes(value) {
  const unit = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${count(value / 1000 ** unit)} ${['B', 'kB', 'MB', 'GB', 'TB'][unit]}`;
}

/** Leaves an element alone if its text is right, so that a selection in it lasts and nothing is read out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
