"""The objects of Discord's API, model-written from its reference."""

BOB, APPLICATION, GUILD, BOBS_ROLE = "900", "901", "800", "801"
NAMES = {BOB: "Bob", "11": "Olga", "12": "Gus", "13": "Sam", "14": "Another bot"}
_MEMBER = {"roles": [], "joined_at": "2024-01-01T00:00:00+00:00", "flags": 0}


def user(number):
    return {"id": number, "username": NAMES[number], "discriminator": "0", "avatar": None, "bot": number in (BOB, "14")}


def application(endpoint):
    about = {"id": APPLICATION, "name": "Bob", "description": "", "icon": None, "verify_key": "", "owner": user("11")}
    return about | {"bot_public": False, "bot_require_code_grant": False, "interactions_endpoint_url": endpoint}


def guild(permissions, channels, threads):
    roles = [
        {"id": GUILD, "name": "@everyone", "permissions": "0"},
        {"id": BOBS_ROLE, "name": "Bob", "tags": {"bot_id": BOB}, "permissions": str(permissions)},
    ]
    members = [_MEMBER | {"user": user(BOB), "roles": [BOBS_ROLE]}]
    about = {"id": GUILD, "name": "Home", "owner_id": "11", "unavailable": False}
    return about | {"roles": roles, "members": members, "channels": channels, "threads": threads}


def channel(chat, last=None):
    return {"id": chat, "type": 0, "name": "general", "position": 0, "last_message_id": last}


def thread(chat, parent, last):
    state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _MEMBER["joined_at"]}
    counts = {"message_count": 1, "member_count": 1}
    return channel(chat, last) | counts | {"type": 11, "parent_id": parent, "owner_id": "11", "thread_metadata": state}


def direct_chat(chat, person):
    return {"id": chat, "type": 1, "recipients": [user(person)]}


def message(number, chat, sender, content, **fields):
    empty = {"type": 0, "flags": 0, "attachments": [], "embeds": [], "mentions": [], "mention_roles": []}
    return {"id": number, "channel_id": chat, "author": user(sender), "content": content, **empty, **fields}


def in_guild(message):
    """Only the gateway says which server a message is in."""
    return message | {"guild_id": GUILD, "member": _MEMBER}


def press(number, sender, message, custom_id, *, direct):
    chat = message["channel_id"]
    if direct:
        place = {"user": user(sender), "channel": direct_chat(chat, sender)}
    else:
        place = {"guild_id": GUILD, "member": _MEMBER | {"user": user(sender)}, "channel": channel(chat)}
    return place | {
        "id": number,
        "type": 3,
        "application_id": APPLICATION,
        "token": f"press-{number}",
        "version": 1,
        "attachment_size_limit": 10 << 20,
        "channel_id": chat,
        "message": message,
        "data": {"component_type": 2, "custom_id": custom_id},
    }
