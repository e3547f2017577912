/** Guesses that rest on what something is called. */

/** Whether a plugin's file may add a hook, count requests or accept streams. */
export function mayTakePartInShutdown(text: string): boolean {
  return /addHook|[sS]hutdown|SIGTERM|[sS]ocket|decorate\(|Worker/.test(text);
}

/** Whether a flag says that something has been started, as it has by the time of the signal. */
export function isStartedFlag(name: string): boolean {
  return (
    /started|running|initiali[sz]ed|connected|listening/i.test(name) &&
    !/shut|stop|clos|drain|exit|clean|dis|terminat/i.test(name)
  );
}

export function isServerName(name: string): boolean {
  return /(^|\.)_?(https?|web|api|app)?_?server$/i.test(name);
}

/** Whether a call of unseen code closes a database or cache. */
export function closesStore(name: string): boolean {
  return (
    /(redis\w*|\bdb|database|pool|prisma|mongo\w*|\borm|dataSource|sequelize|knex)\.(close|end|destroy|disconnect)$|(redis|client|cache|connection)\w*\.quit$|\.\$disconnect$/i.test(
      name,
    ) && !/sub/i.test(name)
  );
}

export function isResourceName(name: string): boolean {
  return /pool|client|^db$|database|redis|cache|store|channel|connection$|conn$|producer|mongo|prisma|sequelize|knex|dataSource|^orm$/i.test(
    name,
  );
}
