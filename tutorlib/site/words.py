"""What the scripts in web/ say to a learner. They fill in each `{name}`."""

from tutorlib.language import listed, phrase, tr

# Labels in Jupyter's menus and toolbars that its language packs miss.
NOT_IN_LANGUAGE_PACKS = [
    phrase("Download"),
    phrase("Close and Shut Down Notebook…"),
    phrase("Table of Contents"),
    phrase("Cell Type"),
    phrase("Copy Selected Text"),
    phrase("Cut Selected Text"),
    phrase("Paste Text"),
    phrase("Select Last Modified Cell"),
    phrase("Select Next Modified Cell"),
    phrase("Click to open kernel logs"),
    phrase("More commands"),
    phrase("Open With"),
    phrase("Collapse Output"),
    phrase("Show Date Created Column"),
]


def words() -> dict[str, str]:
    return {
        "close": tr("Close", context="a button"),
        "reload": tr("Reload", context="a button"),
        "carryOn": tr("Carry on", context="a button"),
        "carryOnHere": tr("Carry on here"),
        "between": listed(["", ""]),
        "start": tr("Start", context="the course, on its front page"),
        "allLessons": tr("All lessons"),
        "runCell": tr("Run this cell"),
        "continueWith": tr("Continue: {name}"),
        "readingProgress": tr(
            "Reading your progress… Your latest work will show below in a moment."
        ),
        "loading": tr("Loading… The first visit takes longest."),
        "starting": tr("Python is starting…"),
        "saved": tr("Saved in this browser"),
        "notSaved": tr("Not saved"),
        "notSavedAdvice": tr(
            "This browser could not save your last change. Its storage may be full. Choose Download"
            " my work now: the zip will have that change too."
        ),
        "cannotRun": tr("The course cannot run here"),
        "needsStorage": tr(
            "It needs an address that begins with https://, and a browser that lets a site store "
            "data. If this is a private window, try an ordinary one."
        ),
        "didNotLoad": tr("This page did not load"),
        "checkConnection": tr("Check your connection, and then reload. Your work is safe."),
        "noSuchFile": tr("There is no such notebook"),
        "updating": tr("Fetching a new version of the course…"),
        "upgrading": tr("Bringing your work into the new lessons…"),
        "upgraded": tr("The course has been updated"),
        "notUpgraded": tr("Your lessons could not be updated"),
        "notUpgradedAdvice": tr(
            "They are as you left them. The next page that you open will try again."
        ),
        "oldCopies": tr("To open an old file, choose Files at the top of any page."),
        "movedTo": tr("This assignment has changed. Your answers are in {name}: carry on there."),
        "outdated": tr("Your work is saved. Reload this page to carry on with the new version."),
        "elsewhere": tr("Another tab has taken over"),
        "elsewhereAdvice": tr(
            "This notebook was opened or changed in another tab. All that you typed here was saved "
            "first."
        ),
        "languageChanged": tr("The language has been changed"),
        "changedElsewhere": tr(
            "Your work is saved. Reload this page to carry on in the new language."
        ),
        "languageNotChanged": tr("The language was not changed"),
        "languageNotStored": tr(
            "That language is not stored here yet, and the site cannot be reached. Connect to the "
            "internet, and choose it again. Your work is as you left it."
        ),
        "packing": tr("Packing your work…"),
        "packed": tr("Your work is in your downloads"),
        "packedAs": tr("Keep {name} somewhere safe, or hand it in."),
        "notPacked": tr("Your work could not be downloaded"),
        "restoring": tr("Bringing back your work…"),
        "restored": tr("Your work is back"),
        "partlyRestored": tr("Not all of it is back"),
        "notRestored": tr("Nothing was restored"),
        "nothingNew": tr("Its notebooks were here already."),
        "stillRunning": tr(
            "A cell is still running. If it is stuck in a loop, stop it. Your work is saved either "
            "way."
        ),
        "stop": tr("Stop it", context="a button"),
        "stopped": tr(
            "Python was stopped, and has forgotten its variables. Your work is saved. Mend the "
            "cell, choose Run ▸ Run All Above Selected Cell, and then run it again."
        ),
        "crashed": tr(
            "Python crashed, and has forgotten its variables. Your work is saved. The last cell may"
            " have needed too much memory, or gone too deep. Make its job smaller, choose Run ▸ Run"
            " All Above Selected Cell, and then run it again."
        ),
        "didNotStart": tr(
            "Python could not start. Check your connection, and then reload. Your work is saved."
        ),
        "offlineReady": tr("The whole course is stored here, and works without a connection."),
        "offlineSoon": tr(
            "The course is being stored here, so that it will work without a connection."
        ),
        "lasting": tr("This browser has agreed to keep it until you clear the site's data."),
        "notLasting": tr(
            "This browser has not promised to keep it: it may clear it when the disk is full, or "
            "after about a week without a visit."
        ),
    }
