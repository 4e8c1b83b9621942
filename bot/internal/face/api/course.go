package api

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

// fileTypes has the media type of each kind of export, by its extension.
var fileTypes = map[string]string{
	".csv": "text/csv", ".json": "application/json", ".yaml": "application/yaml", ".zip": "application/zip",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "": "application/octet-stream",
}

func (s *server) addCourse() {
	add(s, course.AsTeacher, huma.Operation{
		OperationID: "apply-course", Method: http.MethodPut, Path: "/course",
		Summary: "Apply a course file", Description: "For teachers. A file with any mistake changes nothing.",
		Errors: []int{http.StatusConflict, http.StatusRequestEntityTooLarge},
	}, apply)

	files := map[string]*huma.MediaType{}
	for _, mediaType := range fileTypes {
		files[mediaType] = &huma.MediaType{}
	}
	add(s, course.AsTeacher, huma.Operation{
		OperationID: "export", Method: http.MethodGet, Path: "/exports/{id}",
		Summary: "Export results, the gradebook or the course", Description: "For teachers. It goes in the course's audit record.",
		Responses: map[string]*huma.Response{"200": {Description: "The file", Content: files}},
		Errors:    []int{http.StatusConflict},
	}, export)
}

type applyInput struct {
	RawBody []byte `contentType:"application/yaml"`
}

func apply(r *request, in *applyInput) (*answer[apiv1.Applied], error) {
	file, err := coursefile.Read(in.RawBody, r.Core.Kinds)
	if err != nil {
		return nil, err
	}
	var applied coursefile.Applied
	err = r.update(func(pass course.Pass) error {
		by, err := pass.Staff("apply", "").Teacher()
		if err == nil {
			applied, err = file.Apply(by)
		}
		return err
	})
	body := apiv1.Applied{Changed: []string{}, Kept: append([]string{}, applied.Gone...), Notes: []string{}}
	for _, change := range applied.Changes {
		body.Changed = append(body.Changed, change.ID)
	}
	notes, _ := applied.Notes.First()
	for _, note := range notes {
		body.Notes = append(body.Notes, note.String())
	}
	return &answer[apiv1.Applied]{body}, err
}

type exportInput struct {
	ID        string `path:"id" maxLength:"40" example:"grades" doc:"An assignment's id, a contest's id, grades or course."`
	Challenge int    `query:"challenge" minimum:"0" doc:"Only this challenge of a contest."`
	Format    string `query:"format" enum:"csv,json" doc:"json gives an assignment's transcripts, or a zip of a revealed contest's entries."`
}

type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func export(r *request, in *exportInput) (*download, error) {
	in.ID = strings.ToLower(in.ID)
	data, extension, err := r.exportFile(in)
	if err != nil {
		return nil, err
	}
	err = r.update(func(pass course.Pass) error {
		pass.Staff("export", in.ID) // this puts it in the audit record
		return nil
	})
	mediaType, known := fileTypes[extension]
	if !known {
		mediaType = fileTypes[""]
	}
	return &download{mediaType, mime.FormatMediaType("attachment", map[string]string{"filename": in.ID + extension}), data}, err
}

func (r *request) exportFile(in *exportInput) (data []byte, extension string, err error) {
	if (in.ID == "grades" || in.ID == "course") && (in.Format == "json" || in.Challenge != 0) {
		return nil, "", refusal.Invalid("The export `%s` has one form. For JSON or for one challenge, export an assignment or a contest.", in.ID)
	}
	if in.ID == "grades" {
		return r.exportGrades()
	}
	err = r.viewAsTeacher(func(by course.Teacher) (err error) {
		if in.ID == "course" {
			data, extension = coursefile.Export(by, r.Core.Kinds).YAML, ".yaml"
			return nil
		}
		data, extension, err = exportActivity(by, in)
		return err
	})
	return data, extension, err
}

func (r *request) exportGrades() (data []byte, extension string, err error) {
	gather := func() (book *gradebook.Book, err error) {
		err = r.viewAsTeacher(func(by course.Teacher) error {
			book, err = r.Core.Gradebook.Gather(by)
			return err
		})
		return book, err
	}
	x, err := r.Core.Gradebook.Export(gather, false)
	return x.Data, x.Extension, err
}

func exportActivity(by course.Teacher, in *exportInput) (data []byte, extension string, err error) {
	a, err := by.FindActivity(course.ActivityID(in.ID), "")
	if err != nil {
		return nil, "", err
	}
	t := contest.Target{Contest: a.ID, Challenge: challenge.ID(in.Challenge)}
	switch {
	case a.Kind == course.Contest && in.Format == "json":
		data, err = contest.ExportSeason(by, t)
		return data, ".zip", err
	case a.Kind == course.Contest:
		data, _, err = contest.ExportTable(by, t)
		return data, ".csv", err
	case in.Challenge != 0:
		return nil, "", refusal.Invalid("`%s` is an assignment, so it has no challenges.", a.ID)
	case in.Format == "json":
		file, err := report.ExportFile(by.Staff(), a.ID)
		if err == nil {
			data, err = json.MarshalIndent(file, "", "  ")
		}
		return data, ".json", err
	}
	data, _, err = report.ExportTable(by.Staff(), a.ID)
	return data, ".csv", err
}

func (r *request) viewAsTeacher(fn func(course.Teacher) error) error {
	return r.view(func(pass course.Pass) error {
		by, err := pass.Staff("", "").Teacher()
		if err != nil {
			return err
		}
		return fn(by)
	})
}
