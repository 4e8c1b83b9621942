package sheet

import (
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

// headers lists what each field is called, as fold leaves it. Of two columns
// for one field, that which is earlier here is read.
var headers = map[Field]string{
	FullName: `fullname studentname studentfullname namelastfirst lastfirst lastnamefirstname firstandlastname
		nomcomplet nometprenom nomprenom nombrecompleto nombreyapellidos apellidosynombre nomecompleto
		vollstandigername name nom nombre nome naam namn navn student displayname sortablename names students
		participant learner pupil etudiant eleve estudiante alumno aluno studente schuler teilnehmer 姓名 氏名 фио`,
	GivenName: `firstname givenname givennames firstnames forename forenames first given fname preferredname
		vorname prenom prenoms nombres primeironome voornaam fornamn fornavn etunimi imie имя 名`,
	FamilyName: `lastname familyname surname last family lname nachname familienname nomdefamille apellidos apellido
		cognome sobrenome apelido achternaam efternamn etternavn efternavn sukunimi nazwisko фамилия 姓`,
	Email: `emailaddress email studentemail studentemailaddress schoolemail universityemail primaryemail emailid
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

// meaningOf knows a header with a remark after it too: "Email (school)".
func meaningOf(header string) (meaning, bool) {
	if m, ok := meanings[fold(strings.ReplaceAll(header, "#", "no"))]; ok {
		return m, true
	}
	if m, ok := meanings[fold(header)]; ok {
		return m, true
	}
	name, remark, _ := strings.Cut(header, "(")
	m, ok := meanings[fold(name)]
	// In "Group (4101)" the number marks one of Canvas's assignments.
	return m, ok && !strings.ContainsFunc(remark, unicode.IsDigit) && !aboutAnother.MatchString(remark)
}

// longestHeader is more bytes than any known header has.
const longestHeader = 200

// fold keeps only letters and digits, in lower case and without accents. It
// is slow, so it makes nothing of what can be no known header.
func fold(text string) string {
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
