package session

import "testing"

func TestLabelsAndFreeWordsWorkInEachLanguage(t *testing.T) {
	for said, want := range map[string]bool{
		"Qué cambió: el alcance. Por qué: era demasiado amplio.":     true,
		"¿que cambie? el alcance ¿por que? era amplio":               true,
		"Ce que j’ai changé : la portée. Pourquoi : trop large.":     true,
		"**Was ich geändert habe:** den Umfang. **Grund:** zu weit.": true,
		"我缩小了主张改动：范围。原因：太宽了。":                                        true,
		"What changed: the scope. Por qué: demasiado amplio.":        true,
		"Qué cambió: Por qué: era amplio.":                           false,
		"Cambio mi tesis porque era demasiado amplia, y nada más.":   false,
		"Der Hintergrund: Ich habe nichts geändert, weil es stimmt.": false,
	} {
		if hasLabels(said) != want {
			t.Errorf("hasLabels(%q) is %v", said, !want)
		}
	}
	for said, want := range map[string]string{
		"¡Ayuda!": "help", "Etat": "status", "VERLASSEN.": "leave", "状态。": "status", "Help": "help", "ayuda por favor": "", "pause": "",
	} {
		if got, _ := CommandWord(said); got != want {
			t.Errorf("CommandWord(%q) = %q, want %q", said, got, want)
		}
	}
}
