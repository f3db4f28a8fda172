"""A little real English, and a dictionary that lacks the computer's mouse, an idiom, a name and a headword."""

from itertools import product

DICTIONARY = """\
sense\tword\tpos\tgloss
mouse.animal\tmouse\tn\ta small rodent with a pointed snout and a long thin tail
rat.1\trat\tn\ta rodent like a large mouse
keyboard.1\tkeyboard\tn\ta device with keys for typing on a computer
cat.1\tcat\tn\ta small feline that is kept as a pet
bucket.1\tbucket\tn\ta round open container with a handle, for carrying water
hand.1\thand\tn\tthe end of the arm, with the fingers
screen.1\tscreen\tn\tthe surface on which a computer displays pictures
colour.1\tcolour\tn\tthe look that light gives a thing, such as red or blue
"""


def sentences(starts, ends):
    return [f"{start} {end}." for start, end in product(starts.split("|"), ends.split("|"))]


ANIMAL = sentences(
    "The cat caught a mouse|A little grey mouse ran away|Two mice nibbled the cheese|An owl ate the mouse",
    "in the barn|during the night|behind the old stove|near its hole|while the rat slept|in the field",
)
DEVICE = sentences(
    "Click the icon with your mouse|Move the mouse to drag the cursor|Plug the wireless mouse into the computer"
    "|Use the mouse and the keyboard",
    "on the screen|to open the file|and select the menu|in the new window|before you log in|to scroll down",
)
OTHERS = [
    *sentences("She filled the bucket|He carried a bucket of water", "at the well|for the horse|in the yard"),
    *sentences(
        "Prices, on the other hand, rose|He, on the other hand, agreed", "last year|at once|in May|again"
    ),
    *sentences("We saw Senator Baker|They voted for James Baker", "on Monday|in Texas|last year|at noon"),
    *sentences(
        "The trackpad replaces the keyboard|Tap the trackpad twice", "on this laptop|to zoom|here|at work"
    ),
    *sentences("She chose a dark colur|Its colur is red", "for the wall|this year|in the photo|by day"),
]
GIVEN = {"lang": "en", "min_uses": 5}


def written(folder):
    """The dictionary, a text with only the animal, and one with everything."""
    texts = {"dictionary.tsv": DICTIONARY, "old.txt": ANIMAL + OTHERS, "new.txt": ANIMAL + DEVICE + OTHERS}
    for name, text in texts.items():
        (folder / name).write_text(text if isinstance(text, str) else "\n".join(text))
    return folder
