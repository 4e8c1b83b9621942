package discord

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/bot/chat"
)

const welcome = "ana/: Welcome\n" + whoCanRead

func TestEachPartIsPostedOnce(t *testing.T) {
	for name, fault := range map[string]fakechat.Fault{"before": fakechat.FailBefore, "after": fakechat.FailAfter, "429": fakechat.RateLimit} {
		for _, pause := range []time.Duration{0, 90 * time.Second, time.Hour} {
			t.Run(fmt.Sprint(name, " ", pause), func(t *testing.T) {
				r := running(t)
				part := strings.Repeat("x", 1500)
				r.discord.Inject(fault)
				d := r.fails(r.delivery(r.general(), part+"\n"+part))
				r.restart(func() { r.ahead.Add(int64(pause)) })
				first := r.send(d)
				equal(t, r.send(d), first)
				r.shows("/general: "+part, "/general: "+part)
			})
		}
	}
}

func TestATwinIsNotMistakenForAnEarlierAttempt(t *testing.T) {
	r := running(t)
	r.send(r.delivery(r.general(), "Saved"))
	r.discord.Inject(fakechat.FailBefore)
	r.send(r.fails(r.delivery(r.general(), "Saved")))
	r.shows("/general: Saved", "/general: Saved")
}

func TestAThreadIsOpenedOnce(t *testing.T) {
	for _, route := range []string{fakediscord.CreateThread, fakediscord.AddMember, fakediscord.CreateMessage} {
		t.Run(route, func(t *testing.T) {
			r := running(t)
			r.discord.InjectAt(route, fakechat.FailAfter)
			d := r.fails(r.opening())
			r.restart(func() { r.ahead.Add(int64(time.Hour)) })
			r.send(d)
			r.shows(welcome)
			equal(t, r.discord.Requests(fakediscord.CreateThread), 1)
		})
	}
}

func TestAThreadIsArchivedAndReopened(t *testing.T) {
	r := running(t)
	thread := r.openThread()
	last := r.delivery(thread, "Goodbye")
	last.Archive = true
	last.Message.Buttons = []chat.Button{{ID: "report", Label: "Report"}}
	sent := r.send(last)
	last.Again = true
	r.send(last)
	equal(t, r.await("Goodbye").Archived, true)

	edit := r.delivery(thread, strings.Repeat("Changed. ", 500))
	edit.Replace = sent.Message
	r.send(edit)
	if p := r.await("Changed."); p.Archived || p.Edits != 1 || len(p.Buttons) != 0 || !strings.HasSuffix(p.Text, "…") {
		t.Errorf("after the edit got %+v", p)
	}
}

func TestAConversationWithoutAChannelIsADM(t *testing.T) {
	r := running(t)
	d := r.opening()
	d.To.Channel = ""
	sent := r.send(d)
	d = r.delivery(chat.Address{Channel: sent.Channel}, "Goodbye")
	d.Archive = true
	r.send(d)
	r.adapter.Typing(r.ctx, sent.Channel)
	r.shows("ana/: Welcome", "ana/: Goodbye")
	equal(t, r.discord.Requests(fakediscord.Typing), 1)
}

func TestRefusalsComeWithARemedy(t *testing.T) {
	r := running(t)
	refused := func(d chat.Delivery, cause chat.Cause, remedy string) {
		t.Helper()
		_, err := r.adapter.Send(r.ctx, d)
		wantCause(t, err, cause, remedy)
	}
	edit := r.delivery(r.general(), "Board")
	edit.Replace = r.send(edit).Message
	r.discord.DeletePost(0)
	refused(edit, chat.Gone, "deleted")

	r.discord.Configure(func(s *fakediscord.Settings) { s.MaxFile = 100 })
	huge := r.delivery(r.general(), "Export")
	huge.Message.Files = []chat.Attachment{{Name: "all.zip", Data: make([]byte, 101)}}
	refused(huge, chat.TooLarge, "10 MiB")

	thread := r.openThread()
	nested := r.opening()
	nested.To.Channel = thread.Channel
	refused(nested, chat.Forbidden, "ordinary text channels")
	r.discord.DeleteConversation("ana")
	refused(r.delivery(thread, "Hello?"), chat.Gone, "deleted")

	r.discord.CloseDMs("ana")
	refused(r.delivery(chat.Address{User: r.ana()}, "Reminder"), chat.Forbidden, "Privacy Settings")

	r.discord.Forbid("general")
	refused(r.delivery(r.general(), "Card"), chat.Forbidden, "Send Messages")
	refused(r.opening(), chat.Forbidden, "Create Private Threads")
}

