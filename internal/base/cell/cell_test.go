package cell

import "testing"

func TestSafe(t *testing.T) {
	for _, text := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\u200b=1", "\n=1", "\tx", "\rx", "＝1", "-1\n=2"} {
		if got := Safe(text); got != "'"+text {
			t.Errorf("Safe(%q) = %q, want an apostrophe in front", text, got)
		}
	}
	for _, text := range []string{"", "Zoë", "007", "-3", "-3,5", "+4915112345", "a=b", "'=1", "    Points Possible"} {
		if got := Safe(text); got != text {
			t.Errorf("Safe(%q) = %q, want it unchanged", text, got)
		}
	}
}
