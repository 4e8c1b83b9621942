package bot_test

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/marking"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/learning"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
)

// Who may use a use case.
const (
	anyone   = "stranger outsider ana tia teacher"
	class    = "ana tia teacher"
	staff    = "tia teacher" // tia is an assistant
	teachers = "teacher"
)

const rightsCourse = `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments: [{id: week1, template: bus, closes: 2027-01-18}, {id: week2, template: bus}]
contests: [{id: cup, challenges: 1, cases: 4, closes: 2027-01-18}]`

type useCase struct {
	who  string
	call func(course.Pass) error
}

func second[T any](_ T, err error) error { return err }
func none[T any](T) error                { return nil }

// useCases has a row for each use case, by its package, any receiver, and its name.
func useCases(w *coretest.World) map[string]useCase {
	st := func(p course.Pass) course.Staff { return p.Staff("test", "") }
	teacher := func(p course.Pass) course.Teacher {
		by, err := st(p).Teacher()
		w.Must(err)
		return by
	}
	me, visitor := course.Pass.Participant, course.Pass.Visitor
	anas := report.AttemptInput{Assignment: "week1", User: "ana"}
	talks, grader := w.Dialogues.Talk, w.Dialogues.Grader
	file, err := coursefile.Read([]byte(rightsCourse), w.Kinds)
	w.Must(err)
	var roster gradebook.File
	w.Must(w.Gradebook.WithFile([]byte("Name,Email\nAna,ana@example.edu\n"), func(f gradebook.File) error {
		roster = f
		return nil
	}))
	cup := contest.Target{Contest: "cup"}
	entry := contest.Submission{Target: cup, Program: upload.Upload{Text: "else: wait"}}
	type P = course.Pass
	return map[string]useCase{
		"account.Accounts.AddVenue":    {"", func(p P) error { return second(w.Accounts.AddVenue(visitor(p), "AAAAA-AAAAA", "games")) }},
		"account.Accounts.Answer":      {anyone, func(p P) error { return second(w.Accounts.Answer(visitor(p), 1, true)) }},
		"account.Accounts.Keep":        {teachers, func(p P) error { return w.Accounts.Keep(teacher(p), "ana") }},
		"account.Accounts.Propose":     {anyone, func(p P) error { return second(w.Accounts.Propose(visitor(p), "AAAAA-AAAAA")) }},
		"account.Accounts.Unlink":      {anyone, func(p P) error { return w.Accounts.Unlink(visitor(p)) }},
		"account.LinkCode":             {anyone, func(p P) error { return second(account.LinkCode(visitor(p))) }},
		"account.Logins":               {anyone, func(p P) error { return none(account.Logins(visitor(p))) }},
		"account.Accounts.RemoveVenue": {teachers, func(p P) error { return w.Accounts.RemoveVenue(teacher(p), 2) }},
		"account.VenueCode":            {teachers, func(p P) error { return none(account.VenueCode(teacher(p))) }},

		"activity.Configure":          {teachers, func(p P) error { return second(activity.Configure(teacher(p), w.Kinds[0], "week1", nil)) }},
		"activity.Kinds.Close":        {teachers, func(p P) error { return second(w.Kinds.Close(teacher(p), "week1")) }},
		"activity.Kinds.Extend":       {staff, func(p P) error { return second(w.Kinds.Extend(st(p), activity.ExtendInput{ID: "week1", User: "ana"})) }},
		"activity.Kinds.List":         {class, func(p P) error { return none(w.Kinds.List(me(p))) }},
		"activity.Kinds.Set":          {teachers, func(p P) error { return second(w.Kinds.Set(teacher(p), "cup", nil)) }},
		"activity.Kinds.SetWithdrawn": {teachers, func(p P) error { return w.Kinds.SetWithdrawn(teacher(p), "cup", true) }},
		"activity.Kinds.Settings":     {teachers, func(p P) error { return second(w.Kinds.Settings(teacher(p), "cup")) }},

		"classroom.Actions":            {teachers, func(p P) error { return none(classroom.Actions(teacher(p))) }},
		"classroom.AddStaff":           {teachers, func(p P) error { return second(classroom.AddStaff(teacher(p), "ben", classroom.Role{})) }},
		"classroom.Classroom.Archive":  {teachers, func(p P) error { return w.Classroom.Archive(teacher(p)) }},
		"classroom.Classroom.Erase":    {teachers, func(p P) error { return second(w.Classroom.Erase(teacher(p), "ana")) }},
		"classroom.Classroom.MyData":   {anyone, func(p P) error { return second(w.Classroom.MyData(visitor(p))) }},
		"classroom.Classroom.SetAlias": {class, func(p P) error { return second(w.Classroom.SetAlias(me(p), "Zed")) }},
		"classroom.Configure":          {teachers, func(p P) error { return second(classroom.Configure(teacher(p), nil)) }},
		"classroom.ConfirmClock":       {"", func(p P) error { return classroom.ConfirmClock(teacher(p), &clock.Clock{Machine: w.Now}) }},
		"classroom.PlanErasure":        {teachers, func(p P) error { return second(classroom.PlanErasure(teacher(p), "ana")) }},
		"classroom.RemoveStaff":        {teachers, func(p P) error { return classroom.RemoveStaff(teacher(p), "ben") }},
		"classroom.Staff":              {teachers, func(p P) error { return none(classroom.Staff(teacher(p))) }},

		"contest.Board":         {class, func(p P) error { return second(contest.Board(me(p), cup, 1)) }},
		"contest.BoardToPost":   {teachers, func(p P) error { return second(contest.BoardToPost(teacher(p), cup)) }},
		"contest.Describe":      {teachers, func(p P) error { return second(contest.Describe(teacher(p), "cup")) }},
		"contest.Disqualify":    {teachers, func(p P) error { return second(contest.Disqualify(teacher(p), "cup", "ana", "Copied.")) }},
		"contest.Entered":       {class, func(p P) error { return none(contest.Entered(me(p))) }},
		"contest.Entries":       {class, func(p P) error { return second(contest.Entries(me(p), cup)) }},
		"contest.ExportSeason":  {teachers, func(p P) error { return second(contest.ExportSeason(teacher(p), cup)) }},
		"contest.ExportTable":   {teachers, func(p P) error { _, _, err := contest.ExportTable(teacher(p), cup); return err }},
		"contest.PlanPosts":     {teachers, func(p P) error { return second(contest.PlanPosts(teacher(p), cup, "live", course.Venue{})) }},
		"contest.Programs":      {class, func(p P) error { return second(contest.Programs(me(p), "cup")) }},
		"contest.Progress":      {staff, func(p P) error { return second(contest.Progress(st(p), cup, "")) }},
		"contest.ReceiptOf":     {class, func(p P) error { return second(contest.ReceiptOf(me(p), "cup", "none")) }},
		"contest.Reinstate":     {teachers, func(p P) error { return second(contest.Reinstate(teacher(p), "cup", "ana")) }},
		"contest.Resolve":       {class, func(p P) error { _, _, err := contest.Resolve(me(p), course.Ref{ID: "cup"}); return err }},
		"contest.Result":        {class, func(p P) error { return second(contest.Result(me(p), "cup", 1)) }},
		"contest.Show":          {class, func(p P) error { return second(contest.Show(me(p), "cup")) }},
		"contest.ShowChallenge": {class, func(p P) error { return second(contest.ShowChallenge(me(p), cup)) }},
		"contest.Submit":        {class, func(p P) error { return second(contest.Submit(me(p), entry)) }},
		"contest.Try":           {class, func(p P) error { return second(contest.Try(me(p), cup)) }},

		"coursefile.Export":        {teachers, func(p P) error { return none(coursefile.Export(teacher(p), w.Kinds)) }},
		"coursefile.File.Apply":    {teachers, func(p P) error { return second(file.Apply(teacher(p))) }},
		"coursefile.File.Describe": {teachers, func(p P) error { text, _ := file.Describe(teacher(p)); return none(text) }},

		"author.AddExample":         {teachers, func(p P) error { return second(author.AddExample(teacher(p), anas)) }},
		"author.CancelRehearsal":    {teachers, func(p P) error { author.CancelRehearsal(teacher(p), "bus"); return nil }},
		"author.Rehearser.Prospect": {teachers, func(p P) error { return second(w.Dialogues.Rehearser.Prospect(teacher(p), "bus")) }},
		"author.Rehearser.Rehearse": {teachers, func(p P) error { return w.Dialogues.Rehearser.Rehearse(teacher(p), "bus", course.Address{}) }},
		"author.TemplateOf":         {teachers, func(p P) error { return second(author.TemplateOf(teacher(p), "week1")) }},
		"contest.Similar":           {staff, func(p P) error { return second(contest.Similar(st(p), cup)) }},
		"insights.ClassOf":          {teachers, func(p P) error { return second(insights.ClassOf(teacher(p), "week1")) }},
		"insights.DiscoveryOf":      {teachers, func(p P) error { return second(insights.DiscoveryOf(teacher(p), "week1")) }},
		"insights.Drop":             {teachers, func(p P) error { return insights.Drop(teacher(p), "week1", "myth") }},
		"insights.Keep":             {teachers, func(p P) error { return insights.Keep(teacher(p), "week1", "myth") }},
		"insights.Of":               {staff, func(p P) error { return second(insights.Of(st(p), "week1", "")) }},
		"insights.PlanFollowUp":     {teachers, func(p P) error { return second(insights.PlanFollowUp(teacher(p), "week1", "myth")) }},
		"insights.Reader.Count":     {teachers, func(p P) error { return w.Dialogues.Reader.Count(teacher(p), insights.Class{}, course.Address{}) }},
		"insights.Reader.Discover":  {teachers, func(p P) error { return w.Dialogues.Reader.Discover(teacher(p), insights.Class{}, course.Address{}) }},
		"insights.SetFollowUp": {teachers, func(p P) error {
			return second(insights.SetFollowUp(teacher(p), w.Dialogues.Kind, insights.Plan{}, "again", nil))
		}},
		"insights.Similar":       {staff, func(p P) error { return second(insights.Similar(st(p), "week1")) }},
		"insights.StopDiscovery": {teachers, func(p P) error { return insights.StopDiscovery(teacher(p), "week1") }},
		"report.Readings":        {class, func(p P) error { return second(report.Readings(me(p), "week1")) }},
		"template.AddExample":    {teachers, func(p P) error { return second(template.AddExample(teacher(p), "bus", template.Example{})) }},
		"template.AddReading": {teachers, func(p P) error {
			return second(template.AddReading(teacher(p), template.ReadingInput{Template: "bus"}))
		}},
		"template.ListExamples":  {teachers, func(p P) error { _, _, err := template.ListExamples(teacher(p), "bus"); return err }},
		"template.RemoveExample": {teachers, func(p P) error { return second(template.RemoveExample(teacher(p), "bus", "week1", "ana")) }},
		"template.RemoveReading": {teachers, func(p P) error { return second(template.RemoveReading(teacher(p), "bus", "a.txt")) }},
		"template.SetRubric":     {teachers, func(p P) error { return second(template.SetRubric(teacher(p), "bus", nil)) }},

		"dialogue.Dialogues.Assign": {teachers, func(p P) error { return second(w.Dialogues.Assign(teacher(p), "", setting.Values{"template": "bus"})) }},

		"grade.Appeal":         {class, func(p P) error { return second(grade.Appeal(me(p), "week1", 0, "Look again.")) }},
		"grade.Appealable":     {class, func(p P) error { return second(grade.Appealable(me(p), "week1", 0)) }},
		"grade.ApplyRegrade":   {teachers, func(p P) error { return second(grade.ApplyRegrade(teacher(p), grade.Regrade{})) }},
		"grade.DiscardRegrade": {teachers, func(p P) error { return grade.DiscardRegrade(teacher(p), grade.Regrade{}) }},
		"grade.Grader.PlanRegrade": {teachers, func(p P) error {
			return second(grader.PlanRegrade(teacher(p), grade.RegradeInput{Assignment: "week1"}))
		}},
		"grade.Grader.Restore": {teachers, func(p P) error { return second(grader.Restore(teacher(p), "week1")) }},
		"grade.Override": {staff, func(p P) error {
			return second(grade.Override(st(p), grade.OverrideInput{AttemptInput: anas, Reason: "Weak."}))
		}},
		"grade.ReleaseAll": {teachers, func(p P) error { return second(grade.ReleaseAll(teacher(p), "week1", "")) }},
		"grade.ReviewOf":   {staff, func(p P) error { return second(grade.ReviewOf(st(p), "", "")) }},
		"grade.StartRegrade": {teachers, func(p P) error {
			r, _ := grade.StartRegrade(teacher(p), grade.Plan{}, course.Address{})
			return none(r)
		}},

		"activity.Kinds.Allow":      {teachers, func(p P) error { return second(w.Kinds.Allow(teacher(p), activity.AllowInput{User: "ana"})) }},
		"activity.Kinds.OverviewOf": {staff, func(p P) error { return second(w.Kinds.OverviewOf(st(p), "ana")) }},
		"activity.ListExceptions":   {teachers, func(p P) error { return none(activity.ListExceptions(teacher(p))) }},
		"activity.Kinds.CopyAll":    {teachers, func(p P) error { return second(w.Kinds.CopyAll(teacher(p), teacher(p), time.Time.UTC)) }},
		"classroom.Classroom.Copy":  {teachers, func(p P) error { return second(w.Classroom.Copy(teacher(p), "2", "+1w")) }},
		"classroom.OtherCourses":    {teachers, func(p P) error { return none(classroom.OtherCourses(teacher(p))) }},
		"grade.Confirm":             {staff, func(p P) error { return second(grade.Confirm(st(p), anas, "")) }},
		"grade.QueueOf":             {staff, func(p P) error { return second(grade.QueueOf(st(p), grade.QueueInput{Assignment: "week1"})) }},

		"gradebook.CountLinks":             {teachers, func(p P) error { linked, _ := gradebook.CountLinks(teacher(p)); return none(linked) }},
		"gradebook.ExportLinks":            {teachers, func(p P) error { return none(gradebook.ExportLinks(teacher(p))) }},
		"gradebook.Gradebook.DecideClaims": {teachers, func(p P) error { return second(w.Gradebook.DecideClaims(teacher(p), nil, nil)) }},
		"gradebook.Gradebook.Gather":       {teachers, func(p P) error { return second(w.Gradebook.Gather(teacher(p))) }},
		"gradebook.Gradebook.Link":         {teachers, func(p P) error { return second(w.Gradebook.Link(teacher(p), gradebook.LinkInput{User: "ana"})) }},
		"gradebook.Gradebook.Unlink":       {teachers, func(p P) error { return second(w.Gradebook.Unlink(teacher(p), "ana")) }},
		"gradebook.Gradebook.Upload":       {teachers, func(p P) error { return second(w.Gradebook.Upload(teacher(p), roster, nil)) }},
		"gradebook.Join":                   {anyone, func(p P) error { return second(gradebook.Join(visitor(p), "001")) }},
		"gradebook.ListClaims":             {teachers, func(p P) error { return none(gradebook.ListClaims(teacher(p))) }},

		"contest.ClearName":   {staff, func(p P) error { return contest.ClearName(st(p), "Zed") }},
		"contest.CreateTeam":  {class, func(p P) error { return second(contest.CreateTeam(me(p), "cup", "Owls")) }},
		"contest.DraftOf":     {class, func(p P) error { return second(contest.DraftOf(me(p), "cup", "none")) }},
		"contest.Inspect":     {staff, func(p P) error { return second(contest.Inspect(st(p), cup, "ana", false)) }},
		"contest.JoinTeam":    {class, func(p P) error { return second(contest.JoinTeam(me(p), "cup", "AAAAA-AAAAA")) }},
		"contest.LeaveTeam":   {class, func(p P) error { return second(contest.LeaveTeam(me(p), "cup")) }},
		"contest.MoveToTeam":  {teachers, func(p P) error { return second(contest.MoveToTeam(teacher(p), "cup", "ana", "none")) }},
		"contest.PublicPlace": {class, func(p P) error { return second(contest.PublicPlace(me(p), cup)) }},
		"contest.SeriesBoard": {class, func(p P) error { return second(contest.SeriesBoard(me(p), "league", 1)) }},
		"contest.ShowTeam":    {class, func(p P) error { return second(contest.ShowTeam(me(p), "cup")) }},
		"contest.Spoilers":    {teachers, func(p P) error { return second(contest.Spoilers(teacher(p), "cup")) }},
		"contest.Writer.Ask":  {class, func(p P) error { return second(w.Writer.Ask(me(p), contest.AskInput{Target: cup, Prompt: "Go."})) }},

		"learning.ProgressOf": {class, func(p P) error { return none(learning.ProgressOf(me(p))) }},
		"learning.Record":     {class, func(p P) error { return none(learning.Record(me(p), learning.Attempt{})) }},

		"report.Advise":            {teachers, func(p P) error { return none(report.Advise(teacher(p), "week1")) }},
		"report.AttemptInput.Find": {staff, func(p P) error { _, _, _, err := anas.Find(st(p)); return err }},
		"report.Costs":             {teachers, func(p P) error { return none(report.Costs(teacher(p))) }},
		"report.ExportFile":        {staff, func(p P) error { return second(report.ExportFile(st(p), "week1")) }},
		"report.ExportTable":       {staff, func(p P) error { _, _, err := report.ExportTable(st(p), "week1"); return err }},
		"report.ForStaff":          {staff, func(p P) error { return second(report.ForStaff(st(p), anas)) }},
		"report.Own":               {class, func(p P) error { return second(report.Own(me(p), report.OwnInput{})) }},
		"report.ProgressOf":        {staff, func(p P) error { return second(report.ProgressOf(st(p), "week1", "")) }},
		"report.Show":              {class, func(p P) error { return second(report.Show(me(p), "week1")) }},

		"lms.Invite":            {teachers, func(p P) error { return second(lms.Invite(teacher(p))) }},
		"lms.Refresh":           {teachers, func(p P) error { return lms.Refresh(teacher(p), 1, false) }},
		"lms.Register":          {teachers, func(p P) error { return lms.Register(teacher(p), lti.Platform{}, "") }},
		"lms.Statuses":          {teachers, func(p P) error { return none(lms.Statuses(teacher(p))) }},
		"lms.Untie":             {teachers, func(p P) error { return lms.Untie(teacher(p), 1) }},
		"marking.Backlogs":      {staff, func(p P) error { return second(marking.Backlogs(st(p), "")) }},
		"marking.Comments":      {staff, func(p P) error { return none(marking.Comments(st(p))) }},
		"marking.Mark":          {staff, func(p P) error { return marking.Mark(st(p), marking.MarkInput{Assignment: "week1", Session: 1}) }},
		"marking.Open":          {staff, func(p P) error { return second(marking.Open(st(p), "week1", 1)) }},
		"marking.RemoveComment": {staff, func(p P) error { marking.RemoveComment(st(p), "Good."); return nil }},
		"marking.Reserve":       {staff, func(p P) error { return second(marking.Reserve(st(p), marking.Queue{Assignment: "week1"}, 0)) }},
		"marking.SaveComment":   {staff, func(p P) error { return marking.SaveComment(st(p), "Good.") }},
		"marking.Stop":          {staff, func(p P) error { marking.Stop(st(p)); return nil }},
		"report.GridOf":         {staff, func(p P) error { return second(report.GridOf(st(p), report.GridInput{})) }},
		"report.Search": {staff, func(p P) error {
			return second(report.Search(st(p), report.SearchInput{Assignment: "week1", Text: "bus"}))
		}},

		"contest.Rows":            {class, func(p P) error { return second(contest.Rows(me(p), cup, 0, 1)) }},
		"signin.ChatToken":        {class, func(p P) error { return second(signin.ChatToken(me(p))) }},
		"signin.EndToken":         {anyone, func(p P) error { signin.EndToken(visitor(p), ""); return nil }},
		"signin.EndTokensOf":      {teachers, func(p P) error { signin.EndTokensOf(teacher(p), "ana"); return nil }},
		"signin.Session.NewToken": {class, func(p P) error { return second(signin.Session{}.NewToken(me(p))) }},
		"signin.Tokens":           {anyone, func(p P) error { return none(signin.Tokens(visitor(p))) }},

		"signin.ChatLink":     {anyone, func(p P) error { return second(signin.ChatLink(visitor(p), "")) }},
		"signin.InviteRoster": {teachers, func(p P) error { return second(signin.InviteRoster(teacher(p))) }},
		"signin.InviteStaff":  {teachers, func(p P) error { return second(signin.InviteStaff(teacher(p), signin.StaffInvitation{})) }},
		"signin.Reinvite":     {teachers, func(p P) error { return second(signin.Reinvite(teacher(p), "ana")) }},

		"report.ConversationOf":  {class, func(p P) error { return second(report.ConversationOf(me(p), "week1")) }},
		"talk.Dialogues.Say":     {class, func(p P) error { return talks.Say(me(p), talk.Turn{}) }},
		"talk.Dialogues.Abandon": {anyone, func(p P) error { return second(talks.Abandon(visitor(p), 0)) }},
		"talk.Dialogues.Hear":    {anyone, func(p P) error { return second(talks.Hear(visitor(p), "ana", chat.Text{Text: "Hello."})) }},
		"talk.Dialogues.Leave":   {anyone, func(p P) error { return second(talks.Leave(visitor(p))) }},
		"talk.Dialogues.Preview": {teachers, func(p P) error { return second(talks.Preview(teacher(p), "bus", "", course.Address{})) }},
		"talk.Dialogues.Resume":  {class, func(p P) error { return second(talks.Resume(me(p), talk.ResumeInput{})) }},
		"talk.Dialogues.Start":   {class, func(p P) error { return second(talks.Start(me(p), "week1", course.Address{})) }},
		"talk.PlanAbandon":       {anyone, func(p P) error { return second(talk.PlanAbandon(visitor(p), 0)) }},
		"talk.StatusOf":          {anyone, func(p P) error { return none(talk.StatusOf(visitor(p))) }},

		"author.AddReading":       {teachers, func(p P) error { return second(author.AddReading(teacher(p), template.ReadingInput{})) }},
		"classroom.RecentActions": {teachers, func(p P) error { classroom.RecentActions(teacher(p), 0, 1); return nil }},
		"grade.CountRegrades":     {teachers, func(p P) error { return none(grade.CountRegrades(teacher(p), "week1")) }},
		"account.Rivals":          {teachers, func(p P) error { return none(account.Rivals(teacher(p), "ana")) }},
		"contest.Costs":           {teachers, func(p P) error { return none(contest.Costs(teacher(p))) }},
		"grade.Comparisons":       {teachers, func(p P) error { return none(grade.Comparisons(teacher(p), "week1")) }},
		"template.Versions":       {teachers, func(p P) error { return none(template.Versions(teacher(p), "bus")) }},

		"template.CheckNewID":   {teachers, func(p P) error { return second(template.CheckNewID(teacher(p), "tram")) }},
		"template.Create":       {teachers, func(p P) error { return second(template.Create(teacher(p), "tram", nil)) }},
		"template.DiscardDraft": {teachers, func(p P) error { return template.DiscardDraft(teacher(p), "bus") }},
		"template.Edit":         {teachers, func(p P) error { return second(template.Edit(teacher(p), "bus", nil)) }},
		"template.List":         {teachers, func(p P) error { return none(template.List(teacher(p))) }},
		"template.ListIDs":      {teachers, func(p P) error { return none(template.ListIDs(teacher(p))) }},
		"template.PublishDraft": {teachers, func(p P) error { _, _, err := template.PublishDraft(teacher(p), "bus"); return err }},
		"template.Show":         {teachers, func(p P) error { return second(template.Show(teacher(p), "bus")) }},
		"template.ShowEditable": {teachers, func(p P) error { return second(template.ShowEditable(teacher(p), "bus")) }},
	}
}

