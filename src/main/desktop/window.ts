/** The one window. Closing only hides it, so that it comes back at once and as it was. */
import { EventEmitter, once } from 'node:events'
import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeImage, nativeTheme, screen } from 'electron'
import icon from '../../../resources/icons/window.png?asset'
import type { CommandId } from '../../shared/commands'
import { refOf, type SessionRef } from '../../shared/session'
import type { StoredFile } from '../storage/stored-file'
import type { WindowState } from '../storage/user-data'
import { placeWindow } from './placement'
import type { AppPreferences } from './preferences'
import type { WindowChannel } from './window-channel'

const boundsDelayMs = 300
const reloadsPerMinute = 3

export class MainWindow {
  /** `view` follows every change of `inView`. */
  readonly events = new EventEmitter<{ focus: []; view: [] }>()
  readonly channel: WindowChannel
  readonly #state: StoredFile<WindowState>
  readonly #preferences: AppPreferences
  readonly #created = Promise.withResolvers<BrowserWindow>()
  readonly created = this.#created.promise
  #window?: BrowserWindow
  #closing = false
  #crashes: number[] = []

  constructor(state: StoredFile<WindowState>, channel: WindowChannel, preferences: AppPreferences) {
    this.#state = state
    this.channel = channel
    this.#preferences = preferences
  }

  get selected(): SessionRef | undefined {
    return this.#state.value.selected
  }

  /** The session that the user is looking at. */
  get inView(): SessionRef | undefined {
    const window = this.#window
    return window && !window.isDestroyed() && window.isVisible() && window.isFocused() ? this.selected : undefined
  }

  /** Resolves once the page has loaded. */
  async open({ hidden }: { hidden: boolean }): Promise<void> {
    const { bounds, maximized, zoom } = this.#state.value
    const workAreas = screen.getAllDisplays().map(({ workArea }) => workArea)
    const window = new BrowserWindow({
      ...placeWindow(bounds, workAreas),
      minWidth: 640,
      minHeight: 420,
      show: false,
      title: app.name,
      backgroundColor: background(),
      webPreferences: {
        preload: join(import.meta.dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: process.platform === 'darwin',
        zoomFactor: 1.2 ** zoom,
      },
    })
    this.#window = window
    this.channel.connect(window.webContents)
    const loaded = once(window.webContents, 'did-stop-loading')
    // Electron rejects when a reload or a crash overtakes the load, and both are dealt with.
    window.loadFile(join(import.meta.dirname, '../renderer/index.html')).catch(() => {})
    // From here on, the page's process is starting alongside.
    if (process.platform !== 'darwin') window.setIcon(icon)
    if (maximized && hidden) window.once('show', () => window.maximize())
    else if (maximized) window.maximize()
    this.#watch(window)
    if (!hidden) window.show()
    this.#created.resolve(window)
    await loaded
  }

  async reveal(): Promise<void> {
    const window = await this.created
    if (window.isDestroyed()) return
    if (window.webContents.isCrashed()) window.reload()
    if (window.isMinimized()) window.restore()
    window.show()
  }

  select(ref: SessionRef | undefined): void {
    this.remember({ selected: ref && refOf(ref) })
    this.events.emit('view')
  }

  showSession(ref: SessionRef): void {
    this.select(ref)
    this.channel.emit('app.show', refOf(ref))
    void this.reveal()
  }

  run(command: CommandId): void {
    this.channel.emit('app.command', command)
    void this.reveal()
  }

  /** A step of 0 goes back to the actual size. */
  zoom(step: -1 | 0 | 1): void {
    const zoom = step && Math.min(6, Math.max(-4, this.#state.value.zoom + step / 2))
    this.#window?.webContents.setZoomLevel(zoom)
    this.remember({ zoom })
  }

  /** Windows has no count on the taskbar, and shows a small picture instead. */
  setOverlay(icon: string | undefined, description: string): void {
    if (process.platform === 'win32' && this.#window?.isDestroyed() === false)
      this.#window.setOverlayIcon(icon ? nativeImage.createFromPath(icon) : null, description)
  }

  /** Closes for good, which gives the page its last chance to save a draft. */
  async close(): Promise<void> {
    const window = this.#window
    if (!window || window.isDestroyed()) return
    this.#closing = true
    const closed = once(window, 'closed', { signal: AbortSignal.timeout(2000) })
    window.close()
    await closed.catch(() => window.destroy())
  }

  #watch(window: BrowserWindow): void {
    const rememberBounds = () => {
      if (!window.isDestroyed()) this.remember({ bounds: window.getNormalBounds(), maximized: window.isMaximized() })
    }
    let timer: NodeJS.Timeout | undefined
    const rememberSoon = () => {
      clearTimeout(timer)
      timer = setTimeout(rememberBounds, boundsDelayMs)
    }
    const viewChanged = () => this.events.emit('view')
    window.on('resize', rememberSoon).on('move', rememberSoon)
    window.on('focus', viewChanged).on('blur', viewChanged).on('show', viewChanged).on('hide', viewChanged)
    window.on('focus', () => this.events.emit('focus'))
    window.on('close', (event) => {
      if (window.isVisible()) rememberBounds()
      if (this.#closing) return
      event.preventDefault()
      // On macOS a window that hides in full screen leaves a black space behind.
      if (window.isFullScreen()) window.once('leave-full-screen', () => window.hide()).setFullScreen(false)
      else window.hide()
    })
    window.webContents.on('zoom-changed', (_, direction) => this.zoom(direction === 'in' ? 1 : -1))
    window.webContents.on('render-process-gone', (_, { reason }) => this.#recover(window, reason))
    nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()))
  }

  #recover(window: BrowserWindow, reason: string): void {
    if (this.#closing) return
    this.#crashes = [...this.#crashes.filter((time) => time > Date.now() - 60_000), Date.now()]
    // The session on screen may be the cause, so a second crash does not bring it back.
    if (this.#crashes.length > 1) this.select(undefined)
    if (this.#crashes.length <= reloadsPerMinute) {
      this.channel.report({ key: 'desktop.window.crashed', values: { reason } })
      setImmediate(() => window.reload())
    } else {
      window.hide()
      const message = this.#preferences.t('desktop.window.keepsCrashing', { reason })
      void dialog.showMessageBox({ type: 'error', message })
    }
  }

  remember(change: Partial<WindowState>): void {
    // Not worth an interruption: a full disk is reported when something that the user typed is at stake.
    this.#state.set({ ...this.#state.value, ...change }).catch(() => {})
  }
}

/** The page's canvas colour, so that nothing flashes before it is painted. */
function background(): string {
  return nativeTheme.shouldUseDarkColors ? '#151618' : '#fcfcfb'
}
