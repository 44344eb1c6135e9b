"""What is cleaned without learning anything."""

import random
import re

import pytest

from textkin.text.cleaning import Cleaner, Kind
from textkin.text.cleaning.anchored import sub_near

MESSAGE = "The parcel came without the charger."
WRAPPED = {
    Kind.MARKUP: [
        "<p>{}</p>",
        "<html><head><title>Mail</title><style>p {{color: red}}</style></head><body>{}&nbsp;</body></html>",
        "<!--[if mso]><xml>96</xml><![endif]--><div dir=ltr><o:p></o:p>{}<br></div>",
        "&lt;p&gt;{}&lt;/p&gt;",
        "[b]{}[/b]",
        "[{}](https://shop.example/a)",
    ],
    Kind.QUOTES: [
        "RE: Fwd: {}",
        "The parcel came without...\n{}",
        "{}\n\nOn Fri, 12 Jun 2026 at 02:28, Ada <ada@shop.example> wrote:\n> We have your ticket.\n> Ada",
        "{}\n\nOn Fri, 12 Jun 2026 at 02:28, Ada <ada@shop.example>\nwrote:\nWe have your ticket.",
        "{} On Fri, 12 Jun 2026 at 02:28, Ada <ada@shop.example> wrote: > We have your ticket.",
        "On 3 May 2026, Ada wrote:\n> Was it complete?\n\n{}",
        "{}\r\n\r\n-----Original Message-----\r\nFrom: Ada\r\nSent: 3 May 2026 10:02\r\nTo: Sven\r\n\r\nIt has left.",
        "{}\n\nVon: Ada <ada@shop.example>\nGesendet: Montag\nAn: Sven\nBetreff: Paket\n\nEs ist unterwegs.",
        "{}\n\nLe 3 mai 2026 à 10:02, Ada a écrit :\nIl est parti.",
        "{}\n\n2026. máj. 3. 10:02 Ada <ada@shop.example>:\nElküldtük.",
        "---------- Forwarded message ---------\nFrom: Ada <ada@shop.example>\nDate: 3 May 2026\nTo: Sven\n\n{}",
        "<div>{}</div><blockquote>It has left.<br>Ada</blockquote>",
    ],
    Kind.GREETINGS: [
        "Hi Ada,\n\n{}\n\nKind regards,\nSven Bakori\nHead of Sales\n+44 20 7946 0008",
        "Dear Sir or Madam, {} Best wishes, Sven Bakori",
        "Sehr geehrte Damen und Herren,\n{}\nMit freundlichen Grüßen\nSven",
        "Szia Ada,\n\n{}\n\nÜdvözlettel,\nSven Bakori",
        "{}\n-- \nSven Bakori | Larkfield",
    ],
    Kind.LINKS: ["{} https://shop.example/a?b=1&c=2", "www.shop.example {}", "{} <sven.b+x@mail.example>"],
    Kind.PLACEHOLDERS: ["XXXX XX/XX/2019 {}", "{} [REDACTED]", "{{{{ first_name }}}} {} <PERSON>"],
    Kind.IDS: ["#10275 {}", "{} 3f2b8c1e-77aa-4c1d-9e0f-0123456789ab", "2026-05-03T10:02:11Z {} 48213377"],
}
UNTOUCHED = [
    "Is C# faster than C++ if x < 5 and y > 2?",
    "Convert List<String> to Map<K, V>",
    "How do I replace <br> with a line break inside a <div>?",
    "Why does `<b>bold</b> https://a.example` not render?",
    "R&D costs; AT&T &foo; a&b=2",
    "Update fails with 0x80070005, error 1234567 and ORA-00942",
    "Refund of 250000 or £1,234,567.89 on 2026-05-03",
    "What does @Override do?",
    "Hello Kitty mug arrived broken",
    "Dear me, what a mess",
    "Thanks to the update, nothing works",
    "Best, worst and average case of quicksort",
    "Size XXL is too small",
    "From: London\nTo: Paris\nDate: 3 May 2026\nThe train was cancelled.",
    "It is late. On 3 May at 10:02 the courier wrote: nobody was at home. But I was.",
    "It is late.\nOn 3 May 2026 the courier wrote:\nnobody was at home. But I was.",
    "The courier wrote:\nnobody was at home",
    "It fails:\n```\n> npm start\n--\nid = 123456789\n```",
    "It fails:\n>>> print(1234567)\nTraceback (most recent call last):\nValueError: 123456789",
    "> only a quotation",
    "https://shop.example/a",
    "Hello,",
    "12345678",
    "",
]


@pytest.mark.parametrize(("kind", "wrapping"), [(kind, one) for kind, many in WRAPPED.items() for one in many])
def test_a_wrapping_goes_and_is_counted(kind, wrapping):
    cleaned = Cleaner().clean([wrapping.format(MESSAGE)])
    assert cleaned.texts == [MESSAGE]
    assert cleaned.counts()[kind] == 1


@pytest.mark.parametrize("text", UNTOUCHED)
def test_meaning_stays_and_no_text_is_emptied(text):
    cleaned = Cleaner(removes_handles=True).clean([text])
    assert (cleaned.texts, cleaned.counts()) == ([text], {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>Why is List<String> empty if x < 5?</p>", "Why is List<String> empty if x < 5?"),
        ("<p>It fails:</p><pre>if (a &lt; 1234567)\n  go();</pre>", "It fails:\nif (a < 1234567)\n  go();"),
        ("Fish &amp;amp; chips &#163;5", "Fish & chips £5"),
        ("It broke.\nThanks,\nSven\nPS: the box was wet", "It broke.\nPS: the box was wet"),
        ("It broke.\nThanks!\nAlso, where is my refund?", "It broke.\nAlso, where is my refund?"),
        ("Broken lid\nHi Ada,\nIt cracked.", "Broken lid\nIt cracked."),
        ("> Which size?\nThe large one.\n> And colour?\nRed.", "The large one.\nRed."),
    ],
)
def test_the_words_around_a_cut_stay(text, expected):
    assert Cleaner()(text) == expected


def test_handles_go_only_where_the_file_is_full_of_them():
    questions = [f"What is {word} for?" for word in map(chr, range(0x4E00, 0x4E64))]
    assert Cleaner.learn([*questions, "@Nullable is ignored"])("@Nullable is ignored") == "@Nullable is ignored"
    assert Cleaner.learn([f"@larkfield {text}" for text in questions])("@other_shop my bag is lost") == "my bag is lost"


def test_anchored_substitution_equals_the_plain_one():
    rng, pattern = random.Random(0), re.compile(r"(?<![a-z])[a-z]{1,5}@[a-z]+")
    for _ in range(300):
        text = "".join(rng.choices("ab@ ", k=60))
        assert sub_near(re.compile("@"), pattern, str.upper, text, 5) == pattern.sub(lambda m: m[0].upper(), text)
