// Calls to the member's API. The token lasts as long as the browser's tab.

export class ApiError extends Error {
  constructor(status, {problem, remedy}) {
    super(remedy ? `${problem}\nRemedy: ${remedy}` : problem);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem('token'),
  set: value => sessionStorage.setItem('token', value.trim().replace(/[^!-~]/g, '?')),
};

export async function call(method, path, body) {
  const response = await fetch(`api/${path}`, {
    method,
    headers: {Authorization: `Bearer ${token.get()}`, 'Content-Type': 'application/json'},
    body: body && JSON.stringify(body),
    // A member that hangs must not leave old figures on the page as if they were new.
    signal: method === 'GET' ? AbortSignal.timeout(8000) : null,
  });
  const answer = await response.json().catch(() => ({problem: `The answer was HTTP ${response.status}.`}));
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

export function pathOf(name, operation) {
  return `changelogs/${encodeURIComponent(name)}${operation ?? ''}`;
}
