"""What Canvas and Moodle do with an upload, restated from the rules in their source.

Canvas: lib/gradebook_importer.rb, and the re-upload of submissions in app/models/assignment.rb.
Moodle: mod/assign/feedback/offline and mod/assign/feedback/file/importziplib.php.
"""

import csv
import re
import zipfile


def _rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream))
    assert len({len(row) for row in rows}) == 1
    return rows


def _entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def canvas_grades(path, students):
    """The assignment's heading, its new points, and grades by user. `students` is {id: name}."""
    header, *rows = _rows(path)
    assert len(header) > 3 and "Student" in header[0] and "ID" in header[1]
    assert "Section" in header[2]
    [assignment] = header[3:]  # any further column would become an assignment
    points, grades = None, {}
    for name, user, _, grade in rows:
        if "Points Possible" in name:
            points = float(grade)
        else:  # an id that it does not know falls back on the name
            named = [each for each in students if students[each] == name]
            grades[user if user in students else next(iter(named), None)] = float(grade)
    return assignment, points, grades


def canvas_feedback(path, attachments):
    """Pages by user. `attachments` gives the user who handed in each file."""
    pages = {}
    for name, page in _entries(path).items():
        pieces = name.rpartition("/")[2].split("_")
        user, attachment = [piece for piece in pieces if re.fullmatch("[0-9]+", piece)][:2]
        if attachments.get(attachment) == user and not pieces[-1].startswith("link"):
            pages[user] = page
    return pages


def moodle_changes(path, stored, words, maximum):
    """What changes in `stored`, which is {participant: (grade, comment)}.

    `words` are the site's own for Identifier, Participant, Grade, Last modified (grade) and
    Feedback comments: each has to be there exactly.
    """
    identifier, prefix, grade_heading, modified, comments = words
    header, *rows = _rows(path)
    assert {identifier, grade_heading, modified} <= set(header)
    changes = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        participant = row[identifier][len(prefix) :]
        grade, comment = stored[participant]
        if (
            row[grade_heading]
            and 0 <= (new := float(row[grade_heading].replace(",", "."))) <= maximum
        ):
            grade = new
        if (grade, row.get(comments, comment)) != stored[participant]:
            changes[participant] = (grade, row.get(comments, comment))
    return changes


def moodle_feedback(path, participants):
    pages = {}
    for name, page in _entries(path).items():
        pieces = name.split("_", 4)  # versions before 4.1 need all five
        is_plugin = len(pieces) == 5 and pieces[2:4] == ["assignsubmission", "file"]
        if is_plugin and pieces[1] in participants and not name.startswith((".", "~")):
            pages[pieces[1]] = page
    return pages
