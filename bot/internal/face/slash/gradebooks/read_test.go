package gradebooks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/gradebooks"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// read returns a file's students as "name|address|id", and what is said of it.
func read(t *testing.T, file string) (students, said string) {
	t.Helper()
	r, err := sheet.Read([]byte(file))
	if err != nil {
		t.Errorf("%q: %v", file, err)
		return "", ""
	}
	var lines []string
	for _, s := range r.Students {
		lines = append(lines, s.Name+"|"+s.Email+"|"+s.ID)
	}
	return strings.Join(lines, ", "), gradebooks.Describe(r, 100).Text()
}

func TestHeadersWithWordsOrRemarksAdded(t *testing.T) {
	for _, header := range []string{
		"Legal First Name,Legal Last Name,Campus Email,Student ID Number (8 digits),Notes",
		"StudentGivenName,StudentSurname,StudentEmail,StudentID,ParentFirstName",
		"Student's first name *,Student's surname *,E-mail - school,ID of the student,Guardian ID",
		"Name (First),Name (Last),Email [work],Candidate ID {required},Name (Parent)",
		"Preferred or Chosen First Name,Last name of pupil,Your email address,ID,School Name",
		"First Name,Last Name,Email,ID,Preferred First Name",
	} {
		if got, _ := read(t, header+"\nNoor,Haddad,n@example.edu,7,x\n"); got != "Noor Haddad|n@example.edu|7" {
			t.Errorf("%s: got %s", header, got)
		}
	}
	if got, _ := read(t, "Name,Preferred First Name,ID,Email (mother)\nNoor Haddad,Nunu,7,m@example.org\n"); got != "Noor Haddad||7" {
		t.Errorf("got %s", got)
	}
}

