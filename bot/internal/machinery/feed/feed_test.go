package feed

import (
	"path/filepath"
	"testing"

	"github.com/agon-chat/agon/store"
)

func TestSubscribersWakeForTheirTopicOrAfterAGap(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
	if err != nil {
		t.Fatal(err)
	}
	hub := NewHub()
	go hub.Run(t.Context(), db)
	t.Cleanup(func() {
		<-hub.Stopped()
		db.Close()
	})
	publish := func(topic string, times int) {
		err := db.Update(t.Context(), func(tx *store.Tx) error {
			for range times {
				Publish(tx, topic)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	ana, _ := hub.Subscribe("ana")
	ben, _ := hub.Subscribe("ben")
	publish("ana", 1)
	<-ana
	if len(ben) > 0 {
		t.Error("ben woke for ana's topic")
	}
	publish("ana", kept+1)
	<-ben
}
