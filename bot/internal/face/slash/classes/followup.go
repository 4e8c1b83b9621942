package classes

import (
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (f commands) followUp(ctx context.Context, c *command.Call) error {
	var plan insights.Plan
	err := c.View(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		plan, err = insights.PlanFollowUp(c.Teacher(), a.ID, c.Arg("misconception"))
		if err != nil || c.Arg("template") != "" {
			return view.Advise(err, nil, view.Next("Insights", insightsLine(a.ID)))
		}
		return c.Reply(offerFollowUp(c, plan))
	})
	if err != nil || c.Arg("template") == "" {
		return err
	}
	return c.Update(ctx, func() error {
		settings := c.Keys()
		delete(settings, "id")
		settings["template"] = c.Arg("template")
		done, err := insights.SetFollowUp(c.Teacher(), f.Kind, plan, c.Arg("id"), settings)
		if err != nil {
			return err
		}
		id, m := string(done.Activity.ID), new(view.Message)
		if done.IsNew || len(done.Keys) > 0 {
			m = activities.Report(c.Teacher(), f.assignments, done.Change)
		}
		if done.IsNew {
			m.Line("It is set for just the %s whose work showed `%s`. Each is told in private when it opens, but not why.",
				phrase.Count(done.Students, "student", "students"), plan.ID)
			m.Note("The rest of the class never see it, so it has no column in the gradebook. `/challenge-admin export %s` has its scores.", id)
		} else {
			m.Line("Added %s to `%s`, which is now set for %d.", phrase.Count(done.Added, "student", "students"), id, done.Students)
		}
		return c.Reply(m.Primary("Insights", insightsLine(plan.Assignment)).Button("Progress", "admin progress "+id).Button("Settings", "admin set "+id))
	})
}

// offerFollowUp says whom a follow-up would be for, and asks what to set them.
func offerFollowUp(c *command.Call, plan insights.Plan) *view.Message {
	const mostChoices = 25
	var names []string
	for _, p := range plan.Students {
		names = append(names, p.Name)
	}
	m := view.Say("*%s* (`%s`)", plan.Means, plan.ID).Line("The work of %s shows it: %s.", phrase.Count(len(names), "student", "students"), phrase.Few(names))
	var choices []chat.Choice
	for _, v := range template.List(c.Teacher()) {
		if !v.IsDraft() && len(choices) < mostChoices {
			choices = append(choices, chat.Choice{Label: phrase.Shorten(v.Title, 70), Value: v.Template})
		}
	}
	if n := len(plan.FollowUps); n > 0 {
		latest := plan.FollowUps[n-1]
		m.Line("`%s` follows it up already. Not yet set a follow-up: %d.", latest.Assignment.ID, plan.NotFollowedUp)
		return m.Offer("Add them to it", chat.Primary, c.Again("template", latest.Template))
	}
	m.Line("Choose a template to set for just them. A short one with a fresh case works best: it has to draw the point out again.")
	choose := c.Again("template", "")
	choose.Form = &chat.Form{Title: "Follow-up", Fields: []chat.Field{
		{Name: "template", Label: "Template", Kind: chat.FieldChoice, Required: true, Choices: choices},
		{Name: "closes", Label: "Closes", Value: c.Arg("closes"), Hint: "Such as friday 17:00. If empty, never."},
	}}
	return m.Offer("Choose a template", chat.Primary, choose).Button("New template", "admin template new")
}
