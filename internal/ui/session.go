package ui

import (
	"context"

	"tfrepair/internal/fix"
	"tfrepair/internal/repair"
)

// session is what the app uses of a repair.Session.
type session interface {
	Describe() *repair.Diagnosis
	Scan(context.Context, func([]repair.Finding)) (*repair.Diagnosis, error)
	Preview(context.Context, []repair.Choice) (*fix.Preview, error)
	Run(context.Context, *fix.Preview) (*repair.Diagnosis, error)
	History() ([]repair.Repair, error)
	PreviewUndo(ctx context.Context, id string) (*fix.Preview, error)
	Undo(context.Context, *fix.Preview) error
	Assign(name, value string) error
	Ignore(id, reason string) (*repair.Diagnosis, string, error)
	Editable(file string) error
	Close() error
}

// hookedSession is a real session with its Root's hooks around it.
type hookedSession struct {
	*repair.Session
	root Root
}

func (r Root) open(ctx context.Context) (session, error) {
	s, err := r.Open(ctx)
	if err != nil {
		return nil, err
	}
	return hookedSession{s, r}, nil
}

func (s hookedSession) Scan(ctx context.Context, early func([]repair.Finding)) (*repair.Diagnosis, error) {
	s.call(ctx, s.root.BeforeScan)
	return s.Session.Scan(ctx, early)
}

func (s hookedSession) Run(ctx context.Context, preview *fix.Preview) (*repair.Diagnosis, error) {
	defer s.call(ctx, s.root.AfterWrite)
	return s.Session.Run(ctx, preview)
}

func (s hookedSession) Undo(ctx context.Context, preview *fix.Preview) error {
	defer s.call(ctx, s.root.AfterWrite)
	return s.Session.Undo(ctx, preview)
}

func (s hookedSession) call(ctx context.Context, hook func(context.Context, *repair.Session)) {
	if hook != nil && ctx.Err() == nil {
		hook(ctx, s.Session)
	}
}
