"""The home worlds that Final Fantasy XIV glues to a visitor's surname."""

WORLDS = frozenset(
    """
    Adamantoise Aegis Alexander Alpha Anima Asura Atomos Bahamut Balmung Behemoth Belias Bismarck
    Brynhildr Cactuar Carbuncle Cerberus Chocobo Coeurl Cuchulainn Diabolos Durandal Excalibur
    Exodus Faerie Famfrit Fenrir Garuda Gilgamesh Goblin Golem Gungnir Hades Halicarnassus Hyperion
    Ifrit Ixion Jenova Kraken Kujata Lamia Leviathan Lich Louisoix Maduin Malboro Mandragora
    Marilith Masamune Mateus Midgardsormr Moogle Odin Omega Pandaemonium Phantom Phoenix Rafflesia
    Ragnarok Raiden Ramuh Ravana Ridill Sagittarius Sargatanas Sephirot Seraph Shinryu Shiva Siren
    Sophia Spriggan Tiamat Titan Tonberry Twintania Typhon Ultima Ultros Unicorn Valefor Yojimbo
    Zalera Zeromus Zodiark Zurvan
    """.split()
)
