package ui

import (
	"context"
	"testing"

	"tfrepair/internal/fix/executor"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/addrs"
)

func (s *fakeSession) Versions(context.Context, string) (*repair.Versions, error) {
	return &repair.Versions{List: make([]repair.Version, 1)}, nil
}

func (s *fakeSession) ReadVersion(context.Context, string) (repair.Version, error) {
	entries := []repair.EntryChange{{Address: address("x.a")}, {Address: address("x.b")}}
	return repair.Version{WasRead: true, Restorable: entries}, nil
}

func (s *fakeSession) PreviewRestore(_ context.Context, _ string, picked []addrs.Address) (*executor.Preview, error) {
	for _, addr := range picked {
		s.record("restore " + addr.String())
	}
	return &executor.Preview{}, nil
}

func TestOnlyPickedEntriesArePreviewed(t *testing.T) {
	s := &fakeSession{}
	diagnose(t, s).press("V", "enter", "enter", "space", "enter")
	wantEqual(t, "the previews", []int{1, 0}, []int{s.called("restore x.a"), s.called("restore x.b")})
}

func TestEveryEntryOfAVersionCanBePicked(t *testing.T) {
	s := &fakeSession{}
	diagnose(t, s).press("V", "enter", "enter", "A", "enter")
	wantEqual(t, "the previews", []int{1, 1}, []int{s.called("restore x.a"), s.called("restore x.b")})
}
