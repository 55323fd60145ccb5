// Everything that the scripts say to a learner.

export const words = {
  close: "Close",
  reload: "Reload",
  carryOn: "Carry on",
  carryOnHere: "Carry on here",
  allLessons: "All lessons",
  runCell: "Run this cell",
  continueWith: (name) => `Continue: ${name}`,
  readingProgress: "Reading your progress… Your latest work will show below in a moment.",

  loading: "Loading… The first visit takes longest.",
  starting: "Python is starting…",
  saved: "Saved in this browser",
  notSaved: "Not saved",
  notSavedAdvice:
    "This browser could not save your last change. Its storage may be full. " +
    "Choose Download my work now: the zip will have that change too.",

  cannotRun: "The course cannot run here",
  needsStorage:
    "It needs an address that begins with https://, and a browser that lets a site store data. " +
    "If this is a private window, try an ordinary one.",
  didNotLoad: "This page did not load",
  checkConnection: "Check your connection, and then reload. Your work is safe.",
  noSuchFile: "There is no such notebook",

  updating: "Fetching a new version of the course…",
  upgrading: "Bringing your work into the new lessons…",
  upgraded: "The course has been updated",
  notUpgraded: "Your lessons could not be updated",
  notUpgradedAdvice: "They are as you left them. The next page that you open will try again.",
  oldCopies: "To open an old file, choose Files at the top of any page.",
  movedTo: (name) => `This assignment has changed. Your answers are in ${name}: carry on there.`,
  outdated: "Your work is saved. Reload this page to carry on with the new version.",
  elsewhere: "Another tab has taken over",
  elsewhereAdvice:
    "This notebook was opened or changed in another tab. All that you typed here was saved first.",

  packing: "Packing your work…",
  packed: "Your work is in your downloads",
  packedAs: (name) => `Keep ${name} somewhere safe, or hand it in.`,
  notPacked: "Your work could not be downloaded",
  restoring: "Bringing back your work…",
  restored: "Your work is back",
  partlyRestored: "Not all of it is back",
  notRestored: "Nothing was restored",
  nothingNew: "Its notebooks were here already.",

  stillRunning:
    "A cell is still running. If it is stuck in a loop, stop it. Your work is saved either way.",
  stop: "Stop it",
  stopped:
    "Python was stopped, and has forgotten its variables. Your work is saved. " +
    "Mend the cell, choose Run ▸ Run All Above Selected Cell, and then run it again.",
  crashed:
    "Python crashed, and has forgotten its variables. Your work is saved. The last cell may have " +
    "needed too much memory, or gone too deep. Make its job smaller, " +
    "choose Run ▸ Run All Above Selected Cell, and then run it again.",
  didNotStart: "Python could not start. Check your connection, and then reload. Your work is saved.",

  offlineReady: "The whole course is stored here, and works without a connection.",
  offlineSoon: "The course is being stored here, so that it will work without a connection.",
  lasting: "This browser has agreed to keep it until you clear the site's data.",
  notLasting:
    "This browser has not promised to keep it: it may clear it when the disk is full, " +
    "or after about a week without a visit.",
};
