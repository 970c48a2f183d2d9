package detect_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
)

func TestEachKeepsTheOrderAndReportsAFailedReadOnce(t *testing.T) {
	items := func(context.Context, *detect.Pass) []string { return []string{"b", "a"} }
	found := func(_ context.Context, _ *detect.Pass, item string) []detect.Finding {
		return []detect.Finding{{Subject: item}}
	}
	denied := func(context.Context, *detect.Pass, string) []detect.Finding {
		return []detect.Finding{detect.NotChecked("table", "the table", errors.New("denied"))}
	}
	rule := detect.Rule{ID: "r", Run: detect.Together(detect.Each(items, found, denied), detect.Each(items, found))}
	got := lists.Map(detecttest.RunAll(t, root{}.pass(t), rule), detect.Finding.ID)
	if want := []string{"r:b", "unchecked:table", "r:a", "r:b", "r:a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rule.Run(ctx, root{}.pass(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled rule ends with %v", err)
	}
}
