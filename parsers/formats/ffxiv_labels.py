"""What Gobchat, Chat 2 and XIVLogger call the public channels, in the game's four languages."""

from parsers.formats.ffxiv_chat import Channel

SPOKEN = "Say|Shout|Yell|Party|Alliance|Dire|Hurler|Crier|Équipe"
"""XIVLogger's, by which its logs are known."""

_LABELS: dict[Channel, str] = {
    "chat": "Say|Shout|Yell|Sagen|Schreien|Rufen|Dire|Hurler|Crier",
    "party": "Party|Cross-world Party|Alliance|Gruppe|Weltübergreifende Party|Allianz|Équipe"
    "|Équipe inter-monde|クロスワールドパーティー|アライアンス",
    "emote": "Emote|AnimatedEmote|Custom Emotes|Standard Emotes|Benutzerdefinierte Emotes"
    "|Emotes personnalisées|Emotes standards|エモート|カスタムエモート|標準のエモート",
}
PUBLIC = {label: channel for channel, labels in _LABELS.items() for label in labels.split("|")}
RANDOM = (
    "Random",
    "Random Number Messages",
    "Zufällige Zahlen Nachrichten",
    "Messages de nombres aléatoires",
)