// Each use case is tried under the role that its signature demands, so one that demands too little fails here.
func TestEveryUseCaseAsEveryone(t *testing.T) {
	t.Parallel()
	w := coretest.New(t, rightsCourse)
	w.AddCourse("elsewhere", "outsider")
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		return second(classroom.AddStaff(by, "tia", classroom.Role{Assistant: true}))
	}))
	w.Play("ana", "week1", "The night bus should stay.", "The families can share their cars.")
	w.Play("ana", "week2", "The night bus should stay.")

	table, undo := useCases(w), errors.New("undo")
	for name, role := range declaredUseCases(t) {
		row, ok := table[name]
		if !ok {
			t.Errorf("%s has no row in the table of rights", name)
			continue
		}
		delete(table, name)
		for user := range strings.FieldsSeq(anyone) {
			err := w.As(chat.UserID(user), role, func(p course.Pass) error { return cmp.Or(row.call(p), undo) })
			if _, refused := refusal.As(err); !refused && !errors.Is(err, undo) {
				t.Errorf("%s by %s: %v", name, user, err)
			}
			if allowed := !errors.Is(err, refusal.CodeForbidden); allowed != slices.Contains(strings.Fields(row.who), user) {
				t.Errorf("%s by %s: allowed is %t: %v", name, user, allowed, err)
			}
		}
	}
	for name := range table {
		t.Errorf("%s is no use case", name)
	}
}

// declaredUseCases finds the core's exported functions whose first parameter is a caller, with that caller's role.
func declaredUseCases(t *testing.T) map[string]course.Role {
	roles := map[string]course.Role{"course.Visitor": course.AsVisitor, "course.Participant": course.AsParticipant, "course.Staff": course.AsStaff, "course.Teacher": course.AsTeacher}
	found := map[string]course.Role{}
	for _, file := range bot.CoreFiles(t) {
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			name := file.Name.Name + "."
			if f.Recv != nil {
				receiver := strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")
				if !ast.IsExported(receiver) {
					continue
				}
				name += receiver + "."
			}
			for _, param := range f.Type.Params.List {
				if role, ok := roles[types.ExprString(param.Type)]; ok {
					found[name+f.Name.Name] = role
				}
			}
		}
	}
	return found
}