func TestPastedAddresses(t *testing.T) {
	const named, bare = "Noor Haddad|n@x.edu|, Tom Ek|t@x.edu|", "n@x.edu|n@x.edu|, t@x.edu|t@x.edu|"
	for file, want := range map[string]string{
		"To: Noor Haddad <n@x.edu>, Tom Ek <t@x.edu>":             named,
		"Haddad, Noor <n@x.edu>; Ek, Tom <t@x.edu>;\r\n":          named,
		"Emails\n\"Haddad, Noor\" <n@x.edu>,\n'Tom Ek' <t@x.edu>": named,
		"\"Haddad, Noor <n@x.edu>\"\n\"Ek, Tom <t@x.edu>\"\n":     named,
		"“Haddad, Noor” <n@x.edu>; “Ek, Tom” <t@x.edu>":           named,
		"n@x.edu;t@x.edu":                                  bare,
		"<n@x.edu> <t@x.edu>":                              bare,
		"E-mail:\n\"n@x.edu, t@x.edu\"\nN@x.edu\n":         bare,
		"n@x.edu <n@x.edu>, \"t@x.edu\" <t@x.edu>":         bare,
		"n@x.edu, Tom Ek <t@x.edu>":                        "n@x.edu|n@x.edu|, Tom Ek|t@x.edu|",
		"Email,Parent\nn@x.edu,m@x.org\nt@x.edu,p@x.org\n": bare,
	} {
		if got, _ := read(t, file); got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestWhatNeedsALookIsSaid(t *testing.T) {
	for file, want := range map[string]string{
		"n@x.edu, t@x.edu, ola at x.edu":                 "“ola at x.edu” has no usable",
		"Name,Email\nNoor,n@x.edu,t@x.edu\n":             "“t@x.edu” is under no header",
		"Surname,Email\nHaddad,n@x.edu\n":                "only one part of each name",
		"Name,ID\n\xcd\xdf\xea\xef\xf2,7\n":              "assumed to be Windows 1252. If names look wrong, save it as CSV (UTF-8)",
		"Name,ID\nNoor,new\nTom,new\n":                   "row 3: “Tom” shares “new” with row 2",
		"Name,ID,Status\nNoor,1,\nTom,2,Withdrawn (W)\n": "row 3: “Tom” has left",
	} {
		if _, said := read(t, file); !strings.Contains(said, want) {
			t.Errorf("%q: %q is not in\n%s", file, want, said)
		}
	}
	if _, err := sheet.Read([]byte("Noor,n@x.edu,m@x.org\nTom,t@x.edu,p@x.org\n")); err == nil {
		t.Error("a table with two unnamed columns of addresses was taken for a list")
	}
	if _, said := read(t, "Name,ID\nΝίκος,7\n"); strings.Contains(said, "encoding") {
		t.Errorf("UTF-8 needs no warning:\n%s", said)
	}
	if _, err := sheet.Read([]byte("\xd4\xc8\xce;\xcd\xee\xec\xe5\xf0\n\xce\xeb\xff;7\n")); err == nil || !strings.Contains(err.Error(), "CSV (UTF-8)") {
		t.Errorf("a header in another encoding gave %v", err)
	}
	var long strings.Builder
	long.WriteString("Name,ID\n")
	for i := range 3000 {
		fmt.Fprintf(&long, "%s,%d\n", strings.Repeat("\xe9", 999), i+1)
	}
	if _, err := sheet.Read([]byte(long.String())); err == nil || !strings.Contains(err.Error(), "come to over 5 MiB") {
		t.Errorf("6 MB of names gave %v", err)
	}
}

func TestOneAddressForAllUnderAnUnknownHeaderIsNobodys(t *testing.T) {
	if got, _ := read(t, "Name,ID,Convenor\nNoor,1,c@x.edu\nTom,2,c@x.edu\n"); got != "Noor||1, Tom||2" {
		t.Errorf("got %s", got)
	}
}

func TestStatusesOfThoseWhoHaveLeft(t *testing.T) {
	for status, left := range map[string]bool{
		"Status=Web Drop": true, "Enrolment status=withdrew": true, "EnrollmentStatus=Inactive": true, "STATUS_CODE=W": true,
		"State=Transferred out": true, "Status=No longer enrolled": true, "Active=FALSE": true, "Dropped?=Yes": true,
		"Status Note=Dropped": true, "Enrollment=Unenrolled": true,
		"Status=Enrolled": false, "Status=Transferred in": false, "Status=Re-enrolled after withdrawal": false, "Status=": false,
		"Dropped=No": false, "Active=Yes": false, "Hand=Left": false, "State=WA": false, "Status=Auditing": false,
	} {
		header, value, _ := strings.Cut(status, "=")
		got, _ := read(t, "Name,ID,"+header+"\nNoor,1,\nTom,2,"+value+"\n")
		if strings.Contains(got, "Tom") == left {
			t.Errorf("%s: got %s", status, got)
		}
	}
}

func TestScoresAreScaledToThePointsThatATableGives(t *testing.T) {
	for file, want := range map[string]string{
		"Name,ID,Bus\nOut of,,40\nNoor,1,\n":                            "Noor,1,32\n",
		"ID,Name,Bus\nNoor's class,,\n1,Noor,\nMax. points,,40 pts\n":   "1,Noor,32\n",
		"Maximum marks,,40\nName,ID,Bus\nNoor,1,\n":                     "Noor,1,32\n",
		"Name,ID,Bus (out of 40)\nNoor,1,\n":                            "Noor,1,32\n",
		"Name,ID,Bus /12.5\nNoor,1,\n":                                  "Noor,1,10\n",
		"Name,ID,Bus [40 pts]\nNoor,1,\n":                               "Noor,1,32\n",
		"Name,ID,Bus,Points possible\nNoor,1,,40\n":                     "Noor,1,32,40\n",
		"Name,ID,Bus (max),Quiz,Quiz - Max Points,Bus\nNoor,1,40,,5,\n": "Noor,1,40,,5,32\n",
		"Name,ID,Bus,Quiz - Max Points\nNoor,1,,5\n":                    "Noor,1,80,5\n",
		"Name,ID,Bus,Total points\nNoor,1,,55\n":                        "Noor,1,80,55\n",
		"Name,ID,Bus\nMax,2,7\nNoor,1,\n":                               "Noor,1,80\n",
	} {
		f, err := sheet.Parse([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		e := f.Fill([]sheet.Grades{{Title: "Bus", Scores: map[string]float64{"id:1": 80}}}, false)
		if !strings.Contains(string(e.Data), want) || !strings.Contains(phrase.Join(" ", e.Warnings...).String(), "out of") {
			t.Errorf("%q became %q, with the warnings %q", file, e.Data, e.Warnings)
		}
	}
}

func TestAPastedListStillReadsAfterAnErasure(t *testing.T) {
	f, err := sheet.Parse([]byte(`a@x.edu; "Haddad, Noor" <n@x.edu>; b@x.edu; c@x.edu; d@x.edu; e@x.edu; f@x.edu`))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := read(t, string(f.Without([]string{"email:a@x.edu"}))); !strings.HasPrefix(got, "Noor Haddad|n@x.edu|, b@x.edu") {
		t.Errorf("got %s", got)
	}
}
