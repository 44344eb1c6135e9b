"""Ways in which exports wrap a message. All are model-written, with invented names.

Each takes the message and a random generator.
"""

import textwrap

FIRST = "Ada Bruno Chiara Dmitri Elif Farid Greta Hiro Imani Joao Kavya Lars Mirela Nils Oona Pavel Rosa Sven Tariq Uma"
SYLLABLES = "ba ko ri mel dun sa vik tor len ga mo zi har pe lu nov"


def first(r):
    return r.choice(FIRST.split())


def name(r):
    return f"{first(r)} {''.join(r.choices(SYLLABLES.split(), k=3)).title()}"


def name_in(r, letters, length):
    return "".join(r.choices(letters, k=length))


def address(r):
    return f"{name(r).lower().replace(' ', '.')}@mail.example"


def number(r, digits=5):
    return r.randrange(10 ** (digits - 1), 10**digits)


def clock(r):
    return f"{r.randrange(24):02}:{r.randrange(60):02}"


def date(r):
    day = r.choice(["Monday", "Tuesday", "Thursday", "Friday"])
    return f"{day}, {r.randint(1, 28)} {r.choice(['March', 'April', 'June', 'October'])} 2026"


def maybe(r, share, *texts):
    return r.choice(texts) if r.random() < share else ""


def lines(*parts):
    return "\n".join(filter(None, parts))


DISCLAIMERS = (
    "The contents of this message are private and may be legally privileged. Anyone who receives it by mistake must "
    "tell the sender at once and destroy every copy.",
    "Larkfield Ltd accepts no liability for damage caused by viruses in this transmission. Registered office: 4 Quay "
    "Street, Leeds.",
    "We work flexibly, so there is no need to answer outside your own working hours.",
)


def outlook(message, r):
    quoted = (
        f"________________________________\n"
        f"From: Support <help@larkfield.example>\nSent: {date(r)} {clock(r)}\n"
        f"To: {name(r)}\nSubject: Case {number(r)}\n\nWe have opened a case and an adviser will be in touch."
    )
    signature = (
        f"{name(r)}\n{r.choice(['Head of Sales', 'Office Manager', 'Buyer'])}\nT: 0113 {number(r, 3)} {number(r, 4)}"
    )
    return lines(
        maybe(r, 0.3, "CAUTION: This email came from outside the organisation. Do not click on doubtful links."),
        maybe(r, 0.7, f"Hello {first(r)},", "Morning all,", "Dear Sir or Madam,"),
        message,
        maybe(r, 0.7, f"Kind regards\n{signature}", f"Speak soon,\n{signature}"),
        maybe(r, 0.2, "Get Outlook for Android"),
        maybe(r, 0.5, *DISCLAIMERS),
        maybe(r, 0.4, quoted),
    )


def flattened_mail(message, r):
    return " ".join(outlook(message, r).split())


def html_mail(message, r):
    quote = (
        f'<div class="gmail_quote"><div>On {date(r)} at {clock(r)} {name(r)} &lt;{address(r)}&gt; wrote:</div>'
        "<blockquote>Could you tell us a little more?<br>Our team is here to help.</blockquote></div>"
    )
    return (
        f"<html><head><style>p {{margin: 0}}</style></head><body><!--[if mso]>wide<![endif]-->"
        f"<div dir=ltr>{message}</div>"
        f"<table><tr><td><b>{name(r)}</b></td><td><img src='cid:{number(r)}'></td></tr></table>"
        f"{maybe(r, 0.5, *(f'<p><small>{text}</small></p>' for text in DISCLAIMERS))}{maybe(r, 0.5, quote)}"
        "</body></html>"
    )


