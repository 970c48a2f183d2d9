package parallel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func waitForCancel(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestTheFirstErrorStopsTheRest(t *testing.T) {
	if err := Do(t.Context(), waitForCancel, func(context.Context) error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCallerWithItsStack(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "oops") ||
			!strings.Contains(cause, "parallel_test.go") {
			t.Errorf("recovered %s", cause)
		}
	}()
	_ = Do(t.Context(), waitForCancel, func(context.Context) error { panic("oops") })
}

func TestMapKeepsTheOrder(t *testing.T) {
	if got := Map([]string{"a", "b", "c"}, 2, strings.ToUpper); !slices.Equal(got, []string{"A", "B", "C"}) {
		t.Errorf("got %v", got)
	}
}
