package tfdiags

import (
	"testing"
)

func TestACrashIsKnownInEachOfItsWordings(t *testing.T) {
	for d, want := range map[Diagnostic]bool{
		{Summary: "Plugin did not respond", Detail: "The plugin encountered an error."}:                          true,
		{Summary: "Request cancelled", Detail: "The plugin.(*GRPCProvider).ReadResource request was cancelled."}: true,
		{Summary: "no vault token set on Client"}:                                                                false,
	} {
		if d.IsCrash() != want {
			t.Errorf("%s: got %t", d.Text(), !want)
		}
	}
}