def chat(message, r):
    agent, visitor = first(r), r.choice([name(r), f"Visitor {number(r)}"])
    welcome = r.choice([f"Hi, you are chatting with {agent}. What can I do for you?", "Welcome back! How may I help?"])
    return lines(
        f"Chat started on {date(r)}",
        f"[{clock(r)}] *** {agent} joined the chat ***",
        f"[{clock(r)}] {agent}: {welcome}",
        f"[{clock(r)}] {visitor}: {message}",
        f"[{clock(r)}] {agent}: " + r.choice(["One moment while I look into that.", "Let me check this for you."]),
        maybe(
            r, 0.5, f"[{clock(r)}] {agent}: Is there anything else you need today?\n[{clock(r)}] {visitor}: no thanks"
        ),
        maybe(r, 0.4, f"Please rate this conversation at https://rate.example/{number(r)}"),
    )


def web_form(message, r):
    return lines(
        r.choice(["New submission from the contact form", "You have received an enquiry through the website"]),
        f"Name: {name(r)}\nEmail: {address(r)}\nPhone: 07{number(r, 3)} {number(r, 6)}",
        f"Country: {r.choice(['Ireland', 'Portugal', 'New Zealand', 'Norway'])}",
        f"Message: {message}",
        f"Newsletter: {r.choice(['yes', 'no'])}",
        maybe(r, 0.6, "I agree that my details may be stored in order to answer my request."),
        f"Browser: {r.choice(['Firefox 140 on Linux', 'Safari 19 on iPhone', 'Chrome 141 on Windows'])}",
    )


def ticket_system(message, r):
    return lines(
        "##- Please type your reply above this line -##",
        f"Request INC{number(r, 7)} was updated by {name(r)} on {date(r)}.",
        f"Priority: {r.choice(['Low', 'Normal', 'High'])} | Status: {r.choice(['Open', 'On hold'])} | Owner: {name(r)}",
        message,
        maybe(r, 0.6, f"This request will close by itself in {r.randint(2, 9)} days unless {first(r)} hears from you."),
    )


def same_line(message, r, share=0.9):
    footer = maybe(
        r,
        share,
        f"Posted by {name(r)} through the Larkfield community app, version {r.randint(2, 9)}.{r.randrange(20)}",
        f"{number(r, 2)} people found this helpful. Report abuse or share with a friend",
        "Download our free app to follow this conversation wherever you are",
    )
    return f"{message} {footer}".strip()


def rare_footer(message, r):
    return same_line(message, r, 0.05)


def lower_case(message, r):
    opening = maybe(r, 0.6, "this call may be recorded for training and quality purposes")
    closing = maybe(r, 0.6, f"thank you for calling larkfield your reference is {number(r)} goodbye")
    return f"{opening} {message} {closing}".strip()


def subject_and_body(message, r):
    subject = r.choice(["Urgent", "Enquiry", "(no subject)", f"Re: [Case {number(r)}] Follow-up", "Please advise"])
    return lines(subject, outlook(message, r))


def german_mail(message, r):
    return lines(
        maybe(r, 0.8, "Sehr geehrte Damen und Herren,", f"Moin {first(r)},", "Servus,"),
        message,
        maybe(r, 0.8, f"Mit freundlichen Grüßen\n{name(r)}", f"Schönen Tag noch\n{name(r)}"),
        maybe(r, 0.3, "Von meinem Telefon gesendet"),
        maybe(r, 0.5, f"Sitz: Kassel, Amtsgericht Kassel HRB {number(r)}, Geschäftsführung: {name(r)}"),
        maybe(r, 0.4, f"Am 3.4.2026 um {clock(r)} schrieb {name(r)}:\n> Wir melden uns so bald wie möglich."),
    )


def chinese_service(message, r):
    agent = name_in(r, "王李张刘陈杨黄赵周吴芳娜敏静丽强磊军洋勇", 3)
    opening = maybe(r, 0.7, f"您好，客服{agent}很高兴为您服务。", f"【工单{number(r)}】用户通过手机应用提交：")
    closing = maybe(
        r, 0.7, "本邮件含有保密信息，仅限收件人使用。如误收请立即删除。", "感谢您的咨询，请对本次服务作出评价"
    )
    return opening + message + closing


