import json
import stat
import subprocess
import uuid
from pathlib import Path

import pytest
from sqlalchemy import select

from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.minecraft.game import registry, versions
from bobcrew.workshops.minecraft.placement.orders import Server
from bobcrew.workshops.minecraft.placement.player import installing, joined, login, refusals
from bobcrew.workshops.minecraft.placement.world import Disconnected, Rejected
from support import tools

SERVER = Server(connection="player", host="127.0.0.1", port=9, key="nowhere")
PROTOCOL = """
const load = require('module').createRequire(process.argv[1] + '/package.json')
const data = load('minecraft-data')
const uncounted = block => block.states.filter(it => it.type === 'int' && !it.values).map(it => [block.name, it.name])
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(([name, spoken]) => [
  data.versionsByMinecraftVersion.pc[name].version === data(spoken).version.version,
  data(spoken).blocksArray.flatMap(uncounted)])))
"""
STAND_INS = {
    "minecraft-protocol": """
        exports.defaultVersion = 'any'
        exports.ping = async () => ({ version: { name: 'Paper 1.21.7', protocol: 772 } })
    """,
    "minecraft-data": """
        exports.versionsByMinecraftVersion = { pc: { any: {} } }
        exports.postNettyVersionsByProtocolVersion = { pc: {} }
    """,
    "mineflayer": """
        const { EventEmitter } = require('events')
        exports.createBot = ({ auth, version, profilesFolder, onMsaCode }) => {
          const bot = Object.assign(new EventEmitter(), { _client: Object.assign(new EventEmitter(), { end () {} }) })
          require('fs').writeFileSync(profilesFolder + '/token.json', `${auth} ${version}`)
          console.log('a library that prints')
          onMsaCode({ user_code: 'AB12', device_code: 'SECRET', verification_uri: 'https://x.test', expires_in: 900 })
          setTimeout(() => bot.emit('error', new Error('does the account own minecraft?')), 10)
          return bot
        }
    """,
}
SENT = """
const load = require('module').createRequire(process.argv[1] + '/package.json')
const version = '1.21.8'
const [writer, reader] = ['createSerializer', 'createDeserializer'].map((make, isServer) =>
  load('minecraft-protocol')[make]({ version, state: 'play', isServer }))
const sent = []
const client = Object.assign(new (require('events'))(), {
  version, state: 'configuration', profileKeys: {}, _session: {},
  write: (name, params) => sent.push(reader.parsePacketBuffer(writer.createPacketBuffer({ name, params })).data.params)
})
const bot = Object.assign(new (require('events'))(), { _client: client, ...load('minecraft-data')(version) })
require(process.argv[2])(client)
load('mineflayer/lib/plugins/resource_pack')(bot)
load('minecraft-protocol/src/client/chat')(client, {})
client.signMessage = () => Buffer.alloc(256)
client.emit('add_resource_pack', { uuid: process.argv[3] })
const node = (name, children, more) => ({ children, extraNodeData: { name, ...more } })
const words = node('words', [], { parser: 'minecraft:message' })
const nodes = [{ children: [1, 4] }, node('msg', [2]), node('to', [3]), words]
client.emit('declare_commands', { rootIndex: 0, nodes: [...nodes, { ...node('minecraft:msg', []), redirectNode: 1 }] })
client._signedChat('/minecraft:msg Alice hello')
client._signedChat('hello')
console.log(JSON.stringify(sent, (_, value) => typeof value === 'bigint' ? 0 : value))
"""


def join(home, server):
    with joined(home, server, version=None, check=lambda: None):
        pass


@pytest.mark.parametrize(
    ("name", "of_protocol", "saved", "expected"),
    [
        ("1.20", ["1.20.1", "1.20"], None, "1.20"),
        ("Paper 1.20.4", ["26.1"], "1.19", "1.20.4"),
        ("My server", ["1.20.1", "1.20-rc1", "1.20"], None, "1.20 1.20.1"),
        ("My server", ["1.20.1", "1.20"], "1.20", "1.20"),
        ("Velocity 1.7.2-1.21.4", ["1.21.4"], "1.20.1", "1.20.1"),
        ("", [], "1.20.1", "1.20.1"),
        ("1.16.4", ["1.16.5", "1.16.4"], None, "1.16.5"),
        ("1.16.3", ["1.16.3"], "1.20.1", ""),
    ],
)
def test_the_version_is_the_servers_own_word_and_else_the_saved_one(name, of_protocol, saved, expected):
    assert [version.name for version in login.releases(name, of_protocol, saved)] == expected.split()


