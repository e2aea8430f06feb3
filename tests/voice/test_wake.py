import subprocess
import sys

PROGRAM = """
import sys
from voice.wake import WakeWord, pretrained
WakeWord(pretrained()["alexa"], 0.5)
print("sklearn" in sys.modules)
"""


def test_listening_for_the_wake_word_loads_no_training_library():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "False"