def arabic_mail(message, r):
    sender = " ".join(name_in(r, "سلمنورحكدعب", 4) for _ in range(2))
    return lines(
        maybe(r, 0.7, "السلام عليكم ورحمة الله", "تحية طيبة وبعد،"),
        message,
        maybe(r, 0.7, f"مع خالص التحية\n{sender}"),
        maybe(r, 0.5, f"تم تسجيل طلبكم برقم {number(r)} وسيتم الرد عليكم في أقرب وقت ممكن."),
    )


def voicemail(message, r):
    return (
        f"You have a new voice message from {name(r)} (+44 7700 {number(r, 6)}), {r.randint(5, 90)} seconds long. "
        f'Transcript: "{message}" '
        + maybe(r, 0.7, "Transcripts are made automatically and can contain mistakes.", "To listen, dial 121.")
    )


def shop_review(message, r):
    return (
        f"{r.randint(1, 5)}.0 out of 5 stars · Reviewed in {r.choice(['Canada', 'India', 'the United Kingdom'])} on "
        f"{date(r)} · {maybe(r, 0.6, 'Verified Purchase · ')}{message} "
        + maybe(r, 0.4, f"Response from the owner: Dear {first(r)}, we value your feedback and have passed it on.")
    )


def bot_on_one_line(message, r):
    return (
        f"bot: hello {first(r).lower()}, i am the virtual assistant / "
        f"user: {r.choice(['hi', 'hello', 'human please'])} / "
        f"bot: please describe your problem in a few words / user: {message} / bot: "
        + r.choice([f"transferring you, you are number {r.randint(1, 30)} in the queue", "all our advisers are busy"])
    )


def hard_wrapped(message, r):
    width = r.randint(50, 78)
    parts = [message, f"Ta,\n{first(r)}", maybe(r, 0.8, *DISCLAIMERS)]
    return "\n\n".join(textwrap.fill(part, width, replace_whitespace=False) for part in parts)


def forwarded(message, r):
    return lines(
        maybe(r, 0.6, "FYI", "Can someone pick this up?", "See below, thanks"),
        f"---------- Forwarded message ---------\nFrom: {name(r)} <{address(r)}>\nDate: {date(r)} at {clock(r)}",
        f"Subject: Enquiry\nTo: <{address(r)}>\n",
        message,
        maybe(r, 0.5, *DISCLAIMERS),
    )


def chasing_reply(message, r):
    if r.random() < 0.7:
        return lines(message, maybe(r, 0.5, *DISCLAIMERS))
    nudge = r.choice(["Any news on this?", "Just following up.", "Still waiting for an answer."])
    return f"{nudge}\n\nOn {date(r)} at {clock(r)}, {name(r)} <{address(r)}> wrote:\n> {message}"


def issue_template(message, r):
    return lines(
        "<!-- Please fill in every section -->\n### What happened?",
        message,
        "### Steps to reproduce\n_No response_\n### Checklist",
        f"- [{r.choice('x ')}] I have searched the existing reports\n- [x] I am using the latest version",
        f"### Version\n{r.randint(1, 4)}.{r.randrange(12)}.{r.randrange(9)}",
    )


def japanese_mail(message, r):
    sender = name_in(r, "佐藤鈴木高橋田中伊渡辺山本村小林加", 2)
    return lines(
        maybe(r, 0.8, f"いつもお世話になっております。{sender}と申します。", "サポートご担当者様"),
        message,
        maybe(r, 0.8, "お手数ですが、ご確認のほどよろしくお願いいたします。"),
        maybe(r, 0.5, f"━━━━━━━━━━\n株式会社ラークフィールド 営業部 {sender}\n電話：03-{number(r, 4)}-{number(r, 4)}"),
    )


def russian_form(message, r):
    sender = " ".join(name_in(r, "аверномиклст", 6).title() for _ in range(2))
    closing = maybe(r, 0.6, "Это письмо создано автоматически, отвечать на него не нужно.")
    return f"Обращение № {number(r)} от пользователя {sender}. Текст обращения: {message} {closing}"


