"""Takes the alerts that Apprise posts to a `json://` URL."""

from tests.standins.server import Server, route


class Chat(Server):
    secret = "made-up-chat-secret"

    def __init__(self):
        super().__init__()
        self.alerts = []
        self.address = f"{self.url.replace('http', 'json')}/{self.secret}"

    @route(f"/{secret}", "POST")
    def post(self, request):
        self.alerts.append(f"{request.body['title']}\n{request.body['message']}")
        return {}
