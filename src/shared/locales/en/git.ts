export const git = {
  missing: 'Git was not found. Install it, or put it on the PATH of your login shell.',
  failed: 'Git could not do that.',
  tooMuch: 'Git’s answer is larger than 256 MB.',
  tooSlow: 'Git did not answer within a minute, and was stopped. One of the repository’s filters may be stuck.',
  tooOld: 'Rejoin needs Git 2.31 or later.',
  oddSetting: 'This repository’s settings name a filter or hook that Rejoin cannot turn off, so it did not look.',
}
