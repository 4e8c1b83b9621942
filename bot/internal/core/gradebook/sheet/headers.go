package sheet

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Field is something that a column can say about a student.
type Field string

// The fields.
const (
	FullName   Field = "name"
	GivenName  Field = "given name"
	FamilyName Field = "family name"
	Email      Field = "e-mail address"
	ID         Field = "id"
	Login      Field = "login"
	Section    Field = "section"

	canvasID Field = "Canvas's own id"
)

// headers lists what each field is called, as foldHeader leaves it. Of two columns
// for one field, the one whose name comes first here is read.
var headers = map[Field]string{
	FullName: `fullname studentname namelastfirst lastfirst lastnamefirstname firstandlastname
		nomcomplet nometprenom nomprenom nombrecompleto nombreyapellidos apellidosynombre nomecompleto
		vollstandigername name nom nombre nome naam namn navn student displayname sortablename names students
		participant learner pupil etudiant eleve estudiante alumno aluno studente schuler teilnehmer 姓名 氏名 фио`,
	GivenName: `firstname givenname givennames firstnames forename forenames first given fname namefirst preferredname
		vorname prenom prenoms nombres primeironome voornaam fornamn fornavn etunimi imie имя 名`,
	FamilyName: `lastname familyname surname last family lname namelast nachname familienname nomdefamille apellidos apellido
		cognome sobrenome apelido achternaam efternamn etternavn efternavn sukunimi nazwisko фамилия 姓`,
	Email: `emailaddress email schoolemail universityemail emailid
		emails mail emailadresse mailadresse adressedecourriel adressecourriel courriel adresseemail adressemail
		adresseelectronique direcciondecorreo direcciondecorreoelectronico correoelectronico correo indirizzoemail
		enderecodeemail emailadres epost epostadress epostadresse sahkopostiosoite adresemail
		адресэлектронноипочты 邮箱 电子邮件 メールアドレス`,
	ID: `sisuserid orgdefinedid studentid studentnumber studentidnumber studentno studentnr idnumber sisid sid
		matriculationnumber matricno registrationnumber rollnumber rollno candidatenumber universityid emplid
		idnummer matrikelnummer matrikelnr numerodidentification numeroetudiant numerodetudiant noetudiant netudiant
		matricule iddeestudiante iddelestudiante numerodeid matricola codiceidentificativo matricula
		numerodeidentificacao studentnummer 学号 学籍番号 id idno userid`,
	Login: `sisloginid username loginid login netid user benutzername anmeldename nomdutilisateur identifiant
		nombredeusuario usuario nomeutente nomedeusuario gebruikersnaam`,
	Section: `section sections sectionname coursesection seccion sezione abschnitt group groups tutorialgroup
		gruppe gruppen groupe groupes grupo grupos gruppo groep turma class klasse classe clase klas cohort`,
}

type meaning struct {
	field Field
	rank  int
}

var meanings = func() map[string]meaning {
	m := map[string]meaning{}
	for field, names := range headers {
		for rank, name := range strings.Fields(names) {
			m[name] = meaning{field, rank}
		}
	}
	return m
}()

// padding matches the words that leave a header the same column, once folded.
const padding = `(?:students?|learners?|pupils?|participants?|candidates?|legal|preferred|chosen|official|primary|main|` +
	`current|full|campus|institutional|required|optional|your|the|of|or)`

var (
	hasPadding   = regexp.MustCompile(`^` + padding + `|` + padding + `$`)
	paddedHeader = regexp.MustCompile(`^` + padding + `*?(` +
		strings.Join(slices.Sorted(maps.Keys(meanings)), "|") + `)` + padding + `*$`)
	remark = regexp.MustCompile(`\(.*|\[.*|\{.*| [-–] .*`)
	// gradeRemark marks a grade column, as in Canvas's "Group (4101)".
	gradeRemark  = regexp.MustCompile(`(?i)^\W*[0-9.]+\W*$|pts|points|marks|out of|[|/] ?[0-9]`)
	aboutAnother = regexp.MustCompile(`(?i)parent|guardian|mother|father|emergency|teach|tutor|instructor|` +
		`lecturer|profess?or|advis|supervis|mentor|coach|grader|marker|manager|staff|\bta\b|eltern|dozent|lehrer|enseignant`)
)

// meaningOf returns the field that a header names. It also knows a header with padding or a remark: "Legal First Name
// [required]". A padded header ranks below every plain one.
func meaningOf(header string) (meaning, bool) {
	note := remark.FindString(header)
	if gradeRemark.MatchString(note) || aboutAnother.MatchString(note) {
		return meaning{}, false
	}
	spellings := []string{strings.ReplaceAll(header, "#", "no"), header, strings.TrimSuffix(header, note)}
	for _, text := range slices.Compact(spellings) {
		name := foldHeader(text)
		if m, ok := meanings[name]; ok {
			return m, true
		}
		if !hasPadding.MatchString(name) { // paddedHeader is slow
			continue
		}
		if match := paddedHeader.FindStringSubmatch(name); match != nil {
			m := meanings[match[1]]
			return meaning{m.field, m.rank + len(meanings)}, true
		}
	}
	return meaning{}, false
}

// longestHeader is more bytes than any known header has.
const longestHeader = 200

// foldHeader keeps only letters and digits, in lower case and without accents. It
// is slow, so it returns "" for text that is too long to be a known header.
func foldHeader(text string) string {
	if len(text) > longestHeader {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
