package language

import "testing"

func TestEachFileIsWhole(t *testing.T) {
	for _, l := range All() {
		if l.Name == "" || l.EnglishName == "" || len(l.Changed) == 0 || len(l.Why) == 0 || len(l.Dates.Weekdays) != 7 || len(l.Dates.Months) != 12 {
			t.Errorf("%s.yaml lacks a name, a label, a weekday or a month", l.Tag())
		}
		for _, english := range []string{"help", "status", "leave"} {
			if len(l.Words[english]) == 0 {
				t.Errorf("%s.yaml has no word for %s", l.Tag(), english)
			}
			for _, word := range l.Words[english] {
				if got, _ := Word(word); got != english {
					t.Errorf("%q of %s.yaml is taken for %q", word, l.Tag(), got)
				}
			}
		}
	}
}

func TestFind(t *testing.T) {
	for typed, want := range map[string]string{
		"es": "es", "es_MX": "es", " Espanol": "es", "FRENCH": "fr", "中文": "zh", "zh-Hans-CN": "zh", "en-GB": "en", "English": "en",
		"nl, de;q=0.5, fr;q=0.8": "fr", "nl": "", "": "", "*": "", "Klingon": "",
	} {
		if l, ok := Find(typed); ok != (want != "") || ok && l.Tag() != want {
			t.Errorf("Find(%q) = %s, %v", typed, l.Tag(), ok)
		}
	}
}
