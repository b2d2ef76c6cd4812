// What has been typed on one page by one person, kept in the browser until the server has it.

export class Drafts {
  constructor(prefix) {
    this.prefix = prefix;
  }

  get(name) {
    return attempt(() => JSON.parse(localStorage.getItem(this.prefix + name)));
  }

  // Returns whether it was kept.
  set(name, draft) {
    return attempt(() => (localStorage.setItem(this.prefix + name, JSON.stringify(draft)), true)) ?? false;
  }

  remove(name) {
    attempt(() => localStorage.removeItem(this.prefix + name));
  }

  // A reply or an edit whose comment has been deleted has no form left to return to.
  adoptOrphans(known, heir) {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const names = keys.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    for (const name of names.filter((name) => !known.includes(name))) {
      const body = [this.get(heir)?.body, this.get(name)?.body].filter(Boolean).join("\n\n");
      if (this.set(heir, { body })) this.remove(name);
    }
  }
}

// Storage can be switched off or full.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
