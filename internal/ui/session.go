package ui

import (
	"context"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/addrs"
)

// session is what the app uses of a repair.Session.
type session interface {
	Describe() *repair.Diagnosis
	Scan(context.Context, func([]repair.Finding)) (*repair.Diagnosis, error)
	Preview(context.Context, []repair.Choice) (*executor.Preview, error)
	Run(ctx context.Context, preview *executor.Preview, typed []string) (*repair.Diagnosis, error)
	Plan(context.Context) (*repair.Plan, error)
	History() ([]repair.Repair, error)
	PreviewUndo(ctx context.Context, id string) (*executor.Preview, error)
	Undo(context.Context, *executor.Preview) error
	Versions(ctx context.Context, address string) (*repair.Versions, error)
	ReadVersion(ctx context.Context, id string) (repair.Version, error)
	PreviewRestore(ctx context.Context, id string, picked []addrs.Address) (*executor.Preview, error)
	Assign(name, value string) error
	Ignore(id, reason string) (*repair.Diagnosis, string, error)
	Editable(file string) error
	Close() error
}

func (r Root) open(ctx context.Context) (session, error) {
	s, err := r.Open(ctx)
	if err != nil {
		return nil, err // a nil *Session would make a non-nil interface value
	}
	return s, nil
}
