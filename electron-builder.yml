# Run through `npm run package`, which first lays out the app and its manifest in dist/app.
appId: app.rejoin.desktop
directories: { app: dist/app, output: dist }
artifactName: ${name}-${version}-${os}-${arch}.${ext}
# npm, ripgrep and the dsh tap are run by other processes, which cannot read an archive.
asar: false
npmRebuild: false
publish: null
electronLanguages: [en, en-US, zh_CN, zh-CN]
protocols: { name: Rejoin session, schemes: [rejoin] }

linux:
  target: [AppImage, deb]
  icon: resources/icons/icon.png
  executableName: rejoin
  category: Development
  maintainer: Rejoin

mac:
  target: dmg
  icon: resources/icons/icon-mac.png
  category: public.app-category.developer-tools
  # Ad hoc, since macOS shows no notification of an unsigned app. The hardened runtime is for notarizing, which this is not.
  identity: '-'
  hardenedRuntime: false

# The installer does not register `protocols`, so the app does on its first launch.
win:
  target: nsis
  icon: resources/icons/icon.png
