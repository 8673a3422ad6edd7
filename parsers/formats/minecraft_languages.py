"""What a Minecraft client prints for a roll and for a whisper, in the commonest languages.

They are the game's `commands.random.roll` and `commands.message.display`, old wordings included.
The whispers are loose enough to take a plugin's wording too.
"""

ROLLS = (
    "{name} hat {value} gewürfelt (zwischen {low} und {sides} einschließlich)",  # German
    "{name} hot {value} gwürflt (zwischn {low} und {sides} inklusive)",
    "{name} a obtenu {value} (entre {low} et {sides})",  # French
    "{name} a obtenu un {value} (entre {low} et {sides})",
    "{name} ha sacado {value} (entre {low} y {sides})",  # Spanish
    "{name} sacó {value} (entre {low} y {sides})",
    "{name} sacó un {value} (entre {low} y {sides})",
    "{name} obteve um {value} (entre {low} e {sides})",  # Portuguese
    "{name} ha estratto {value} (tra {low} e {sides})",  # Italian
    "{name} wierp {value} (tussen {low} en {sides})",  # Dutch
    "{name} slog {value} (mellan {low} och {sides})",  # Swedish
    "{name} rullede {value} (fra {low} til {sides})",  # Danish
    "{name} slo {value} (mellom {low} og {sides})",  # Norwegian
    "{name} pyöritti luvun {value} (väliltä {low}–{sides})",  # Finnish
    "Gracz {name} wylosował liczbę {value} (z przedziału {low}–{sides})",  # Polish
    "Hráč {name} hodil {value} (mezi {low} a {sides})",  # Czech
    "Hráč {name} náhodne vygeneroval číslo {value} spomedzi {low} a {sides}",  # Slovak
    "{name} sorsolva {value} ({low} és {sides} közt)",  # Hungarian
    "{name} a dat {value} (între {low} și {sides})",  # Romanian
    "{name}, {value} yuvarladı ({low} ile {sides} arasında)",  # Turkish
    "У {name} выпало {value} (между {low} и {sides})",  # Russian
    "{name} выпало {value} (между {low} и {sides})",
    "У {name} випало {value} (від {low} до {sides})",  # Ukrainian
    "{name}は{value}を引きました（値の範囲は{low}から{sides}）",  # Japanese
    "{name}이(가) {value}을(를) 뽑았습니다 ({low}과(와) {sides} 사이)",  # Korean
    "{name}掷出了{value}（从{low}到{sides}）",  # Chinese
    "{name} 擲出了 {value}（在 {low} 和 {sides} 之間）",
    "{name} 擲出 {value}（於 {low} 至 {sides}）",
    "{name} đã chọn ngẫu nhiên {value} (từ {low} đến {sides})",  # Vietnamese
    "{name} สุ่มได้ {value} (จาก {low} ถึง {sides})",  # Thai
    "{name} mendapat angka {value} (antara {low} dan {sides})",  # Indonesian
)

WHISPERS = (
    r"whisper(?:s|ed)(?: to .+)?|(?:tells|messages) you|You (?:whisper|tell) .+",  # English
    r"shouts at ya|Ya shout at .+",
    r"flüs\w+(?: .+)?",  # German
    r"(?:vous|te) (?:chuchote|murmure)|Vous (?:chuchotez|murmurez) à .+",  # French
    r"te (?:ha )?susurr\w+|(?:Le (?:has )?s|S)usurr\w+ a .+",  # Spanish
    r"sussurr(?:a|ou)(?:-te| para .+)|Sussurraste para .+",  # Portuguese
    r"ti (?:ha sussurrato|sussurra)|Hai sussurrato a .+",  # Italian
    r"fluistert naar .+",  # Dutch
    r"(?:viskar till|hvisker til) .+",  # Swedish, Danish and Norwegian
    r"kuiskasi sinulle|Kuiskasit pelaajalle .+",  # Finnish
    r"szepcze do ciebie|Szepczesz do .+",  # Polish
    r"ti pošeptal|pošeptáno|ti šepká|šepkáš",  # Czech and Slovak
    r"suttog neked|Suttogsz .+",  # Hungarian
    r"îți șoptește|Îi șoptești lui .+",  # Romanian
    r"fısıld\w+",  # Turkish
    r"шепчет вам|Вы прошептали .+|шепоче (?:до вас|вам)|Ви шепочете .+",  # Russian and Ukrainian
    r"ви прошепна|Прошепнахте на .+|ψιθυρίζει|Ψιθυρίζε\w+ .+",  # Bulgarian and Greek
    r"にささや(?:かれ|き)ました|귓속말\w*",  # Japanese and Korean
    r"悄悄地?[对對].+[说說]|對.+[説話]",  # Chinese
    r"(?:nói|thì) thầm (?:với|tới) .+",  # Vietnamese
    r"(?:กระซิบถึง|ส่งข้อความส่วนตัวหา).+|berbisik kepada .+",  # Thai and Indonesian
    r"يهمس لك|انت همست الى .+|לוחש לך|לחשת ל .+",  # Arabic and Hebrew
)
"""Patterns for the words before a whisper's colon, whichever way it goes."""