def thai_footer(message, r):
    footer = f"ขอบคุณที่ติดต่อเรา หมายเลขอ้างอิงของคุณคือ {number(r)} เจ้าหน้าที่จะตอบกลับโดยเร็วที่สุด"
    return f"{message} {maybe(r, 0.7, footer, 'ติดตามข่าวสารเพิ่มเติมได้ที่เว็บไซต์ของเรา')}"


def many_channels(message, r):
    return r.choice([outlook, chat, web_form, voicemail, shop_review, german_mail, rare_footer])(message, r)


def call_notes(message, r):
    opening = r.choice(["Customer rang and said:", "Cust called in.", "Inbound call, security questions passed."])
    closing = r.choice(["Advised as per process.", "Escalated to tier 2.", f"Callback booked for {clock(r)}."])
    return f"{r.randint(1, 28):02}/04/2026 {clock(r)} ({first(r)[0]}{first(r)[0]}) {opening} {message} {closing}"


def messenger(message, r):
    day, customer = f"{r.randint(1, 28)}/05/26", f"+351 9{number(r, 2)} {number(r, 3)} {number(r, 3)}"
    return lines(
        f"{day}, {clock(r)} - Messages and calls are encrypted from end to end. Tap to learn more.",
        maybe(r, 0.5, f"{day}, {clock(r)} - {customer}: {r.choice(['hey', 'good morning', '<Media omitted>'])}"),
        f"{day}, {clock(r)} - {customer}: {message}",
        maybe(
            r, 0.7, f"{day}, {clock(r)} - Larkfield: Thanks for your message! We are away until {r.randint(7, 9)}am."
        ),
    )


def key_values(message, r):
    source, plan = r.choice(["ios", "android", "web"]), r.choice(["free", "plus", "business"])
    return (
        f'{{"source": "{source}", "plan": "{plan}", "user": "u{number(r)}", "comment": "{message}", "consent": true}}'
    )


def polite_prose(message, r):
    opening = maybe(
        r, 0.7, "I hope this finds you well.", f"My name is {name(r)} and I have been a customer for years."
    )
    closing = maybe(r, 0.7, "I look forward to hearing from you.", f"You can reach me on 07{number(r, 9)} after five.")
    return f"{opening} {message} {closing}".strip()


def many_footers(message, r):
    firm = "".join(r.choices(SYLLABLES.split(), k=2)).title()
    town = r.choice(["Leeds", "Cork", "Perth", "Milton Keynes", "St Albans"])
    return lines(
        message,
        f"{name(r)} | {r.choice(['Director', 'Senior Analyst', 'Partner'])} | {firm} Ltd",
        f"{r.randint(1, 99)} {firm} Road, {town} | www.{firm.lower()}.example",
        maybe(
            r, 0.7, f"{firm} Ltd is registered in England under number {number(r, 7)}. Views are not those of {firm}."
        ),
    )


def spanish_portal(message, r):
    return (
        f"Estimado equipo de atención: {message} Quedo a la espera de su respuesta. {name(r)}, DNI {number(r, 8)}K. "
        + maybe(r, 0.6, "Sus datos serán tratados conforme a la normativa vigente y no se cederán a terceros.")
    )


def hindi_korean(message, r):
    hindi = f"नमस्ते, मेरा नाम {name_in(r, 'कमलरनसवप', 4)} है। {message} कृपया जल्द से जल्द सहायता करें। धन्यवाद"
    korean = (
        f"안녕하세요. {name_in(r, '김이박최민서준지현우', 3)} 고객입니다. {message} 빠른 답변 부탁드립니다. 감사합니다."
    )
    return r.choice([hindi, korean, message])


WRAPPINGS = [
    *(outlook, flattened_mail, html_mail, chat, web_form, ticket_system, same_line, rare_footer, lower_case),
    *(subject_and_body, german_mail, chinese_service, arabic_mail, voicemail, shop_review, bot_on_one_line),
    *(hard_wrapped, forwarded, chasing_reply, issue_template, japanese_mail, russian_form, thai_footer, many_channels),
    *(call_notes, messenger, key_values, polite_prose, many_footers, spanish_portal, hindi_korean),
]
