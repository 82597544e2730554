import { contextBridge, ipcRenderer, type IpcRendererEvent, webUtils } from 'electron'
import type { Bridge } from '../shared/ipc'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke('call', name, input),
  on(name, listener) {
    const forward = (_: IpcRendererEvent, json: string) => listener(json)
    ipcRenderer.on(`event:${name}`, forward)
    return () => ipcRenderer.off(`event:${name}`, forward)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('rejoin', bridge)
