/**
 * The two contracts, of plain data: between the window and the desktop, and between the desktop and a machine's host.
 * Most of the window's calls are a host's, and the desktop only routes them. Every end derives its types from here.
 */
import type { z } from 'zod'
import type { Outcome } from '../problem'
import { type ChatEvents, chatCalls } from './chat'
import { type DesktopEvents, desktopCalls } from './desktop'
import { doctorCalls } from './doctor'
import { expiryCalls } from './expiry'
import { handoffCalls } from './handoff'
import type { HostOnlyEvents, hostOnlyCalls } from './host'
import { type InspectorEvents, inspectorCalls } from './inspector'
import { type InstallEvents, installCalls } from './install'
import { type PresenceEvents, presenceCalls } from './presence'
import { reviewCalls, type ReviewEvents } from './review'
import { type SessionEvents, sessionCalls } from './sessions'
import { trustCalls } from './trust'
import { undoCalls, type UndoEvents } from './undo'
import { usageCalls, type UsageEvents } from './usage'
import { workspaceCalls } from './workspace'

export const routedCalls = {
  ...sessionCalls,
  ...chatCalls,
  ...presenceCalls,
  ...trustCalls,
  ...workspaceCalls,
  ...inspectorCalls,
  ...reviewCalls,
  ...undoCalls,
  ...handoffCalls,
  ...usageCalls,
  ...expiryCalls,
  ...doctorCalls,
  ...installCalls,
}

export const windowCalls = { ...routedCalls, ...desktopCalls }

type Calls = typeof windowCalls & typeof hostOnlyCalls
type RoutedEvents = SessionEvents &
  ChatEvents &
  PresenceEvents &
  InspectorEvents &
  InstallEvents &
  ReviewEvents &
  UndoEvents &
  UsageEvents

export type CallName = keyof typeof windowCalls
export type HostCallName = keyof typeof routedCalls | keyof typeof hostOnlyCalls

export type Events = RoutedEvents & DesktopEvents
export type HostEvents = RoutedEvents & HostOnlyEvents

export type CallInput<Name extends keyof Calls> = z.input<Calls[Name]['input']>
export type ParsedInput<Name extends keyof Calls> = z.output<Calls[Name]['input']>
export type CallOutput<Name extends keyof Calls> = NonNullable<Calls[Name]['output']>['value']

export type Handlers<Names extends keyof Calls> = {
  [Name in Names]: (input: ParsedInput<Name>) => CallOutput<Name> | Promise<CallOutput<Name>>
}

export type Emit<Kinds = HostEvents> = <Name extends keyof Kinds & string>(name: Name, payload: Kinds[Name]) => void

export type HostEvent = { [Name in keyof HostEvents]: { name: Name; payload: HostEvents[Name] } }[keyof HostEvents]
export type HostListener = (event: HostEvent) => void

/** One machine. A call that is refused throws a `Failure`. */
export interface Host {
  call<Name extends HostCallName>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>>
  listen(listener: HostListener): () => void
}

/** What the preload script exposes as `window.rejoin`. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Outcome<CallOutput<Name>>>
  /** A payload crosses as JSON, since the bridge is slow to copy a list of objects. */
  on(name: keyof Events, listener: (json: string) => void): () => void
  /** Where a dropped or picked file is on disk. Empty for one that has no place there. */
  pathOf(file: File): string
}
