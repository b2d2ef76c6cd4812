// localStorage, which may be full or switched off.

const PREFIX = "lorewell:";

export function read(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** Says whether it worked. */
export function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function remove(key) {
  if (read(key)) localStorage.removeItem(PREFIX + key);
}

export function readAll(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => read(key.slice(PREFIX.length))).filter(Boolean);
  } catch {
    return [];
  }
}
