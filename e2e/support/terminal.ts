/**
 * An agent's own terminal program, in a tmux server of its own and with the sandbox's environment.
 *
 *     const terminal = await startTerminal(box, ['claude'])
 *     await terminal.ready()
 *     await terminal.send('Hello')
 *     await terminal.shows('You said: Hello')
 *     await terminal.quit()
 *
 * Call `close` before the sandbox is removed. Without `--no-daemon`, Codex leaves a server behind that holds the
 * session until then.
 */
import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import type { Sandbox } from './sandbox.ts'

const patience = 30_000

/** What each program shows by its input, once it takes a prompt. Codex draws the input itself while it still loads. */
export const readyForPrompt = /(?:⏸|⏵⏵) .* on\b|^ +GPT-.* · [~/]|ctrl\+p commands|Type your message|\/ commands/m

export const openQuestion = /^\s*[❯›] 1\. /m

export type Terminal = Awaited<ReturnType<typeof startTerminal>>

export async function startTerminal(box: Sandbox, words: string[], { cwd = box.project, env = {} } = {}) {
  const id = randomBytes(4).toString('hex')
  const environment = { ...box.env, ...env, REJOIN_TERMINAL: id }
  async function tmux(...args: string[]): Promise<string> {
    const server = ['-u', '-f', '/dev/null', '-S', join(box.root, `tmux-${id}`)]
    return (await promisify(execFile)('tmux', [...server, ...args], { env: environment, cwd: box.root })).stdout
  }
  // With more than one word, tmux starts the program without a shell. The last screen stays once it has exited.
  const session = ['new-session', '-d', '-x', '200', '-y', '100', '-c', cwd, 'env', ...words]
  await tmux('start-server', ';', 'set', '-g', 'remain-on-exit', 'on', ';', ...session)

  const self = {
    tmux,
    screen: async () => (await tmux('capture-pane', '-p', '-J')).trimEnd(),
    hasExited: async () => (await tmux('display', '-p', '#{pane_dead}')).trim() === '1',
    /** Keys by their names in tmux, such as `Enter`, `Escape`, `Down` and `BTab`. */
    press: (...keys: string[]) => tmux('send-keys', ...keys),

    /** Waits until `read` gives something. A failure shows the screen. */
    async until<T>(read: (screen: string) => T | Promise<T>, what = String(read)): Promise<NonNullable<T>> {
      const deadline = Date.now() + patience
      for (;;) {
        const screen = await self.screen()
        const value = await read(screen)
        if (value) return value
        if (Date.now() > deadline)
          throw new Error(`${words.join(' ')} never showed ${what}:\n${screen.replaceAll(/\s*\n/g, '\n')}`)
        await sleep(50)
      }
    },

    shows(text: string | RegExp): Promise<string> {
      const isOn = (screen: string) => (typeof text === 'string' ? screen.includes(text) : text.test(screen))
      return self.until((screen) => (isOn(screen) ? screen : ''), String(text))
    },

    ready: () => self.shows(readyForPrompt),

    /** As a paste, because Codex takes an Enter that closely follows fast typing for a new line. */
    async send(line: string): Promise<void> {
      const count = (screen: string) => screen.split(line).length
      const before = count(await self.screen())
      await tmux('set-buffer', '--', line, ';', 'paste-buffer', '-p', '-d')
      await self.until((screen) => count(screen) > before, line)
      // Gemini CLI does the same for a moment after a paste, and shows no sign of when that is over.
      if (words.includes('gemini')) await sleep(300)
      await self.press('Enter')
    },

    /** Answers the open question with this key. Claude Code passes over one that comes right after it has asked. */
    async answer(key: string): Promise<void> {
      await self.shows(openQuestion)
      for (let screen = await self.screen(); openQuestion.test(screen); screen = await self.screen()) {
        await self.press(key)
        await sleep(400)
      }
    },

    /** Leaves as a user would, so that the program finishes its log. */
    async quit(): Promise<void> {
      await self.send('/exit')
      await self.until(self.hasExited, 'its exit')
    },

    /** Ends the program and all that it started. */
    async close(): Promise<void> {
      await tmux('kill-server').catch(() => {})
      for (let left = marked(id); left.length > 0; left = marked(id)) {
        for (const pid of left) kill(pid)
        await sleep(20)
      }
    },
  }
  return self
}

/** The processes that inherited a terminal's mark, wherever they have gone since. Only Linux tells. */
function marked(id: string): number[] {
  const pids = process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Boolean) : []
  return pids.filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`REJOIN_TERMINAL=${id}`)
    } catch {
      return false
    }
  })
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It ended by itself meanwhile.
  }
}
