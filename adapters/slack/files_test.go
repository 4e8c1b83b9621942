package slack_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/bot/chat"
)

func TestFilesOfAnAnswerGoToTheDM(t *testing.T) {
	w := connected(t)
	m := says("Your worlds")
	for i := range 11 {
		m.Files = append(m.Files, chat.Attachment{Name: fmt.Sprint(i, ".png"), Data: []byte("png"), Alt: "a world"})
	}
	w.send(inPlace(w.command("ana", "ethics")), m)
	w.equal("note in", w.awaitPost("direct messages with me").In, fakechat.Channel("ethics"))
	first, i := w.awaitFiles(0)
	second, _ := w.awaitFiles(i + 1)
	w.equal("files", len(first.Files)+len(second.Files), 11)
	w.equal("place", []string{string(first.To), string(first.In), first.Files[0].Alt}, []string{"ana", "", "a world"})
}

func TestFilesAreNotSharedTwice(t *testing.T) {
	w := newWorld(t)
	d := w.delivery(w.channel("cup"), says("standings"))
	d.Message.Files = []chat.Attachment{{Name: "race.png", Data: []byte("png")}}
	w.slack.Limit("files.completeUploadExternal")
	_, err := w.adapter.Send(w.ctx, d)
	w.equal("cause", causeOf(err), chat.Busy)
	for range 2 {
		d.Again = true
		_, err = w.adapter.Send(w.ctx, d)
		w.must(err)
		w.awaitFiles(0)
	}
	w.equal("posts", w.initials(), "s")
	w.equal("completions, one of them refused", w.slack.Calls("files.completeUploadExternal"), 2)
}

func TestFetch(t *testing.T) {
	w := connected(t)
	w.must(w.slack.Say(w.ctx, "ana", "", fakechat.File{Name: "p.txt", Data: []byte("0123456789")}))
	file := w.last().Action.(chat.Text).Files[0]
	fetch := func(f chat.File, limit int64) string {
		data, err := w.adapter.Fetch(w.ctx, f, limit)
		if err != nil {
			return "error " + string(causeOf(err))
		}
		return string(data)
	}
	w.equal("at the limit", fetch(file, 10), "0123456789")
	w.equal("over it", fetch(file, 9), "error too-large")
	w.equal("over it, unannounced", fetch(chat.File{Ref: file.Ref}, 9), "error too-large")
	w.equal("cut short", fetch(chat.File{Ref: file.Ref, Size: 11}, 99), "error ")
	id, _, _ := strings.Cut(file.Ref, ",")
	w.equal("known only by id", fetch(chat.File{Ref: id + "}"}, 10), "0123456789")

	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was contacted") }))
	defer elsewhere.Close()
	w.equal("on another host", fetch(chat.File{Ref: `{"url":"` + elsewhere.URL + `"}`}, 10), "error rejected")
	to := w.dm("ana")
	to.Token = chat.Token(`{"url":"` + elsewhere.URL + `"}`)
	w.send(to, says("by DM instead"))
	w.awaitPost("by DM instead")

	w.slack.DeleteFiles()
	w.equal("deleted", fetch(file, 10), "error gone")
	w.slack.Withhold("files:read")
	w.equal("behind the sign-in page", fetch(file, 99), "error forbidden")
}

func TestAnUploadIsGivenUpOnlyOnceThatHasBeenSaid(t *testing.T) {
	w := newWorld(t)
	d := w.delivery(w.dm("ana"), says("Your grades"))
	d.Message.Files = []chat.Attachment{{Name: "grades.csv", Data: []byte("a,b")}}
	w.slack.FailUploads(true)
	var causes []chat.Cause
	for try := range 6 {
		if try == 4 {
			w.slack.Inject(fakechat.FailBefore) // the first notice fails too
		}
		_, err := w.adapter.Send(w.ctx, d)
		d.Again = true
		causes = append(causes, causeOf(err))
	}
	w.equal("causes", causes, []chat.Cause{"", "", "", "", "", chat.Rejected})
	w.equal("told", w.awaitPost("could not upload grades.csv").To, fakechat.Person("ana"))
	w.equal("posts", w.initials(), "YI")
}

func TestALongWaitForTheUploadLimitIsToldOnce(t *testing.T) {
	w := newWorld(t)
	w.slack.EnforceRateLimits()
	m := says("Your worlds")
	for range 101 {
		m.Files = append(m.Files, chat.Attachment{Name: "world.png", Data: []byte("png")})
	}
	d := w.delivery(w.dm("ana"), m)
	for range 2 {
		_, err := w.adapter.Send(w.ctx, d)
		w.equal("cause", causeOf(err), chat.Busy)
	}
	w.awaitPost("world.png will come later")
	w.equal("posts", w.initials(), "YS")
}
