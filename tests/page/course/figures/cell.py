import matplotlib.pyplot as plt

from lessonkit.api import interact

NAMES = [f"the group numbered {number}" for number in range(5)]


@interact(lines=(1, 3), group=NAMES, only=[5])
def show(lines=1, group=NAMES[0], only=5):
    plt.plot([0, lines, NAMES.index(group)])
    for line in range(lines):
        print(" " * line + f"<line>  {line}")
