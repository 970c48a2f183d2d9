package detect_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func TestALoggedErrorHasOneCauseUnlessThePlanShowsIt(t *testing.T) {
	taking := func(name, phrase string) detect.Cause {
		return detect.Cause{Find: func(_ context.Context, _ *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
			return lists.Map(errs.Mentioning(phrase), func(d tfdiags.Diagnostic) detect.Finding {
				return detect.Finding{Subject: name + " " + d.Text(), Explains: detect.Explaining(d)}
			})
		}}
	}
	log, err := runlog.Read(strings.NewReader("Error: fault a\n\nError: fault b\n\nError: fault c\n"))
	if err != nil {
		t.Fatal(err)
	}
	const planError = `{"type":"diagnostic","diagnostic":{"severity":"error","summary":"fault c"}}` + "\n"
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{Stream: []byte(planError)})
	pass.Log = log

	findings := detecttest.RunAll(t, pass, detect.ApplyFailed(taking("narrow", "fault b"), taking("wide", "fault")))
	got := lists.Map(findings, func(f detect.Finding) string { return f.Subject })
	if want := []string{"narrow fault b", "wide fault a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
