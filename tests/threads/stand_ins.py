"""Loopback stand-ins that serve stories as Discord and the forums would."""

from flask import redirect, request

from scripts import simulate_posts as posts
from tests.output.services.stand_ins import TOKEN, DiscordStandIn, DiscourseStandIn, StandIn


class Counting(StandIn):
    """Keeps the address of each GET, and the size of its answer."""

    def __init__(self, stories):
        self.stories, self.served = stories, []
        super().__init__()

    def routes(self, app):
        @app.after_request
        def count(response):
            if request.method == "GET" and not response.is_streamed:
                self.served.append((request.full_path, len(response.data)))
            return response


class Guild(Counting, DiscordStandIn):
    has_intent = True
    thread_id = None
    lost_answers = 0
    is_thread = False
    may_post = True

    def address(self, channel=2):
        return f"{self.root}/channels/1/{channel}"

    def routes(self, app):
        super().routes(app)

        @app.before_request
        def authorise():
            is_known = request.headers.get("Authorization") == f"Bot {TOKEN}"
            return None if is_known else ({"code": 0}, 401)

        @app.get("/api/v10/channels/<int:channel>")
        def about(channel):
            thread = {"type": 11, "thread_metadata": {"locked": self.is_locked}}
            found = thread if self.is_thread else {"type": 0}
            return found if channel in self.stories else ({"code": 10003}, 404)

        @app.get("/api/v10/channels/<int:channel>/messages")
        def messages(channel):
            after, limit = int(request.args["after"]), int(request.args["limit"])
            self.require(limit <= 100, "100 at a time")
            found = [post for post in self.stories[channel].posts if post.id > after][:limit]
            blank = {} if self.has_intent else {"content": ""}
            return [posts.discord_message(post) | blank for post in reversed(found)]

        @app.get("/api/v10/guilds/1/members/<int:user>")
        def member(user):
            users = (post.user for story in self.stories.values() for post in story.posts)
            return {"nick": next((it.nickname for it in users if it.id == user), None)}

        @app.post("/api/v10/channels/<int:channel>/messages")
        def post(channel):
            if not self.may_post:
                return {"code": 50013, "message": "Missing Permissions"}, 403
            self.require(self.body["enforce_nonce"], "a nonce")
            kept = self._keep("create_message", f"{channel}-{self.body['nonce']}")
            self.lost_answers -= 1
            return kept if self.lost_answers < 0 else ("", 504)

        @app.patch("/api/v10/channels/<int:channel>/messages/<message>")
        def edit(channel, message):
            return self._keep("update_message", message)


class Board(Counting):
    def __init__(self, forum, stories):
        self.forum = forum
        super().__init__(stories)

    def address(self, thread=9, page=1):
        return self.root + posts.forum_address(self.forum, page, thread)

    def routes(self, app):
        super().routes(app)

        @app.get("/topic/<int:thread>-races/")
        @app.get("/topic/<int:thread>-races/page/<int:page>/")
        @app.get("/threads/races.<int:thread>/")
        @app.get("/threads/races.<int:thread>/page-<int:page>")
        @app.get("/viewtopic.php")
        def thread_page(thread=None, page=None):
            thread = thread or request.args.get("t", type=int)
            page = page or request.args.get("start", 0, type=int) // posts.PER_PAGE + 1
            if thread not in self.stories:
                return "", 404
            written = self.stories[thread].posts
            if (page - 1) * posts.PER_PAGE >= len(written):
                return redirect(self.address(thread, page - 1))
            return posts.forum_page(self.forum, written, page, self.root, thread)


class Discourse(Counting, DiscourseStandIn):
    """What is posted to it appears in the topic, as the host's."""

    has_tail = True
    prefix, user = "", "Marshal"

    def address(self, topic=9):
        return f"{self.root}/t/races/{topic}/3"

    def routes(self, app):
        super().routes(app)

        @app.get("/t/<int:topic>.json")
        def whole(topic):
            written = self.stories[topic].posts
            return posts.discourse_topic(written[:20], written, topic)

        @app.get("/t/<int:topic>/posts.json")
        def some(topic):
            written, ids = self.stories[topic].posts, request.args.getlist("post_ids[]", int)
            self.require(len(ids) <= 20, "20 at a time")
            if self.has_tail and not ids:
                found = [post for post in written if post.number > int(request.args["post_number"])]
                return posts.discourse_topic(found[:20], topic=topic)
            return posts.discourse_topic([post for post in written if post.id in ids], topic=topic)

        DiscourseStandIn.routes(self, app)

    def _add(self, topic):
        return self.stories[topic].post(self.user, "").id

    def _post_ids(self, topic):
        return [post.id for post in self.stories[topic].posts]

    def _write(self, post_id, raw):
        from markdown_it import MarkdownIt

        post = next(p for story in self.stories.values() for p in story.posts if p.id == post_id)
        post.body, post.edited = MarkdownIt().enable("table").render(raw), post_id in self.messages
        return super()._write(post_id, raw)
