/** Links and ids from outside, at launch or later. All that they can do is bring a session into view. */
import { app } from 'electron'
import { parseLink } from '../../shared/links'
import { Failure, toProblem } from '../../shared/problem'
import { type SessionRef, thisMachine } from '../../shared/session'
import type { Desktop } from './desktop'
import { plainLine } from './labels'
import { linkArgument } from './launch-arguments'

export function handleLinks({ window, machines }: Desktop): void {
  let latest: string | undefined

  async function find(link: string): Promise<SessionRef> {
    const linked = parseLink(link)
    if (!linked) throw new Failure({ key: 'desktop.link.malformed', values: { link: plainLine(link, 120) } })
    const found = await machines.call('session.find', { machine: thisMachine, ...linked })
    if (found) return found
    throw new Failure({ key: 'desktop.link.unknown', values: { id: plainLine(linked.sessionId, 120) } })
  }

  function open(link: string): void {
    latest = link
    find(link).then(
      (ref) => latest === link && window.showSession(ref),
      (error: unknown) => window.channel.report(toProblem(error)),
    )
  }

  function bringBack(link?: string): void {
    void window.reveal()
    if (link !== undefined) open(link)
  }

  app.on('second-instance', (_, argv) => bringBack(linkArgument(argv, process.defaultApp)))
  app.on('activate', () => bringBack())
  // macOS delivers links as events, the first of them before the app is ready.
  app.on('open-url', (event, link) => {
    event.preventDefault()
    bringBack(link)
  })

  const first = linkArgument(process.argv, process.defaultApp)
  if (first === undefined) return
  window.select(undefined)
  open(first)
}
