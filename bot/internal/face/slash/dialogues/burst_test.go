package dialogues_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

func together(people []bottest.Person, do func(bottest.Person)) {
	var all sync.WaitGroup
	for _, p := range people {
		all.Go(func() { do(p) })
	}
	all.Wait()
}

func TestAClassThatWritesInBurstsLosesNothing(t *testing.T) {
	t.Parallel()
	c := found(t, bottest.NewParallel(t, bot.Config{Agent: new(scripted.Model)}), nil)
	people := make([]bottest.Person, 20)
	for i := range people {
		people[i] = c.Person(fmt.Sprint("p", i)).Hurried()
	}
	together(people, func(p bottest.Person) { p.Do("/challenge start week1") })
	c.Settle()

	said := []string{"One, I dunno.", "Two, I dunno.", "Three, I dunno.", "Four, I dunno.", "Five, I dunno."}
	together(people, func(p bottest.Person) {
		for _, text := range said {
			p.Say(text)
		}
	})
	c.Settle()
	closing := c.Wait(untilClosed)
	for _, p := range people {
		once(t, closing.To(p.User.Name), "Score: 20")
		file := string(c.Person(p.User.Name).Do("/challenge report").File(".md"))
		inOrder(t, file, said...)
		if strings.Contains(file, "not counted") {
			t.Errorf("a message went uncounted:\n%s", file)
		}
	}
}
