"""Another program, with a form that writes what was submitted to a file."""

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLabel, QLineEdit, QPushButton, QWidget

if __name__ == "__main__":
    app = QApplication(["booking"])
    app.setApplicationName("booking")
    window, name, password = QWidget(windowTitle="Book a table"), QLineEdit(), QLineEdit()
    password.setEchoMode(QLineEdit.EchoMode.Password)
    outside, submit, form = QCheckBox("Sit outside"), QPushButton("Submit"), QFormLayout(window)
    # Nothing but its place says whose this label is.
    for row in (("&Name:", name), (QLabel("Password:"), password), (outside,), (submit,)):
        form.addRow(*row)
    for signal in (submit.clicked, name.returnPressed):
        signal.connect(
            lambda: Path(sys.argv[1]).write_text(json.dumps([name.text(), password.text(), outside.isChecked()]))
        )
    window.setGeometry(20, 60, 300, 160)
    window.show()
    app.exec()
