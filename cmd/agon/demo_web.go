package main

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/agon-chat/agon/cmd/agon/internal/sample"
	"github.com/agon-chat/agon/store"
)

// demoWeb serves an invented class on loopback until it is interrupted.
func demoWeb(ctx context.Context, t *terminal) error {
	dir, err := os.MkdirTemp("", "agon-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, filepath.Join(dir, "agon.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(t.err, &slog.HandlerOptions{Level: slog.LevelError}))
	site := "http://" + listener.Addr().String()
	class := sample.New(db, site, log)
	defer serveSite(listener, class.Bot.Handler(), log)()

	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { class.Bot.Run(ctx) }) //nolint:errcheck // with the site on, it runs until ctx ends

	fmt.Fprintln(t.out, "An invented class of 40 is doing three weeks of work…")
	if err := class.Play(ctx); err != nil {
		return err
	}
	fmt.Fprintln(t.out, "There is no model: the agent's replies are written in advance, and every dialogue's grade is made up, yours too.\nThe cup's scores are real. Nothing is kept.")
	fmt.Fprintf(t.out, "\n  The cup    %s%s\n  Playground %[1]s/play\n", site, sample.CupPath)
	return printLinks(ctx, t, class)
}

// printLinks prints links, and new ones for each line that is typed, until ctx ends.
func printLinks(ctx context.Context, t *terminal, class *sample.Class) error {
	entered := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(t.in); lines.Scan(); {
			entered <- struct{}{}
		}
	}()
	for {
		links, err := class.Links(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(t.out, "\n  Teacher    %s\n  Assistant  %s\n  Student    %s\n\n", links[0], links[1], links[2])
		fmt.Fprintln(t.out, "Each of those three links works once, for 10 minutes. Enter gives new ones, and Ctrl-C stops.")
		select {
		case <-entered:
		case <-ctx.Done():
			return nil
		}
	}
}
