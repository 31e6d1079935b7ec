"""The Hypothesis settings of the tests that compare a real vault with a model of it."""

from hypothesis import HealthCheck, Phase, settings

from tests.support.sizes import size

STATE_MACHINE = settings(
    max_examples=size(12, full=300),
    stateful_step_count=30,
    derandomize=True,
    phases=[Phase.generate],  # Shrinking a failure takes minutes.
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
