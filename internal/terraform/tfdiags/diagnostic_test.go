package tfdiags

import (
	"testing"
)

func TestACrashIsKnownInEachOfItsWordings(t *testing.T) {
	for d, want := range map[Diagnostic]bool{
		{Summary: "Plugin did not respond", Detail: "The plugin encountered an error."}:   true,
		{Summary: "Request cancelled", Detail: "The ReadResource request was cancelled."}: true,
		{Summary: "Plugin error", Detail: "The plugin returned an unexpected error."}:     true,
		{Summary: "The terraform-provider-vault plugin crashed!"}:                         true,
		{Summary: "no vault token set on Client"}:                                         false,
	} {
		if d.IsCrash() != want {
			t.Errorf("%s: got %t", d.Text(), !want)
		}
	}
}
