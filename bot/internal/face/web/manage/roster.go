package manage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var rosterPage = parse("roster.html")

func backToRoster(r *page.Request) form.Link {
	return form.Link{Label: phrase.New("Roster"), Path: r.Path("manage", "roster")}
}

// A claim is a gradebook.Claim, with why it is in doubt if it is.
type claim struct {
	gradebook.Claim
	Why phrase.Phrase
}

func showRoster(r *page.Request) error {
	var data struct {
		People          []course.Person
		Pager           pager
		Everyone, Came  int
		HasRoster       bool
		Claims          []claim
		Ready, Awaiting int
	}
	people := r.Class()
	for _, m := range r.Members() {
		if !r.Course.Admits(m) {
			people = append(people, r.Person(m.User))
		}
	}
	for _, p := range people {
		if p.User != "" {
			data.Came++
		}
	}
	data.Everyone, data.HasRoster = len(people), r.HasRoster()
	query := strings.ToLower(strings.TrimSpace(r.Form("q")))
	people = slices.DeleteFunc(people, func(p course.Person) bool {
		return !strings.Contains(strings.ToLower(strings.Join([]string{p.Name, p.Email, p.StudentID, p.Section}, "\n")), query)
	})
	data.Pager = pagerOf(r, len(people))
	data.People = people[data.Pager.Skip:data.Pager.End]

	claims := gradebook.ListClaims(r.Teacher())
	all := slices.Concat(claims.Ready, claims.Doubtful)
	for _, c := range all[:min(len(all), perPage)] {
		data.Claims = append(data.Claims, claim{c, doubtOf(c)})
	}
	data.Ready, data.Awaiting = min(len(claims.Ready), perPage), len(all)
	return r.Show(rosterPage, data)
}

func doubtOf(c gradebook.Claim) phrase.Phrase {
	return map[gradebook.Doubt]phrase.Phrase{
		gradebook.NoRow:       phrase.New("No row has that"),
		gradebook.SeveralRows: phrase.New("%d rows have that", c.Count),
		gradebook.RowIsLinked: phrase.New("The row is linked to %s", c.HolderName),
		gradebook.RowDisputed: phrase.New("%d people claim the row", c.Count),
		gradebook.RowHasWork:  phrase.New("The row has a score or an extension"),
	}[c.Doubt]
}

// decideClaims declines the claim whose button was pressed or, with none, approves those that are ticked.
func (p pages) decideClaims(r *page.Request) error {
	var approve, decline []int64
	if r.Form("decline") != "" {
		decline = append(decline, int64(r.Number("decline")))
	} else {
		for _, text := range r.HTTP.PostForm["approve"] {
			number, _ := strconv.ParseInt(text, 10, 64) // no claim has the number 0
			approve = append(approve, number)
		}
	}
	decided, err := p.Gradebook.DecideClaims(r.Teacher(), approve, decline)
	return cmp.Or(err, r.Done(r.Path("manage", "roster"), phrase.New("Claims approved: %d. Declined: %d.", decided.Approved, decided.Declined)))
}

func askRoster(r *page.Request) error {
	return form.Form{
		Title: phrase.New("Upload a roster"), Back: backToRoster(r), Submit: phrase.New("Upload"),
		Lead: phrase.New("It replaces the last one, and all work is kept. With your LMS’s gradebook as the roster, you later get that file back with the grades in it."),
		Fields: []form.Field{{
			Name: "roster", Label: phrase.New("CSV or Excel file"), Type: form.File, Required: true,
			Hint: phrase.New("Names, with e-mail addresses or student numbers, and sections if you have them."),
		}},
	}.Show(r)
}

