// Preloaded into a measured command. A forked process may outlive its parent, so GNU time cannot count it: it tells its own cost.
const { writeFileSync } = require('node:fs');
const path = require('node:path');

if (process.send) {
  const file = path.join(process.env.USAGE_FOLDER, String(process.pid));
  writeFileSync(file, '');
  process.on('exit', () => writeFileSync(file, JSON.stringify(process.resourceUsage())));
}
