package parallel

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAwaitStopsWaiting(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Await(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAGraceStartsWhenTheParentEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, interrupt := context.WithCancel(t.Context())
		ctx, cancel := WithGrace(parent, time.Second)
		defer cancel()
		time.Sleep(time.Hour)
		interrupt()
		interrupted := time.Now()
		<-ctx.Done()
		if lasted := time.Since(interrupted); lasted != time.Second {
			t.Errorf("the grace lasted %s", lasted)
		}
	})
}
