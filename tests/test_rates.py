import numpy as np
import pytest
from scipy.stats import binomtest

from lecturelib.theory import failure_rate


@pytest.mark.parametrize(("failures", "trials"), [(0, 1), (0, 2000), (3, 10), (81, 263), (50, 50)])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_the_interval_is_scipys_wilson_interval(failures, trials, confidence):
    found = failure_rate(np.arange(trials) < failures, confidence)
    expected = binomtest(failures, trials).proportion_ci(confidence, "wilson")
    assert found == pytest.approx((failures / trials, *expected), abs=1e-12)
    assert 0 <= found.low <= found.rate <= found.high <= 1


def test_each_column_gets_its_own_rate():
    failed = np.arange(10)[:, None] < [0, 3]
    assert np.transpose(failure_rate(failed)).tolist() == [list(failure_rate(one)) for one in failed.T]
    assert repr(failure_rate(failed)) == "0.0% (0.0% to 27.8%), 30.0% (10.8% to 60.3%)"
    assert repr(failure_rate(np.zeros(20_000, bool))) == "0.0% (0.0% to 0.1%)"


@pytest.mark.parametrize("failed", [[], True, [0.2, 0.1], ["yes"], np.zeros(0, bool)])
def test_anything_but_trials_is_refused(failed):
    with pytest.raises(ValueError, match="True or False"):
        failure_rate(failed)
