from agents.calls import Outcome
from agents.gate.approval import Decision
from agents.tools.tool import MAX_RESULT


async def test_a_failure_gives_its_status_and_output(user):
    user.decision = Decision.ONCE
    receipt = await user.calls("shell", command="echo oops >&2; exit 4")
    assert (receipt.outcome, receipt.result) == (Outcome.FAILED, "The command ended with status 4.\noops")


async def test_long_output_keeps_its_start_and_end(user):
    user.decision = Decision.ONCE
    result = (await user.calls("shell", command="seq 200000")).result
    assert result.startswith("1\n2\n")
    assert result.endswith("200000")
    assert len(result) < MAX_RESULT + 100
