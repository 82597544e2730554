/** The app's own state, and what it asks of the operating system. */
import { z } from 'zod'
import type { CommandId } from '../commands'
import type { Language } from '../locales'
import type { MachinesOverview } from '../machines'
import type { Problem } from '../problem'
import type { SessionRef } from '../session'
import { type Draft, draft } from '../draft'
import { type AllMarks, folderMarks, marks } from '../stored-marks'
import { machine, type Settings, settings } from '../settings'
import { takes } from './declare'
import { onMachine, sessionRef } from './session-ref'

export interface Preferences {
  settings: Settings
  /** The setting, resolved against the system's. */
  language: Language
}

export interface Boot extends Preferences {
  platform: 'linux' | 'darwin' | 'win32'
  home: string
  marks: AllMarks
  /** The session of the link that started the app, or else the one that was last in view. */
  selected?: SessionRef
  /** What went wrong before there was a window to say it in. */
  problems: Problem[]
}

/** A session key, or `new` for the new-session screen. */
const draftKey = z.string().max(1100)

export const desktopCalls = {
  'app.boot': takes(z.void()).gives<Boot>(),
  /** The first screen is drawn, and the page has nothing else to do. */
  'app.drawn': takes(z.void()).gives(),
  /** The session in view, which is restored at the next launch and raises no notification. */
  'app.select': takes(sessionRef.nullable()).gives(),
  'settings.save': takes(settings).gives(),
  /** Changes the given marks and keeps the others. */
  'marks.set': takes(z.object({ sessions: z.array(sessionRef), marks })).gives(),
  'marks.setFolder': takes(z.object({ folder: z.string(), marks: folderMarks })).gives(),
  'drafts.get': takes(draftKey).gives<Draft | undefined>(),
  'drafts.set': takes(z.object({ key: draftKey, draft: draft.nullable() })).gives(),
  'drafts.keys': takes(z.void()).gives<string[]>(),
  'machines.list': takes(z.void()).gives<MachinesOverview>(),
  /** The names in the user's ssh config. */
  'machines.names': takes(z.void()).gives<string[]>(),
  /** Its state then tells how connecting goes. */
  'machines.add': takes(machine).gives(),
  /** Lets ssh ask its questions. `replace` ends a host of another version, and with it its turns. */
  'machines.connect': takes(z.object({ name: z.string(), replace: z.boolean().optional() })).gives(),
  /** No `text` declines. */
  'machines.answer': takes(z.object({ id: z.number(), text: z.string().optional() })).gives(),
  'machines.remove': takes(z.object({ name: z.string(), leaveFiles: z.boolean().optional() })).gives(),
  /** Makes a command line for that machine's shell into one for a terminal here. */
  'machines.command': takes(onMachine.extend({ command: z.string() })).gives<string>(),
  'system.copy': takes(z.string()).gives(),
  /** Opens http, https and mailto links outside the app, and refuses all others. */
  'system.openLink': takes(z.string()).gives(),
  /** Opens a file in the user's editor, or reveals it. Never runs it. */
  'system.openPath': takes(
    onMachine.extend({
      path: z.string(),
      cwd: z.string(),
      line: z.number().optional(),
      reveal: z.boolean().optional(),
    }),
  ).gives(),
  'system.openEditor': takes(onMachine.extend({ cwd: z.string().min(1) })).gives(),
  'system.openTerminal': takes(onMachine.extend({ cwd: z.string().min(1) })).gives(),
  'system.pickFolder': takes(z.object({ start: z.string().optional() })).gives<string | undefined>(),
  /** Shows a native menu at the pointer, and gives the id of the chosen entry. A null entry is a separator. */
  'system.contextMenu': takes(
    z.array(z.object({ id: z.string(), label: z.string(), enabled: z.boolean().optional() }).nullable()),
  ).gives<string | undefined>(),
  /** Asks where to save, and gives the path. */
  'session.export': takes(sessionRef).gives<string | undefined>(),
}

export interface DesktopEvents {
  'app.preferences': Preferences
  'app.marks': AllMarks
  'machines.changed': MachinesOverview
  /** From a link, the tray or a notification. */
  'app.show': SessionRef
  /** From a native menu or the tray. */
  'app.command': CommandId
  'app.problem': Problem
  /** What was said to be wrong with this stored file no longer is. */
  'app.mended': { path: string }
}
