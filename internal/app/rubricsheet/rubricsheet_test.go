package rubricsheet

import (
	"fmt"
	"strings"
	"testing"
)

func cells(text string) (rows [][]string) {
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, strings.Split(line, "|"))
	}
	return rows
}

const canvasHeader = "Rubric Name|Criteria Name|Criteria Description|Criteria Enable Range|Rating Name|Rating Description|Rating Points|Rating Name|Rating Description|Rating Points\n"

var sheets = map[string]string{
	"Essay rubric||\n\nCriterion|Description|Good (3)|Level 2: 1,5 pts|0|Score\nUse of évidence|Sources|Cites it (2019)|Misreads it|Nothing|\nTotal|||||3": "[{use-of-evidence Use of évidence Sources [{3 Cites it (2019)} {1.5 Misreads it} {0 Nothing}]}]",
	"|Good|Fair|Poor\nStyle|4 points: Clear|Makes 2 claims (2 marks)|(0) Lost\nStyle|Yes [1]||0 pts":                                                       "[{style Style  [{4 Clear} {2 Makes 2 claims} {0 Lost}]} {style-2 Style  [{1 Yes} {0 Poor}]}]",
	"标准|优 (2)|差 (0)\n论证|充分|没有":                                                               "[{row-1 论证  [{2 充分} {0 没有}]}]",
	"|Good (3)|Poor (0)\nDepth|Raises 2 points|Misses at least 3 points":                     "[{depth Depth  [{3 Raises 2 points} {0 Misses at least 3 points}]}]",
	canvasHeader + "Essay|Thesis|Is it clear?|false|Full|Sharp|5|Half||2.5|None|Absent|0|||": "[{thesis Thesis Is it clear? [{5 Full: Sharp} {2.5 Half} {0 None: Absent}]}]",

	"name\nIda":                                                 "The sheet has no rubric",
	"|Good (1)|Poor (0)":                                        "no criteria",
	"|Good|Poor\nStyle|Clear|Lost":                              `Row 2 of the sheet: The level under "Good" has no points`,
	"|Good (8-10)|Poor (0)\nStyle|Yes|No":                       "a range of points",
	"|Good|Poor\nStyle|Yes (8-10 pts)|No":                       "a range of points",
	"|Weight|Good (1)|0\nStyle|30%|Yes|No":                      "no weights",
	"|Good (1)|Poor (1)\n\nStyle|Yes|No":                        "Row 3 of the sheet: Level 2 of rubric row 1 has 1 points",
	canvasHeader + "A|T||false|x||1|y||all":                     "which is no number",
	canvasHeader + "A|T||false|x||1|y||0\nB|T||false|x||1|y||0": "two rubrics",
}

func TestSheets(t *testing.T) {
	for sheet, want := range sheets {
		rubric, err := Read(cells(sheet))
		if got := fmt.Sprint(rubric, err); !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", sheet, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for sheet := range sheets {
		f.Add(sheet)
	}
	f.Fuzz(func(t *testing.T, sheet string) {
		if rubric, err := Read(cells(sheet)); err == nil && (len(rubric) == 0 || validate(rubric) != nil) {
			t.Fatalf("got %v", rubric)
		}
	})
}
