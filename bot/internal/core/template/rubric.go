package template

import (
	"cmp"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/app/rubricsheet"
	"github.com/agon-chat/agon/session"
)

// MaxRubricBytes is the size of the largest file that [ReadRubric] takes.
const MaxRubricBytes = 1 << 20

// ReadRubric reads a rubric from a CSV file, or from the first sheet of a workbook that has one. Its error is a refusal.
func ReadRubric(data []byte) (session.Rubric, error) {
	if len(data) > MaxRubricBytes {
		return nil, refusal.Limit("That rubric is too large: the limit is %s.", phrase.Size(MaxRubricBytes))
	}
	grids, err := sheet.Grids(data)
	if err != nil {
		return nil, refusal.Invalid("The rubric could not be read: %s.", err)
	}
	var first error
	for _, cells := range grids {
		rubric, err := rubricsheet.Read(cells)
		if err == nil {
			return rubric, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, refusal.Invalid("%s", first)
}

// SetRubric gives a template's draft another rubric.
func SetRubric(by course.Teacher, name string, rubric session.Rubric) (Details, error) {
	return Edit(by, name, setting.Values{"rubric": listSetting(rubric)})
}
