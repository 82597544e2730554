/** Writes a scripted session as dsh would have: a frame for each request and each tool call. */
import { createHash, randomUUID } from 'node:crypto'
import { appendFileSync, utimesSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { TaskfoldRows } from './taskfold.ts'
import { reportOf, startOf } from '../writers/log-file.ts'
import type { SessionScript, Step, Turn, WrittenSession } from '../writers/script.ts'
import { callOf } from './dialect.ts'
import { frameOf, headerOf, storeImage, writeLog } from './files.ts'
import { editResult, readResult, shellResult, writeResult } from './results.ts'

export function writeDshSession(home: string, script: SessionScript, lineage = {}): WrittenSession {
  const { cwd, id = randomUUID(), title, updatedAt, instructions = {} } = script
  const dshHome = join(home, '.dsh')
  const rows = new TaskfoldRows()
  let [now, serial] = [startOf(script), 0]
  rows.now = () => now
  rows.newId = () => `${(++serial).toString(16).padStart(8, '0')}${id.slice(8)}`
  const path = writeLog(dshHome, headerOf({ id, cwd, createdAt: now, ...lineage }), [])
  const frames: Buffer[] = []
  const cut = () => frames.push(frameOf(rows.take()))
  let speech: { think?: string; text?: string } = {}
  let instructed = Object.keys(instructions).length === 0
  let marksTasks = false

  function resultOf(step: Step) {
    if ('shell' in step) return shellResult(cwd, step.output ?? '', step.exitCode)
    if ('read' in step) return readResult(resolve(cwd, step.read), step.content)
    if ('edit' in step) return editResult(resolve(cwd, step.edit), step.from, step.to)
    if ('write' in step) return writeResult(resolve(cwd, step.write))
    if ('plan' in step) rows.add('todo/write', { todos: step.plan })
    if (!('subagent' in step)) return { text: 'Updated todo list.' }
    const childId = `${rows.newId().slice(0, 24)}${createHash('sha1').update(id).digest('hex').slice(0, 12)}`
    const child = { cwd, id: childId, turns: [{ prompt: step.subagent, steps: step.steps }], updatedAt: now }
    writeDshSession(home, child, { parentSession: id, origin: 'subagent', delegationDepth: 1 })
    rows.add('subagent/catalog', { version: 0, childId, childCreatedAt: now, mode: 'one-shot', label: step.title })
    return { text: reportOf(step.steps) }
  }

  function compact(summary: string) {
    const compactionId = rows.newId()
    const shadowedSeqs = rows.nodes.slice(1)
    const [startSeq, endSeq] = [shadowedSeqs[0], shadowedSeqs.at(-1)]
    const shadowed = { shadowedRange: { start: startSeq, end: endSeq }, shadowedSeqs, shadowedTokenCount: 18_400 }
    rows.add('compaction/start', { compactionId, turn: null })
    rows.add('compaction/summary', {
      compactionId,
      summary: [{ type: 'text', text: summary }],
      ...shadowed,
      ...rows.route,
    })
    const checkpoint = rows.message('user', summary, { kind: 'compact-checkpoint', compactionId })
    const { seq } = rows.add('user/message', checkpoint, { surfaceOp: { op: 'replace', startSeq, endSeq } })
    rows.nodes = [rows.nodes[0], seq]
    rows.add('compaction/end', { compactionId, turn: null })
    instructed = Object.keys(instructions).length === 0
  }

  /** Commits what has been thought and said, if anything has. Folds need a context that grows with each call. */
  function speak(calls = []): boolean {
    if (!speech.think && !speech.text && calls.length === 0) return false
    rows.reply({ ...speech, calls, ...(marksTasks && { usage: rows.nextUsage() }) })
    speech = {}
    return true
  }

  function markTask({ task, steps, summary }: Extract<Step, { task: string }>) {
    marksTasks = true
    if (speak()) rows.nextStep()
    rows.begin(task)
    const before = rows.contextSize
    for (const step of steps) take(step)
    if (summary === undefined) return
    if (speak()) rows.nextStep()
    rows.end()
    const tokens = rows.contextSize - before
    rows.say(summary)
    rows.nextStep()
    rows.fold(tokens, undefined, summary)
  }

  function take(step: Step) {
    now += 1500
    if ('task' in step) markTask(step)
    else if ('think' in step || 'say' in step) {
      // One message holds one thought, and then one text.
      if ((speech.text || 'think' in step) && speak()) rows.nextStep()
      speech = 'think' in step ? { think: step.think } : { ...speech, text: step.say }
    } else {
      const call = { id: `call_${rows.newId()}`, ...callOf(step) }
      speak([call])
      rows.call(call)
      cut()
      rows.result(call.id, resultOf(step))
      rows.nextStep()
      cut()
    }
  }

  function append({ prompt, images = [], steps, cancelled, compaction }: Turn) {
    now += 1500
    const content = [{ type: 'text', text: prompt }, ...images.map((image) => storeImage(dshHome, image))]
    rows.prompt(content, { system: script.vendorPrompt })
    if (!instructed) rows.instruct(instructions, 'set', { baseline: true })
    instructed = true
    if (title && rows.turn === 1) rows.add('session/title', { title, messageSeqs: [], source: { kind: 'user' } })
    cut()
    for (const step of steps) take(step)
    speak()
    rows.endTurn(cancelled ? { kind: 'aborted', reason: { kind: 'user' } } : undefined)
    if (compaction) compact(compaction)
    cut()
    appendFileSync(path, Buffer.concat(frames.splice(0)))
  }

  for (const turn of script.turns) append(turn)
  if (updatedAt !== undefined) utimesSync(path, new Date(updatedAt), new Date(updatedAt))
  return { sessionId: id, path, append: (turn) => ((now = Math.max(now, Date.now())), append(turn)) }
}
