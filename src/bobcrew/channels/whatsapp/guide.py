"""What `bob channel add whatsapp` says and asks."""

from bobcrew.channels.catalog import Ask, Guide
from bobcrew.runtime.channel_settings.whatsapp import WhatsApp

GUIDE = Guide(
    before=(
        "At https://developers.facebook.com/apps, create an app with WhatsApp and give it a phone number. In the "
        "business's settings, add a system user, and generate a token for it with the permissions "
        "whatsapp_business_messaging and whatsapp_business_management. The token on the app's API Setup page expires "
        "within a day."
    ),
    asks=(
        Ask(setting="token", question="The access token"),
        Ask(setting="phone_id", question="The Phone number ID (WhatsApp > API Setup)"),
        Ask(setting="app_secret", question="The app secret (App settings > Basic)"),
        Ask(setting="verify_token", question="A verify token: any password, which you will also give to Meta"),
        Ask(setting="template", question="An approved template that asks a person to write to Bob", required=False),
    ),
    after=(
        f"Point an HTTPS tunnel at the webhook, which is http://127.0.0.1:{WhatsApp().port} unless you set "
        "whatsapp.port. While Bob is serving, open WhatsApp > Configuration in the app, give the tunnel's address as "
        "the callback URL, with your verify token, and subscribe to `messages`."
    ),
)
