"""Faults that are aimed by what the sandbox's request log shows."""

import json
import random
import re
from collections import Counter

_DRAWN_BY_A_RUN = re.compile(r'(ClientToken|ClientRequestToken|SecretString|password)": "(\\.|[^"\\])*"|salt.*')
_ID_IN_PATH = re.compile(r"(?<=/)[0-9a-z]{27,32}\b|(?<=/dns_domains/).+")
_LEASE = re.compile(r"/lease/(\d+)$")
NOISES = ("throttle", "500", "503", "reset", "html")


def action_of(request):
    """The same for every call of one kind, whatever ids its path holds."""
    return f"{request.service} {_ID_IN_PATH.sub('{}', request.action)}"


class Writes:
    """Tells a write from one that is sent again, also by a later run. A lease's writes count once for each kind."""

    def __init__(self):
        self._newest_lease = 0

    def identify(self, request):
        if lease := _LEASE.search(str((request.body or {}).get("Name"))):
            if request.action == "PutParameter":
                self._newest_lease = int(lease[1])
                return "lease renew" if request.body.get("Overwrite") else "lease take", ""
            return "lease release" if int(lease[1]) == self._newest_lease else "lease clear", ""
        body = _DRAWN_BY_A_RUN.sub("", json.dumps(request.body, sort_keys=True, default=str))
        return action_of(request), request.path + body

    @classmethod
    def count(cls, requests):
        """How many distinct writes took effect, by action."""
        writes = cls()
        distinct = {writes.identify(request) for request in requests if request.write and request.status < 300}
        return Counter(action for action, _ in distinct)


class LostAnswers:
    """Drops the answer of each chosen write, the first time that it takes effect.

    `chosen` holds places in the order that distinct writes arrive, and `actions` their kinds. None is all of them.
    """

    def __init__(self, box, chosen=None, actions=None):
        self.hit, self.last = Counter(), ""
        self._chosen, self._actions = chosen, actions
        self._writes = Writes()
        self._is_due = {}
        self._under_way = {}
        box.faults.add("lost", when=self._picks, times=None)
        box.faults.after(self._acted, self._after)

    def _picks(self, request):
        if not request.write or (self._actions and action_of(request) not in self._actions):
            return False
        write = self._writes.identify(request)
        if is_due := self._is_due.setdefault(write, self._chosen is None or len(self._is_due) in self._chosen):
            self._under_way[id(request)] = write
        return is_due

    def _acted(self, request):
        write = self._under_way.pop(id(request), None)
        if write and request.status < 300:  # a refused write had no effect, and its turn comes again
            self._is_due[write] = False
            self.last = write[0]
            self.hit[self.last] += 1
        return write

    def _after(self):
        pass


class Kills(LostAnswers):
    """Also kills the run, between the write's effect and its answer.

    From the moment that the write arrives, the sandbox acts on nothing else until the next run begins. So what the
    run's other threads had already sent is lost too.
    """

    def __init__(self, box, kill, chosen=None, actions=None):
        self._kill = kill
        self._is_shut = self._is_dead = False
        box.faults.add("reset", when=self._shuts_out, times=None)
        super().__init__(box, chosen, actions)

    def _shuts_out(self, request):
        if self._is_dead and (request.service == "sso" or request.action == "GetCallerIdentity"):
            self._is_shut = self._is_dead = False
        return self._is_shut

    def _picks(self, request):
        self._is_shut = super()._picks(request)
        return self._is_shut

    def _after(self):
        self._is_dead = True
        self._kill()


class Noise:
    """Fails one request in five, before it takes effect, in each of the five ways by turns."""

    def __init__(self, box, seed):
        self.hit = Counter()
        self._random = random.Random(seed)
        self._drawn = None
        for kind in NOISES:
            box.faults.add(kind, when=lambda _, kind=kind: self._strikes(kind), times=None)

    def _strikes(self, kind):
        if kind == NOISES[0]:  # which is asked first for every request
            self._drawn = NOISES[self.hit.total() % len(NOISES)] if self._random.random() < 1 / 5 else None
        self.hit[kind] += kind == self._drawn
        return kind == self._drawn
