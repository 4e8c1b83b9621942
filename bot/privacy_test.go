package bot_test

import (
	"strings"
	"testing"
	"time"
)

func TestMyDataAndErasureReachEveryKindOfRecord(t *testing.T) {
	t.Parallel()
	s := newSeminar(t)
	own, before := string(s.zuleika.Do("/challenge mydata").File(".json")), string(s.Backup())
	if strings.Contains(own, "yuri@") || strings.Contains(own, "Smokers") {
		t.Errorf("her data has another student's:\n%s", own)
	}

	s.admin("erase @zuleika")
	s.Teacher().Press("Erase").Says("deleted")
	s.Wait(time.Hour)
	after := string(s.Backup())
	for _, trace := range zuleikasTraces {
		if !strings.Contains(before, trace) || !strings.Contains(own, trace) {
			t.Errorf("%q was never stored, or is missing from her data", trace)
		}
		if at := strings.Index(after, trace); at >= 0 {
			t.Errorf("%q is still stored: %q", trace, after[max(0, at-100):at+200])
		}
	}
	s.Stranger().Post(s.link).Is(404)
	enter(s.Site, s.token).Is(401)
}
