/**
 * Runs in Electron's main process before the app, and prints when the first window shows what `BENCH_SIGHT` waits for.
 * Launches are timed this way because a test driver's debugger would slow them.
 */
const { app } = require('electron')

process.argv.splice(process.argv.indexOf('-r'), 2)
app.once('web-contents-created', (_, contents) => {
  contents.once('dom-ready', () => {
    contents.mainFrame.executeJavaScript(process.env.BENCH_SIGHT).then(
      ({ painted }) => console.log(`painted ${painted}`),
      () => app.quit(),
    )
  })
})
