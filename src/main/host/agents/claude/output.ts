/** A tool's output without the tags that Claude Code puts around it for the model. */

const envelope = /^<(tool_use_error|persisted-output)>\n?([^]*?)\n?<\/\1>/
/** How the report on a background command or task starts. It is all fields, with a blank line after each. */
const reportStart = /^<(status|retrieval_status)>\w+<\/\1>(\n\n<|$)/
const field = /<(\w+)>\n?([^]*?)\n?<\/\1>(?:\n\n(?=<\w+>)|$)/gy
const bodies = new Set(['stdout', 'stderr', 'output'])

export function bareOutput(output: string): string {
  const text = withoutReminders(output).replace(envelope, '$2')
  if (reportStart.test(text)) return text.replaceAll(field, fieldLine).trimEnd()
  return text.endsWith('</usage>') ? text.replace(/\n<usage>\w*tokens: [^<]*<\/usage>$/, '') : text
}

function fieldLine(_: string, name: string, value: string): string {
  return bodies.has(name) ? `${value}\n` : `${name}: ${value}\n`
}

/** Reminders follow the output. Where there is none, as for an empty file, the first says why. */
function withoutReminders(output: string): string {
  let text = output
  while (text.trimEnd().endsWith('</system-reminder>')) {
    const start = text.lastIndexOf('\n<system-reminder>')
    if (start < 0) return /^<system-reminder>([^]*)<\/system-reminder>\s*$/.exec(text)?.[1]?.trim() ?? text
    text = text.slice(0, start)
  }
  return text
}