func (p pages) upload(r *page.Request) error {
	ctx := r.HTTP.Context()
	_, data, err := form.Upload(r, "roster")
	if err != nil {
		return err
	}
	people, directoryErr := gradebook.ListPeople(ctx, r.Scope)
	return p.Gradebook.WithFile(data, func(file gradebook.File) error {
		return r.Update(ctx, func() error {
			change, err := p.Gradebook.Upload(r.Teacher(), file, people)
			f := form.Form{Title: phrase.New("Read %s", phrase.Count(len(file.Students), "student", "students")), Back: backToRoster(r), Links: []form.Link{
				{Label: phrase.New("Get their links"), Path: r.Path("manage", "roster", "invite")}, {Label: phrase.New("See the roster"), Path: r.Path("manage", "roster")},
			}}
			describeRoster(&f, file.Roster)
			describeChange(&f, change)
			if directoryErr != nil {
				f.Warn(phrase.New("The chat’s members could not be listed just now, so each is matched by address at their next command."))
			}
			return cmp.Or(err, f.Show(r))
		})
	})
}

func describeRoster(f *form.Form, roster *sheet.Roster) {
	var columns []phrase.Phrase
	for _, use := range roster.Columns {
		columns = append(columns, phrase.New("%s from “%s”", use.As, phrase.Shorten(use.Header, 40)))
	}
	f.Note(phrase.New("*Columns:* %s.", phrase.Join(", ", columns...)))
	var sections []string
	for _, s := range gradebook.Sections(roster.Students) {
		sections = append(sections, phrase.Shorten(s.Name, 40)+" ("+phrase.Number(s.Size)+")")
	}
	if len(sections) > 0 {
		f.Note(phrase.New("*Sections:* %s.", phrase.Few(sections)))
	}
	if !roster.HasNames() {
		f.Warn(phrase.New("No column has names, so addresses or ids stand in for them."))
	} else if roster.HasColumn(sheet.GivenName) != roster.HasColumn(sheet.FamilyName) {
		f.Warn(phrase.New("Only one part of each name was found. Head the columns First Name and Last Name to have both read."))
	}
	if roster.Encoding != "" {
		f.Warn(phrase.New("The file is not Unicode, so its encoding was assumed to be %s. If names look wrong, save it as CSV (UTF-8) and upload it again.", roster.Encoding))
	}
	var notes []phrase.Phrase
	for _, n := range roster.Skipped {
		notes = append(notes, phrase.New("*Skipped:* %s", n.Phrase()))
	}
	for _, n := range roster.Doubts {
		notes = append(notes, n.Phrase())
	}
	for _, note := range notes[:min(len(notes), perPage)] {
		f.Warn(note)
	}
	if len(notes) > perPage {
		f.Note(phrase.New("…and %s more like these.", phrase.Number(len(notes)-perPage)))
	}
}

func describeChange(f *form.Form, change gradebook.Change) {
	if len(change.Added) > 0 {
		f.Note(phrase.New("*New:* %s.", phrase.Few(change.Added)))
	}
	if moved := slices.Concat(change.Moved, change.Sectionless); len(moved) > 0 {
		f.Note(phrase.New("*In another section, or in none:* %s.", phrase.Few(moved)))
	}
	var renames []string
	for _, rename := range change.Renamed {
		renames = append(renames, rename.Before+" → "+rename.After)
	}
	if len(renames) > 0 {
		f.Warn(phrase.New("Still linked, by address, but under another name: %s. If that is another student, unlink them.", phrase.Few(renames)))
	}
	if len(change.Gone) > 0 {
		f.Warn(phrase.New("No longer listed: %s. Their work is kept, and their links come back with a file that lists them.", phrase.Few(change.Gone)))
	}
}

func askInvitations(r *page.Request) error {
	return form.Form{
		Title: phrase.New("Links for a mail merge"), Back: backToRoster(r), Submit: phrase.New("Download the links"),
		Lead: phrase.New("Agon sends no e-mail. You get a CSV file with each student’s name, address and own link, to send from your mail program."),
		Notes: []form.Note{
			{Text: phrase.New("A link lasts the term. Each download has new links, and those that you have sent still work.")},
			{Tone: "warn", Text: phrase.New("A link signs in whoever has it, so send each to its student alone.")},
		},
	}.Show(r)
}

func inviteRoster(r *page.Request) error {
	all, err := signin.InviteRoster(r.Teacher())
	if err != nil {
		return err
	}
	return r.Download("links.csv", signin.InvitationsCSV(all))
}
