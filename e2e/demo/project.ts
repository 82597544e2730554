import type { WrittenAgent } from '../support/writers/index.ts'
import type { Turn } from '../support/writers/script.ts'

interface DemoSession {
  agent: WrittenAgent
  title: string
  branch?: string
  hoursAgo: number
  turns: Turn[]
}

/** A made-up project: its files as they were before any of its sessions, which then write and edit them. */
export interface DemoProject {
  name: string
  files: Record<string, string>
  sessions: DemoSession[]
}

export function fenced(language: string, code: string): string {
  return `\`\`\`${language}\n${code}\n\`\`\``
}

export function paragraphs(...parts: string[]): string {
  return parts.join('\n\n')
}

/** The first `done` steps are completed, and the next is in progress. */
export function plan(done: number, steps: string[]) {
  const statusAt = (index: number) => (index < done ? 'completed' : index === done ? 'in_progress' : 'pending')
  return { plan: steps.map((content, index) => ({ content, status: statusAt(index) }) as const) }
}
