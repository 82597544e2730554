/** The whole contract between the window and the main process. Both ends derive their types from it. */
import type { z } from 'zod'
import type { Outcome } from '../problem'
import { type ChatEvents, chatCalls } from './chat'
import { type DesktopEvents, desktopCalls } from './desktop'
import { doctorCalls } from './doctor'
import { type InspectorEvents, inspectorCalls } from './inspector'
import { type SessionEvents, sessionCalls } from './sessions'
import { trustCalls } from './trust'
import { workspaceCalls } from './workspace'

export const calls = {
  ...sessionCalls,
  ...chatCalls,
  ...trustCalls,
  ...workspaceCalls,
  ...inspectorCalls,
  ...doctorCalls,
  ...desktopCalls,
}

export type Events = SessionEvents & ChatEvents & InspectorEvents & DesktopEvents

export type CallName = keyof typeof calls
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>
export type ParsedInput<Name extends CallName> = z.output<(typeof calls)[Name]['input']>
export type CallOutput<Name extends CallName> = NonNullable<(typeof calls)[Name]['output']>['value']

export type Handlers<Names extends CallName = CallName> = {
  [Name in Names]: (input: ParsedInput<Name>) => CallOutput<Name> | Promise<CallOutput<Name>>
}

export type Emit = <Name extends keyof Events>(name: Name, payload: Events[Name]) => void

/** What the preload script exposes as `window.rejoin`. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Outcome<CallOutput<Name>>>
  /** A payload crosses as JSON, since the bridge is slow to copy a list of objects. */
  on(name: keyof Events, listener: (json: string) => void): () => void
  /** Where a dropped or picked file is on disk. Empty for one that has no place there. */
  pathOf(file: File): string
}
