"""An instructor's quiz, with other questions for each student.

bank      the questions, drawn once from the drills and then kept with the course
papers    a student's ID gives a paper code, and the code picks questions from the bank
judging   marks a paper from plain data, and shows it
"""
