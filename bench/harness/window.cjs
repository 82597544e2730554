/** A bare Electron window, for the floor and for the peer's page. `BENCH_TOKEN` signs the peer in. */
const { app, BrowserWindow, session } = require('electron')

const url = process.env.BENCH_URL
void app.whenReady().then(() => {
  // The page may reach its own server and nothing else.
  session.defaultSession.webRequest.onBeforeRequest((request, answer) => {
    answer({ cancel: /^(http|ws)/.test(request.url) && new URL(request.url).hostname !== '127.0.0.1' })
  })
  const window = new BrowserWindow({
    width: 1280,
    height: 840,
    webPreferences: { preload: `${__dirname}/sign-in.cjs` },
  })
  return window.loadURL(url)
})
