package authoring

import (
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/session"
)

var rehearsalPage = page.Parse(files, "rehearsal.html")

var personaNames = map[session.Persona]phrase.Phrase{
	"strong": phrase.New("Strong"), "lazy": phrase.New("Lazy"), "mistaken": phrase.New("Mistaken"),
	"second-language": phrase.New("In a second language"), "asks-for-marks": phrase.New("Asking for marks"),
}

func (p pages) showRehearsal(r *page.Request) error {
	prospect, err := p.Dialogues.Rehearser.Prospect(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	data := struct {
		author.Prospect
		Back     form.Link
		Most     string
		Done     int
		Warnings []phrase.Phrase
		ForClass int64
		Names    map[session.Persona]phrase.Phrase
		Changed  bool // since the last rehearsal
	}{Prospect: prospect, Back: backToTemplate(r, prospect.Version), Most: roughly(prospect.Tokens), Names: personaNames}
	if last := prospect.Last; last != nil {
		for _, student := range last.Students {
			if student.Result != nil || student.Failure != "" {
				data.Done++
			}
		}
		for _, w := range last.Warnings {
			data.Warnings = append(data.Warnings, author.Explain(w))
		}
		data.ForClass = last.Tokens * int64(last.Class)
		data.Changed = len(last.Version.Differences(prospect.Version)) > 0
		if last.Running {
			r.Live(templatePath(r, templateName(r), "rehearsal"))
		}
	}
	return r.Show(rehearsalPage, data)
}

func (p pages) rehearse(r *page.Request) error {
	prospect, err := p.Dialogues.Rehearser.Prospect(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	path := templatePath(r, templateName(r), "rehearsal")
	if r.Form("do") == "cancel" {
		author.CancelRehearsal(r.Teacher(), prospect.Version.Template)
		return r.Done(path, phrase.New("The rehearsal is discarded."))
	}
	if err := p.Dialogues.Rehearser.Rehearse(r.Teacher(), templateName(r), r.ReplyTo()); err != nil {
		return err
	}
	return r.Redirect(path)
}