@pytest.mark.slow
def test_mineflayer_has_each_releases_protocol_and_counts_properties_as_the_game_does():
    releases = [version for version in versions.every() if version < versions.named("26.2")]
    asked = json.dumps([[it.name, login.SPOKEN_AS.get(it.name, it.name)] for it in releases])
    told = json.loads(subprocess.check_output(["node", "-e", PROTOCOL, tools.need("minecraft"), asked]))
    for release, (same, from_zero) in zip(releases, told, strict=True):
        assert same, release
        assert all("0" in registry.states(name, release)[key] for name, key in from_zero), release


@pytest.mark.slow
def test_the_packets_that_mineflayer_gets_wrong_are_mended():
    """With its own code for each, as flying-squid has neither resource packs nor signed chat."""
    pack, patches = str(uuid.UUID(int=2**100 + 7)), Path(login.__file__).with_name("patches.cjs")
    sent = subprocess.check_output(["node", "-e", SENT, tools.need("minecraft"), patches, pack])
    accepted, loaded, whisper, chat = json.loads(sent)
    assert (accepted["uuid"], loaded["uuid"]) == (pack, pack)
    assert [signed["argumentName"] for signed in whisper["argumentSignatures"]] == ["words"]
    assert (whisper["checksum"], chat["checksum"]) == (0, 0)


@pytest.mark.parametrize(
    ("reason", "kind", "advice"),
    [
        ("You are not white-listed on this server!", Rejected, "/whitelist add Bob"),
        ("You are not whitelisted on this server!", Rejected, "/whitelist add Bob"),
        ("You are banned from this server.\nReason: not on the whitelist", Rejected, "/pardon Bob"),
        ("Failed to verify username!", Rejected, "Microsoft account"),
        ("Incompatible client! Please use 1.21.4", Rejected, "`version`"),
        ("Outdated server! I'm still on 1.20.1", Rejected, "`version`"),
        ("You logged in from another location", Rejected, "another account"),
        ("You are already connected", Rejected, "another account"),
        ("Server closed", Disconnected, "Try again"),
        ("The server is full!", Disconnected, "Try again"),
        ("Connection throttled! Please wait before reconnecting.\x1b[2J", Disconnected, "Try again"),
    ],
)
def test_a_kick_gives_its_cause_and_the_next_step(reason, kind, advice):
    error = refusals.kicked(SERVER, "Bob", reason)
    assert type(error) is kind
    assert reason[:12] in str(error)
    assert advice in str(error)
    assert str(error).isprintable()


@pytest.mark.parametrize("account", ["Bob 0 0 0", "@a", "x" * 17, "Bob\n"])
def test_an_account_that_is_no_name_is_refused(home, account):
    with pytest.raises(BadInput, match="not a player's name"):
        join(home, SERVER.model_copy(update={"account": account}))


@pytest.mark.slow
def test_a_microsoft_login_shows_its_code_and_keeps_its_tokens_private(bob, home, caplog):
    """Against a stand-in for mineflayer, as no test may reach Microsoft."""
    for name, code in STAND_INS.items():
        (package := installing.folder_in(home.path) / "node_modules" / name).mkdir(parents=True)
        (package / "index.js").write_text(code)
    with pytest.raises(Rejected, match=r"could not sign in to Microsoft as me@x\.test: does the account own"):
        join(home, SERVER.model_copy(update={"login": "microsoft", "account": "me@x.test"}))
    words = "To sign the bot in as me@x.test, open https://x.test and enter AB12."
    assert caplog.messages == [words]
    account = "--player", "127.0.0.1:9", "--login", "microsoft", "--account", "me@x.test"
    bob("mc", "build", "a cube", "--at", "0,5,0", *account, code=1)
    with home.store.read() as session:
        assert words in session.scalars(select(Progress.text)).all()
    token = home.path / "minecraft" / "accounts" / "token.json"
    assert token.read_text() == "microsoft 1.21.8"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (token, token.parent)] == [0o600, 0o700]


@pytest.mark.slow
def test_a_damaged_install_says_how_to_mend_it(home):
    installing.folder_in(home.path).mkdir(parents=True)
    with pytest.raises(BobError, match=r"Delete \S+mineflayer-4.39.0"):
        join(home, SERVER)
