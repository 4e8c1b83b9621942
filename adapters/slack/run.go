package slack

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	// shortLife is the least time that a socket must last to be replaced without a back-off.
	shortLife = 10 * time.Second
	// How long start-up waits for the first page of people. The rest, which
	// Slack's rate limit holds back, load behind the first commands.
	preloadTime = 2 * time.Second
)

// A run is the state of one call of Run.
type run struct {
	*Adapter
	host  chat.Host
	self  identity
	inbox *inbox
	ctx   context.Context // ends when Run is to return
	stop  context.CancelCauseFunc
	// tasks counts every goroutine, so that none outlives Run.
	tasks sync.WaitGroup
	// storing is read-locked from an event's arrival to its acknowledgement. storeCtx is the context
	// of that work: it ends a little after Run's, so that what is being stored at shutdown is still
	// acknowledged.
	storing  sync.RWMutex
	storeCtx context.Context
}

// Run implements [chat.Platform]. Its errors say what to do about a wrong or
// revoked token, a missing scope, or Socket Mode being off.
func (a *Adapter) Run(parent context.Context, host chat.Host) error {
	ctx, stop := context.WithCancelCause(parent)
	storeCtx, finish := context.WithCancel(context.WithoutCancel(ctx))
	defer finish()
	context.AfterFunc(ctx, func() { time.AfterFunc(ackTime, finish) })
	r := &run{Adapter: a, host: host, ctx: ctx, stop: stop, storeCtx: storeCtx}
	r.inbox = newInbox(r, host, a.log, &r.tasks)

	// Forget old attempts: another replica may have continued them since the last run.
	a.attempts.clear()
	select {
	case <-a.revoked:
	default:
	}
	r.tasks.Go(func() {
		select {
		case code := <-a.revoked:
			stop(botToken.refused(code))
		case <-ctx.Done():
		}
	})

	r.tasks.Go(func() { r.inbox.watchEvents(ctx, &a.posted) })

	a.running.Store(r)
	r.stayConnected(ctx)
	a.running.Store(nil)
	r.tasks.Wait()
	a.transport.base.CloseIdleConnections()
	if setup, ok := errors.AsType[*setupError](context.Cause(ctx)); ok {
		return setup
	}
	return nil
}

// stayConnected opens one socket after another until ctx ends.
func (r *run) stayConnected(ctx context.Context) {
	backoff := pace.NewBackoff()
	for replacement := false; ctx.Err() == nil; {
		var lived time.Duration
		s, err := r.connect(ctx)
		if err == nil {
			opened := time.Now()
			err = r.serve(ctx, s, replacement)
			lived = time.Since(opened)
			replacement = err == nil
		}
		if _, ok := errors.AsType[*setupError](err); ok {
			r.stop(err)
		} else if err != nil && ctx.Err() == nil {
			r.log.Warn("no connection; trying again", "error", err)
		}
		if err != nil || lived < shortLife {
			_ = backoff.Wait(ctx, lived) // the loop's condition sees the end of ctx
		}
	}
}

// connect opens a socket. It first checks the bot token, since opening a socket tests only the app
// token.
func (r *run) connect(ctx context.Context) (*socket, error) {
	self, err := r.identify(ctx)
	if err != nil {
		return nil, err
	}
	first := r.self.team == ""
	if first {
		if err := self.checkScopes(); err != nil {
			return nil, err
		}
		held, err := r.heldEvents(ctx)
		if err != nil {
			return nil, err
		}
		r.self = self
		r.preload(ctx)
		r.resume(held)
	}
	s, err := r.dial(ctx)
	if err == nil && first && s.others > 0 {
		r.log.Warn("the app has other sockets open; unless they share this store, they take some of its events", "others", s.others)
	}
	return s, err
}

func (r *run) preload(ctx context.Context) {
	loading, loaded := context.WithTimeout(ctx, preloadTime)
	defer loaded()
	r.tasks.Go(func() {
		for backoff := pace.NewBackoff(); ctx.Err() == nil; {
			err := r.people.load(ctx, r.self.team, loaded)
			loaded()
			if err == nil {
				_ = pace.Sleep(ctx, reloadEvery) // the loop's condition sees the end of ctx
				continue
			}
			err = r.explain(err)
			if backoff.Wait(ctx, 0) == nil {
				r.log.Warn("could not list the workspace's people; trying again", "error", err)
			}
		}
	})
	<-loading.Done()
}

// serve reads a socket until a new socket is needed. It returns nil if Slack gave notice of closing,
// in which case the old socket is still read until Slack closes it.
func (r *run) serve(ctx context.Context, s *socket, replacement bool) error {
	ended := make(chan error, 1)
	end := func(err error) {
		select {
		case ended <- err:
		default:
		}
	}
	r.log.Info("connected", "workspace", r.self.teamName)
	if !replacement {
		r.inbox.heard.note(r.posted.get())
	}
	r.inbox.socketOpened(ctx, replacement)
	open, closed := context.WithCancel(ctx)
	r.tasks.Go(func() {
		s.probe(open, r.inbox.doubtSocket)
		if ctx.Err() != nil {
			r.storing.Lock()
			defer r.storing.Unlock()
		}
		s.conn.Close()
	})
	r.tasks.Go(func() {
		err := r.read(ctx, s, func() { end(nil) })
		r.inbox.socketClosed() // before stopping the probe, which would clear its doubt and report the inbox ready
		closed()
		end(err)
	})
	return <-ended
}

func (r *run) read(ctx context.Context, s *socket, retiring func()) error {
	for {
		e, err := s.next()
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case e.Type != "disconnect":
			r.receive(ctx, e, func(answer *response) { s.ack(e.ID, answer) })
		case e.Reason == "warning" || e.Reason == "refresh_requested":
			retiring()
		default:
			return e.disconnectError()
		}
	}
}
