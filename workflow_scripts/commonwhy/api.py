"""The Python interface. See docs/commands.md."""

from commonwhy.data.questions import Query
from commonwhy.errors import UserError
from commonwhy.qa.predictions import Step
from commonwhy.serving.asking import Answered, Answerer
from commonwhy.serving.checking import Checked, Checker
from commonwhy.stories.predictions import State
from commonwhy.training.settings import Hardware

__all__ = ["Answered", "Answerer", "Checked", "Checker", "Hardware", "Query", "State", "Step", "UserError"]