func TestManyFilesAndButtons(t *testing.T) {
	r := running(t)
	d := r.delivery(r.list(), "Worlds")
	for n := range 25 {
		d.Message.Buttons = append(d.Message.Buttons, chat.Button{ID: chat.ActionID(fmt.Sprint("b", n)), Label: strings.Repeat("é", 100), Tone: chat.Danger})
	}
	for n := range 11 {
		d.Message.Files = append(d.Message.Files, chat.Attachment{Name: fmt.Sprint(n, ".png"), Data: []byte{byte(n)}, Alt: "A maze"})
	}
	r.send(d)
	posts := r.discord.Posts()
	equal(t, []int{len(posts), len(posts[0].Files), len(posts[1].Buttons)}, []int{2, 10, 25})
	equal(t, posts[1].Files, []fakechat.File{{Name: "10.png", Data: []byte{10}, Alt: "A maze"}})
}

func TestALargeFileIsZippedAndIfNeedBeSplit(t *testing.T) {
	noise := make([]byte, maxFile+1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it cannot fail
	for name, c := range map[string]struct {
		data  []byte
		files []string
		note  string
	}{
		"zipped": {bytes.Repeat([]byte("ana,75\n"), 2<<20), []string{"all.csv.zip"}, "it is zipped."},
		"split":  {noise, []string{"all.csv.zip.001", "all.csv.zip.002"}, "cat all.csv.zip.0* > all.csv.zip"},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			d := r.delivery(r.list(), "Export")
			d.Message.Files = []chat.Attachment{{Name: "all.csv", Data: c.data}}
			r.send(d)
			var names []string
			var joined []byte
			for _, f := range r.await(c.note).Files {
				names = append(names, f.Name)
				joined = append(joined, f.Data...)
			}
			equal(t, names, c.files)
			archive, err := zip.NewReader(bytes.NewReader(joined), int64(len(joined)))
			r.must(err)
			data, err := fs.ReadFile(archive, "all.csv")
			r.must(err)
			equal(t, bytes.Equal(data, c.data), true)
		})
	}
}

func TestALongPasteIsFetchedWithinItsLimit(t *testing.T) {
	r := running(t)
	paste := strings.Repeat("word ", 500)
	r.say(paste)
	file := r.event().Action.(chat.Text).Files[0]
	data, err := r.adapter.Fetch(r.ctx, file, int64(len(paste)))
	r.must(err)
	equal(t, string(data), paste)

	file.Size = 0
	_, err = r.adapter.Fetch(r.ctx, file, int64(len(paste))-1)
	wantCause(t, err, chat.TooLarge, "limit")
	file.Ref += "-expired"
	_, err = r.adapter.Fetch(r.ctx, file, 1<<20)
	wantCause(t, err, chat.Gone, "attach it again")
}

func TestFilesComeOnlyFromDiscord(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer other.Close()
	origin := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer origin.Close()
	adapter := New(Config{APIURL: origin.URL})
	for _, ref := range []string{other.URL, origin.URL} {
		_, err := adapter.Fetch(t.Context(), chat.File{Ref: ref}, 100)
		wantCause(t, err, chat.Rejected, "not stored on Discord")
	}
	// These addresses are only compared, never asked for.
	for ref, want := range map[string]bool{
		"https://cdn.discordapp.com/a":              true,
		"http://cdn.discordapp.com/a":               false,
		"https://cdn.discordapp.com.files.invalid/": false,
		"https://cdn.discordapp.com@files.invalid/": false,
	} {
		file, err := url.Parse(ref)
		if err != nil || servesFiles(discordOrigin, file) != want {
			t.Errorf("%s: want %v (%v)", ref, want, err)
		}
	}
}
